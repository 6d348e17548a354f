"""Whoever sits in a hosted seat."""

from abc import ABC, abstractmethod

from regretless.games.record import DecisionNote
from regretless.games.rules.actions import Action
from regretless.games.view import View


class Player(ABC):
    person = False

    def __init__(self, name: str, chair: int, stack: int) -> None:
        self.name, self.chair, self.stack = name, chair, stack
        self.hands = 0
        self.net: float = 0

    @property
    def present(self) -> bool:
        """Whether to deal this player in."""
        return True

    @abstractmethod
    async def decide(
        self, view: View, step: int, deadline: float
    ) -> tuple[Action, DecisionNote | None]:
        """A legal action by `deadline` (on `time.monotonic`), whatever goes wrong."""
