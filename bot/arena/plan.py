"""What a match is, and how it is cut into tasks. The cut never depends on the workers."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from regretless.bot.arena.entrants import Entrant, check_table_size, entrant_of, make_quietly
from regretless.bot.arena.intervals import SequentialTest
from regretless.games.rules.deals import Deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput

MAX_HANDS = 50_000_000
COMPETITION_HANDS = 3000
FEWEST_MATCHES = 5  # with two, Student's t alone would make the interval six times as wide
_BLOCKS = 32
_SMALLEST_BLOCK, _LARGEST_BLOCK, _SEQUENTIAL_BLOCK = 10, 2500, 100  # deals

DealSource = Callable[[Game, int, int, int], Deal]  # from the game, seed, index and rotation


class Task(NamedTuple):
    """A run of deals, played in some of its rotations by policies made for the purpose."""

    first: int
    deals: int
    rotations: range


@dataclass(frozen=True)
class Match:
    """In a duplicate match each deal is played once in each rotation of the seats."""

    game: Game
    policies: Sequence[str | Entrant]
    hands: int  # rounded up to whole deals, and to whole matches of `match_hands`
    seed: int
    think: float | None = 0.0  # None leaves it to each policy
    match_hands: int | None = None  # how many hands one instance of a learner plays
    duplicate: bool = True
    equity: bool = True  # score all-ins by equity
    aivat: bool = True
    deals: DealSource | None = None  # instead of shuffling, which AIVAT relies on
    sequential: SequentialTest | None = None  # makes `hands` a ceiling
    paired: bool = False  # with matches in which another takes the place of the first policy

    def __post_init__(self) -> None:
        check_table_size(len(self.policies))
        if len(self.policies) != self.game.players:
            raise BadInput(
                f"{self.game.describe()} needs {self.game.players} policies, "
                f"not {len(self.policies)}"
            )
        for hands in (self.hands, self.match_hands):
            if hands is not None and not 1 <= hands <= MAX_HANDS:
                raise BadInput(f"a match has 1 to {MAX_HANDS:,} hands, not {hands:,}")
        if not 0 <= (self.think or 0) < math.inf:
            raise BadInput(f"the time to think must be a number of seconds, not {self.think}")

    @cached_property
    def entrants(self) -> tuple[Entrant, ...]:
        return tuple(map(entrant_of, self.policies))

    @cached_property
    def whole_matches(self) -> bool:
        """Whether each block of deals is a match of its own, since somebody learns."""
        learners = [make_quietly(entrant).learns for entrant in self.entrants]
        return any(learners) or self.match_hands is not None

    @property
    def rotations(self) -> int:
        return self.game.players if self.duplicate else 1

    @property
    def uses_aivat(self) -> bool:
        return self.aivat and self.deals is None

    @cached_property
    def blocks(self) -> list[int]:
        """The number of deals in each block. Blocks are independent of one another."""
        deals = math.ceil(self.hands / self.rotations)
        if self.match_hands:
            length = min(self.match_hands, deals)
            return [length] * math.ceil(deals / length)
        if self.whole_matches:
            count = math.ceil(deals / COMPETITION_HANDS)
            count = max(count, FEWEST_MATCHES) if count > 1 else 1
        elif self.sequential:
            count = math.ceil(deals / _SEQUENTIAL_BLOCK)
        else:
            count = min(math.ceil(deals / _SMALLEST_BLOCK), _BLOCKS)
            count = max(count, math.ceil(deals / _LARGEST_BLOCK))
        length, longer = divmod(deals, count)
        return [length + 1] * longer + [length] * (count - longer)

    @property
    def planned_hands(self) -> int:
        return sum(self.blocks) * self.rotations

    def tasks(self) -> Iterator[Task]:
        """Whole matches are long, so each rotation can go to a different worker.

        Otherwise a deal's rotations are played together, and share what is cached for its board.
        """
        first, together = 0, 1 if self.whole_matches else self.rotations
        for count in self.blocks:
            for rotation in range(0, self.rotations, together):
                yield Task(first, count, range(rotation, rotation + together))
            first += count
