"""A finished hand: what dealers produce, logs hold and policies learn from."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from regretless.games.cards import Cards
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.view import View


class DecisionNote(NamedTuple):
    """Why one of our seats acted as it did."""

    step: int  # which action of the hand, from 0
    probabilities: Mapping[Action, float]
    evs: Mapping[Action, float]
    reasons: Mapping[str, Any]
    seconds: float
    fallback: str | None = None  # why the policy's own answer was not used


class Origin(NamedTuple):
    """What a log or venue says about a hand besides its play."""

    id: str = ""
    date: str = ""  # ISO 8601
    table: str = ""
    currency: str = ""
    chips_per_unit: int = 1  # 100 where a chip is a cent
    hero: str = ""  # the player whose log it is
    stacks: tuple[int, ...] = ()  # at a capped table: the game's are only what can be lost
    hides_board: bool = False  # the board stops short of the betting
    aivat: float | None = None  # the hero's result with its luck removed by the venue, in chips
    policy: str = ""  # what played the hero's seat, where a later run may go on from the log


@dataclass(slots=True)
class HandRecord:
    """Everything is by position, and amounts are in chips."""

    number: int
    names: tuple[str, ...]
    betting: Betting
    holes: tuple[Cards, ...]  # empty where unknown
    board: Cards  # as far as the hand went
    net: tuple[float, ...]  # after rake
    notes: tuple[DecisionNote, ...] = ()
    mucked: tuple[int, ...] = ()  # reached the showdown and did not show
    other_boards: tuple[Cards, ...] = ()  # in full, where the board was run more than once
    rake: float = 0
    origin: Origin = Origin()  # noqa: RUF009
    cashed_out: tuple[int, ...] = ()  # sold their all-in hand to the house, whatever came of it
    bonus: float = 0  # added to the pot by the house
    irregularity: str = field(default="", compare=False)  # why its log needed looser rules
    place: int = field(default=0, compare=False, repr=False)  # among those replayed, from 1

    @property
    def game(self) -> Game:
        return self.betting.game

    @property
    def stacks(self) -> tuple[int, ...]:
        """What each player had at the table, whatever the cap."""
        return self.origin.stacks or self.game.stacks

    def seen_by(self, position: int | None) -> "HandRecord":
        """The hand as one seat saw it, or a spectator if `position` is None."""
        shown = self.betting.unfolded if self.betting.showdown else ()
        holes = tuple(
            hole if at == position or (at in shown and at not in self.mucked) else ()
            for at, hole in enumerate(self.holes)
        )
        steps = self.betting.steps() if self.notes else []
        notes = tuple(note for note in self.notes if steps[note.step][0].actor == position)
        return replace(self, holes=holes, notes=notes)

    def turns(self) -> Iterator[tuple[View, Action]]:
        """Each action with the View of the player who took it, as far as the board is known."""
        for before, action in self.betting.steps():
            if len(self.board) < self.game.board_size[before.round]:
                return
            actor, board = before.actor, self.board[: self.game.board_size[before.round]]
            yield View(before, actor, self.holes[actor], board, self.number, self.names), action


HandSink = Callable[[HandRecord], None]
