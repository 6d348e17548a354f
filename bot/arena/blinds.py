"""Rising blinds."""

from collections.abc import Sequence
from dataclasses import dataclass

from regretless.games.rules.game import MAX_CHIPS, MAX_SEATS, Game
from regretless.games.rules.presets import holdem
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted


@dataclass(frozen=True)
class BlindStructure:
    """No-limit hold'em under casino rules. The defaults are Chipzen's."""

    stack: int = 10_000
    big_blinds: tuple[int, ...] = (100, 150, 200, 300, 400, 600, 800, 1000, 1200, 1600, 2000, 3000)
    level_hands: int = 20
    most_hands: int = 1000  # then the most chips win

    def __post_init__(self) -> None:
        most = MAX_CHIPS // MAX_SEATS
        if not self.big_blinds or not all(2 <= blind <= most for blind in self.big_blinds):
            raise BadInput(f"each big blind must be from 2 to {most:,} chips")
        if not 1 <= self.stack <= most:
            raise BadInput(f"the stack must be from 1 to {most:,} chips, not {self.stack:,}")
        if min(self.level_hands, self.most_hands) < 1:
            raise BadInput("a level and a match must each last a hand or more")

    def game(self, hand: int, stacks: Sequence[int]) -> Game:
        """The game of hand number `hand`, from 0, with these stacks by position."""
        big_blind = self.big_blinds[min(hand // self.level_hands, len(self.big_blinds) - 1)]
        return holdem(stacks, big_blind // 2, big_blind)


def parse_blinds(text: str) -> tuple[int, ...]:
    try:
        return tuple(int(word) for word in text.replace(",", " ").split())
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a list of big blinds, as in 100,150,200") from None
