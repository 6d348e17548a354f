"""What every kind of table looks like to the live session."""

from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass
from typing import Any

from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.view import View


@dataclass(frozen=True, slots=True)
class Turn:
    """It is our move."""

    view: View
    deadline: float  # on `time.monotonic`, with the network's margin already taken off
    id: str = ""  # the table's own name for this turn, so that a late answer is not misplaced


@dataclass(frozen=True, slots=True)
class HandEnded:
    hand: HandRecord  # with only the cards that our seat saw
    position: int


@dataclass(frozen=True, slots=True)
class HandsMissed:
    """Chips won or lost in hands whose record never came, as when a connection drops."""

    net: float


Event = Turn | HandEnded | HandsMissed


class Table(ABC):
    """One seat at one table. An adapter connects, reconnects and converts amounts by itself."""

    default_think: float = 0.0  # the search budget that suits this table's clock
    default_idle: float | None = None  # seconds without an event after which to give up
    longest_wait: float = 60.0  # seconds of silence that end the wait for a last hand
    knows_names: bool = True  # whether a name means the same player in the next session

    @property
    @abstractmethod
    def game(self) -> Game | None:
        """The game that we expect, for a policy to prepare; None if only the table can say."""

    @property
    def in_hand(self) -> bool:
        """Whether we hold cards, so that leaving now would cost the hand. A Turn implies it."""
        return False

    @property
    def unresolved_error(self) -> str | None:
        """An error that no play has followed. To leave while it stands is a failure."""
        return None

    @abstractmethod
    def events(self) -> AsyncGenerator[Event, None]:
        """Connect, and yield until the match is over. Closing the generator leaves the table.

        Failures that the user must hear of are raised as `RegretlessError`.
        """

    @abstractmethod
    async def act(self, turn: Turn, action: Action) -> None:
        """Answer `turn` with an action that is legal in its View."""

    def last_hands(self) -> list[HandEnded]:
        """Those that ended as we left, at a table that deals before it can hear that we go."""
        return []

    def summary(self) -> Mapping[str, Any] | None:
        """Facts for the closing report that only this kind of table has. None if another's do."""
        return {}
