"""Bet abstractions: which sizes a no-limit tree offers."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import BadInput
from regretless.games.support.parsing import read_settings
from regretless.games.support.text import quoted

Sizes = tuple[tuple[float, ...], ...]

STREETS = ("preflop", "flop", "turn", "river")
MAX_SIZES = 20


@dataclass(frozen=True)
class BetMenu:
    """By street, the pot fractions for its first bet, for a raise, for a re-raise and so on.

    A street's last list repeats. All-in is always on offer, and limit games need no menu.
    """

    sizes: tuple[Sizes, ...]
    all_in_from: float = 1.0  # a raise to this share of the stack is dropped for the all-in
    limp: bool = True  # whether the first player may just call

    def actions(self, betting: Betting) -> list[Action]:
        """Fold, call, then raises from small to large, as far as each is legal."""
        actions = [FOLD, CALL] if betting.to_call else [CALL]
        if not betting.max_raise:
            return actions
        if not self.limp and betting.previous is None and betting.to_call:
            actions.remove(CALL)
        street = self.sizes[betting.round]
        totals = {
            betting.pot_raise(size).to for size in street[min(betting.raises, len(street) - 1)]
        }
        kept = {total for total in totals if total < self.all_in_from * betting.max_raise}
        return actions + [raise_to(total) for total in sorted({*kept, betting.max_raise})]

    def to_json(self) -> dict[str, Any]:
        sizes = [[list(row) for row in street] for street in self.sizes]
        streets = dict(zip(STREETS, sizes, strict=True))
        return {**streets, "all_in_from": self.all_in_from, "limp": self.limp}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "BetMenu":
        if unknown := set(data) - {*STREETS, "all_in_from", "limp"}:
            raise BadInput(f"unknown setting {quoted(min(unknown))} in the bet menu")
        all_in_from, limp = data.get("all_in_from", 1.0), data.get("limp", True)
        if not (_is_number(all_in_from) and all_in_from <= 1 and isinstance(limp, bool)):
            raise BadInput("all_in_from must be above 0 and at most 1, and limp true or false")
        return cls(tuple(_sizes(street, data.get(street)) for street in STREETS), all_in_from, limp)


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
}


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
