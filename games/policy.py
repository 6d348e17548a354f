"""The contract between a table and whatever chooses actions."""

import math
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats
from regretless.games.view import View


@dataclass(slots=True)
class Context:
    """What a policy may use besides the View."""

    rng: np.random.Generator
    seed: int = 0  # fixed for the seat and match: for draws that must hold through a whole hand
    think: float = 0.0  # the budget in seconds; 0 turns search off
    deadline: float = math.inf  # on `time.monotonic`: a live clock can cut the budget short
    cancel: threading.Event = field(default_factory=threading.Event)

    @classmethod
    def seeded(cls, seed: int, think: float = 0.0) -> "Context":
        return cls(np.random.default_rng(seed), seed, think)

    @property
    def cancelled(self) -> bool:
        """Whether the answer is wanted at once, or no longer at all."""
        return self.cancel.is_set() or time.monotonic() >= self.deadline


@dataclass(slots=True)
class Decision:
    """Probabilities over actions, and the reasons for them. The caller draws the action."""

    probabilities: Mapping[Action, float]
    evs: Mapping[Action, float] = field(default_factory=dict)  # chips, above folding now
    reasons: Mapping[str, Any] = field(default_factory=dict)  # plain JSON values

    @classmethod
    def always(cls, action: Action) -> "Decision":
        return cls({action: 1.0})

    def draw(self, rng: np.random.Generator) -> Action:
        left = rng.random() * sum(self.probabilities.values())
        for action, probability in self.probabilities.items():
            left -= probability
            if left < 0:
                return action
        return max(self.probabilities, key=self.probabilities.__getitem__)


class Strategy(NamedTuple):
    """What a policy does in one spot with every holding."""

    actions: tuple[Action, ...]
    probabilities: Floats  # [holding, action]; rows that clash with the board mean nothing

    def chance_of(self, action: Action) -> Floats:
        """By holding, the probability of exactly this action."""
        if action not in self.actions:
            return np.zeros(len(self.probabilities))
        return self.probabilities[:, self.actions.index(action)]


class Policy(ABC):
    """A way to play. Only `decide` is required. There is one instance per seat and match."""

    # Set where `strategy` gives just what `decide` does, though it is slow or the policy learns.
    # The arena may then score it by its whole range.
    true_strategy = False

    @abstractmethod
    def decide(self, view: View, context: Context) -> Decision:
        """Choose for the seat to act."""

    def prepare(self, game: Game) -> None:  # noqa: B027
        """Load what is needed, off the clock, or refuse the game with `BadInput`."""

    def observe(self, hand: HandRecord, position: int) -> None:  # noqa: B027
        """Hear of a finished hand, as the seat at `position` saw it."""

    def close(self) -> None:  # noqa: B027
        """The match is over."""

    def opponents(self) -> dict[str, dict[str, Any]]:
        """What the policy makes of each opponent, by name, as plain JSON values."""
        return {}

    @property
    def learns(self) -> bool:
        """Whether earlier hands change its play, so that a match cannot be cut into pieces."""
        return type(self).observe is not Policy.observe

    @property
    def exact_strategy(self) -> bool:
        """Whether `strategy` is quick and gives just what `decide` does, so that AIVAT can use it.

        Taken to hold where the class brings its own `strategy`, no subclass has changed `decide`
        since, and nothing is learned.
        """
        owner = next(cls for cls in type(self).__mro__ if "strategy" in vars(cls))
        unchanged = getattr(owner, "decide", None) is type(self).decide
        return owner is not Policy and unchanged and not self.learns

    def strategy(self, view: View, context: Context) -> Strategy:
        """Answer for every holding at once, ignoring `view.hole`, with no side effects.

        This default asks holding by holding. Override it to make range tracking fast.
        """
        holdings = view.game.holdings
        aside = replace(context, rng=np.random.default_rng(context.seed))
        columns: dict[Action, Floats] = {}
        for index in np.flatnonzero(holdings.unblocked(view.board)):
            decision = self.decide(view._replace(hole=holdings.all[index]), aside)
            total = sum(decision.probabilities.values())
            for action, probability in decision.probabilities.items():
                if action not in columns:
                    columns[action] = np.zeros(len(holdings))
                columns[action][index] = probability / total
        return Strategy(tuple(columns), np.column_stack(list(columns.values())))


def has_own_strategy(policy: Policy) -> bool:
    """False also where a subclass changed `decide` and kept the `strategy` of its parent."""
    nearest = next(it for it in type(policy).__mro__ if {"decide", "strategy"} & set(vars(it)))
    return nearest is not Policy and "strategy" in vars(nearest)
