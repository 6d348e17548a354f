"""Bet abstractions: which sizes a no-limit tree offers."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regretless.games.positions import STREETS
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.parsing import read_settings
from regretless.games.support.text import quoted

Sizes = tuple[tuple[float, ...], ...]

MAX_SIZES = 20
MOST_ON_A_FLOP = 3
_MULTIWAY: Sizes = ((0.5,), (0.8,), ())
_OUT_OF_POSITION = 5 / 3  # times as large a raise before the flop
_OVER_A_LIMP = 2  # times as large
_COMMITTED = 0.36  # of the stack: before the flop, a raise this large might as well be all-in
_SHORT = 30  # big blinds


@dataclass(frozen=True)
class BetMenu:
    """By street, the pot fractions for its first bet, for a raise, for a re-raise and so on.

    A street's last list repeats. All-in is on offer too, and limit games need no menu.
    """

    sizes: tuple[Sizes, ...]
    all_in_from: float = 1.0  # a raise to this share of the stack is dropped for the all-in
    limp: bool = True  # whether the small blind may just call
    largest: float = math.inf  # in pots: a greater all-in is rarely right, and slow to learn

    def __call__(self, betting: Betting) -> list[Action]:
        """Fold, call, then raises from small to large, as far as each is legal."""
        actions = [FOLD, CALL] if betting.to_call else [CALL]
        if not betting.max_raise:
            return actions
        if betting.to_call and not self._may_call(betting):
            actions.remove(CALL)
        totals = {betting.pot_raise(size).to for size in self._fractions(betting)}
        kept = {total for total in totals if total < self.all_in_from * betting.max_raise}
        most = betting.top + self.largest * (betting.pot + betting.to_call)
        return actions + [raise_to(it) for it in sorted({*kept, betting.max_raise}) if it <= most]

    def _may_call(self, betting: Betting) -> bool:
        return bool(self.limp or betting.round or betting.raises)

    def _fractions(self, betting: Betting) -> tuple[float, ...]:
        street = self.sizes[betting.round]
        return street[min(betting.raises, len(street) - 1)]

    def to_json(self) -> dict[str, Any]:
        sizes = [[list(row) for row in street] for street in self.sizes]
        streets = dict(zip(STREETS, sizes, strict=True))
        limit = {"largest": self.largest} if self.largest < math.inf else {}
        return {**streets, "all_in_from": self.all_in_from, "limp": self.limp, **limit}

    @staticmethod
    def from_json(data: Mapping[str, Any]) -> "BetMenu":
        if unknown := set(data) - {*STREETS, "all_in_from", "limp", "largest", "full_table"}:
            raise BadInput(f"unknown setting {quoted(min(unknown))} in the bet menu")
        all_in_from, limp = data.get("all_in_from", 1.0), data.get("limp", True)
        if not (_is_number(all_in_from) and all_in_from <= 1 and isinstance(limp, bool)):
            raise BadInput("all_in_from must be above 0 and at most 1, and limp true or false")
        largest, full_table = data.get("largest", math.inf), data.get("full_table", False)
        if not ((largest == math.inf or _is_number(largest)) and isinstance(full_table, bool)):
            raise BadInput("largest must be a number of pots above 0, and full_table true or false")
        sizes = tuple(_sizes(street, data.get(street)) for street in STREETS)
        return (FullTableMenu if full_table else BetMenu)(sizes, all_in_from, limp, largest)


@dataclass(frozen=True)
class FullTableMenu(BetMenu):
    """Leaves out the lines that sound players avoid, which would be most of a full table's tree.

    Only the small blind limps, nobody cold-calls a re-raise, and at most three see a flop. Those
    limits do not hold against an all-in. With three left there is one size and one raise.
    """

    def _may_call(self, betting: Betting) -> bool:
        if betting.round:
            return True
        if not betting.raises:
            return self.limp and len(betting.unfolded) == 2
        entered = betting.put[betting.actor] > betting.game.blinds[betting.actor]
        return (entered or betting.raises == 1) and betting.put.count(betting.top) < MOST_ON_A_FLOP

    def _fractions(self, betting: Betting) -> tuple[float, ...]:
        fractions = super()._fractions(betting)
        if betting.round:
            multiway = len(betting.unfolded) > 2 and fractions
            return _MULTIWAY[min(betting.raises, 2)] if multiway else fractions
        # After the flop the lowest position acts first.
        callers = [at for at in betting.unfolded if betting.put[at] == betting.top]
        first = betting.actor < max(callers, default=0)
        scale = _OUT_OF_POSITION if first else 1 if betting.to_call else _OVER_A_LIMP
        sizes = [scale * size for size in fractions]
        most = _COMMITTED * betting.max_raise
        return tuple([size for size in sizes if betting.pot_raise(size).to < most])

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "full_table": True}


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and 0 < value < 1e6


def _sizes(street: str, rows: Any) -> Sizes:
    def is_row(row: Any) -> bool:
        return isinstance(row, list) and len(row) <= MAX_SIZES and all(map(_is_number, row))

    if not (isinstance(rows, list) and rows and all(map(is_row, rows))):
        raise BadInput(
            f"{street} needs lists of at most {MAX_SIZES} pot fractions, as in [[0.5, 1], [1], []]"
        )
    return tuple(tuple(row) for row in rows)


_POT: Sizes = ((1,),)
_HALF_AND_POT: Sizes = ((0.5, 1), (1,), ())
_TWO_SIZES: tuple[Sizes, ...] = (
    ((0.33, 0.75), (0.7,), ()),
    ((0.4, 0.9), (0.7,), ()),
    ((0.45, 1), (0.8,), ()),
)

MENUS = {
    "push-fold": BetMenu((((),),) * 4, limp=False),
    "fcpa": BetMenu((_POT,) * 4),
    "small": BetMenu((((0.75,), (1,), (0.75,), ()), *(_HALF_AND_POT,) * 3), all_in_from=0.7),
    "standard": BetMenu(
        (
            ((0.5, 1), (1, 2), (0.75,), (0.5,), ()),
            ((0.33, 0.9), (0.9,), (0.6,), ()),
            ((0.33, 0.8, 1.6), (0.9,), (0.6,), ()),
            ((0.33, 0.8, 1.6), (1,), ()),
        ),
        all_in_from=0.6,
    ),
    "full-table": FullTableMenu((((0.6,), (0.8,), (0.55,), ()), *_TWO_SIZES), 0.6, largest=5.5),
    "full-table-short": FullTableMenu((((0.4,), (0.6,), ()), *_TWO_SIZES), 0.6, largest=8),
}


def default_menu(game: Game) -> BetMenu:
    if game.players == 2 or game.limit:
        return MENUS["standard"]
    short = sorted(game.all_in)[-2] < _SHORT * game.big_blind
    return MENUS["full-table-short" if short else "full-table"]


def load_menu(name: str) -> BetMenu:
    """A menu by name, or from a TOML file."""
    if name in MENUS:
        return MENUS[name]
    if not Path(name).exists():
        raise BadInput(f"unknown menu {quoted(name)}: give {', '.join(MENUS)} or a TOML file")
    settings = read_settings(Path(name))
    try:
        return BetMenu.from_json(settings)
    except BadInput as error:
        raise BadInput(f"{name}: {error}") from error
