"""The definition of a game: everything that is fixed before a hand is dealt."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from itertools import accumulate
from math import comb, prod
from typing import Any, Literal

from regretless.games.holdings import Holdings, holdings_of
from regretless.games.support.errors import BadInput

Rules = Literal["acpc", "casino"]

MAX_SEATS = 10
MAX_CHIPS = 2**53
UNLIMITED_STACK = 2**31 - 1
UNLIMITED_RAISES = 255
_HOLDEM_BOARD = (0, 3, 1, 1)
_MOST_SMALL_DEALS = 200_000


@dataclass(frozen=True, slots=True)
class Game:
    """Stacks, blinds and antes are by position: 0 sits left of the button, the last has it.

    Where they change between hands, each hand has its own Game. The defaults are no-limit hold'em.
    """

    stacks: tuple[int, ...]
    blinds: tuple[int, ...]
    first_player: tuple[int, ...]  # by round, counted from 0
    antes: tuple[int, ...] = ()
    board_cards: tuple[int, ...] = _HOLDEM_BOARD  # new cards by round
    raise_sizes: tuple[int, ...] = ()  # by round; empty in no-limit
    max_raises: tuple[int, ...] = ()  # by round
    suits: int = 4
    ranks: int = 13
    hole_cards: int = 2
    rules: Rules = "acpc"
    min_bet: int = 0  # only where it is not the largest blind, as with a straddle

    players: int = field(init=False, repr=False, compare=False)
    rounds: int = field(init=False, repr=False, compare=False)
    big_blind: int = field(init=False, repr=False, compare=False)
    all_in: tuple[int, ...] = field(init=False, repr=False, compare=False)  # stack less ante
    board_size: tuple[int, ...] = field(init=False, repr=False, compare=False)  # shown by round

    def __post_init__(self) -> None:
        fill = object.__setattr__
        fill(self, "players", len(self.stacks))
        fill(self, "rounds", len(self.board_cards))
        fill(self, "antes", self.antes or (0,) * self.players)
        fill(self, "max_raises", self.max_raises or (UNLIMITED_RAISES,) * self.rounds)
        self._check_lengths()
        self._check_values()
        fill(self, "big_blind", self.min_bet or max(self.blinds) or 1)
        behind = [max(stack - ante, 0) for stack, ante in zip(self.stacks, self.antes, strict=True)]
        fill(self, "all_in", tuple(behind))
        fill(self, "board_size", tuple(accumulate(self.board_cards)))

    def _check_lengths(self) -> None:
        _require("the number of players", (self.players,), 2, MAX_SEATS)
        _require("the number of rounds", (self.rounds,), 1, 4)
        for name, values, wanted in (
            ("blinds", self.blinds, self.players),
            ("antes", self.antes, self.players),
            ("first players", self.first_player, self.rounds),
            ("raise caps", self.max_raises, self.rounds),
            ("raise sizes", self.raise_sizes or self.max_raises, self.rounds),
        ):
            if len(values) != wanted:
                raise BadInput(f"the game needs {wanted} {name}, not {len(values)}")

    def _check_values(self) -> None:
        _require("a stack or raise size", self.stacks + self.raise_sizes, 1, MAX_CHIPS)
        _require("a blind or ante", (*self.blinds, *self.antes, self.min_bet), 0, MAX_CHIPS)
        _require("the first player's position", self.first_player, 0, self.players - 1)
        _require("a raise cap", self.max_raises, 0, UNLIMITED_RAISES)
        _require("the number of suits", (self.suits,), 1, 4)
        _require("the number of ranks", (self.ranks,), 1, 13)
        _require("the number of hole cards", (self.hole_cards,), 1, 3)
        _require("the number of board cards", (*self.board_cards, sum(self.board_cards)), 0, 7)
        if self.rules not in ("acpc", "casino"):
            raise BadInput(f"the rules must be 'acpc' or 'casino', not {self.rules!r}")
        if self.board_cards[0]:
            raise BadInput("the first round cannot have board cards")
        if not any(self.blinds) and not any(self.antes):
            raise BadInput("the game needs a blind or an ante, or there is nothing to win")
        dealt, deck = (
            self.players * self.hole_cards + sum(self.board_cards),
            self.suits * self.ranks,
        )
        if dealt > deck:
            raise BadInput(f"a hand needs {dealt} cards, but the deck has {deck}")

    @property
    def limit(self) -> bool:
        return bool(self.raise_sizes)

    @property
    def small_blind(self) -> int:
        return max([it for it in self.blinds if 0 < it < self.big_blind], default=self.big_blind)

    @property
    def holdings(self) -> Holdings:
        return holdings_of(self.suits, self.ranks, self.hole_cards)

    @property
    def is_holdem(self) -> bool:
        """Whether the cards are hold'em's, whatever the betting."""
        cards = (self.suits, self.ranks, self.hole_cards, self.board_cards)
        return cards == (4, 13, 2, _HOLDEM_BOARD)

    @property
    def is_small(self) -> bool:
        """Whether every holding on every board can be listed."""
        deck = self.suits * self.ranks
        dealt = zip(self.board_size, self.board_cards, strict=True)
        boards = prod(comb(deck - shown + new, new) for shown, new in dealt)
        return boards * comb(deck, self.hole_cards) <= _MOST_SMALL_DEALS

    def with_depth(self, big_blinds: float) -> "Game":
        """The same game with every stack this deep."""
        return replace(self, stacks=(round(big_blinds * self.big_blind),) * self.players)

    def describe(self) -> str:
        """A phrase for messages, such as "2-player no-limit hold'em, 200 big blinds"."""
        cards = "hold'em" if self.is_holdem else f"poker with {self.suits * self.ranks} cards"
        if self.limit:
            return f"{self.players}-player limit {cards}"
        depth = sorted(self.stacks)[-2] / self.big_blind
        return f"{self.players}-player no-limit {cards}, {depth:g} big blinds"

    def to_json(self) -> dict[str, Any]:
        values = {item.name: getattr(self, item.name) for item in fields(self) if item.init}
        return {key: list(it) if isinstance(it, tuple) else it for key, it in values.items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Game":
        try:
            values: dict[str, Any] = {
                key: tuple(it) if isinstance(it, list) else it for key, it in data.items()
            }
            return cls(**values)
        except (TypeError, AttributeError) as error:
            raise BadInput(f"not a game definition: {error}") from error


def _require(name: str, values: tuple[int, ...], least: int, most: int) -> None:
    for value in values:
        if type(value) is not int or not least <= value <= most:
            raise BadInput(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
