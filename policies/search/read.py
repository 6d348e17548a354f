"""A read on the opponent, and how it is put to the solver."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.policy import Policy, Strategy
from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.search.solver.subgame import Bias
from regretless.policies.solving.translation import nearest

_MOST_CONFIDENCE = 0.995  # some free play must be left, for lines that the model rules out


class Read(NamedTuple):
    """At each turn the opponent follows `model` with some chance, and otherwise plays freely."""

    # Has a row for each of the win rates given, so that it serves holdings and buckets alike.
    model: Callable[[Betting, Floats], Strategy]
    confidence: Callable[[Betting], float]
    own: Policy | None = None  # how we played the turns that were not solved, if not by blueprint
    at_risk: float = math.inf  # chips: the largest raise of ours that only the read asks for

    def chance(self, state: Betting) -> float:
        return min(self.confidence(state), _MOST_CONFIDENCE)

    def likelihood(self, spot: View, action: Action, if_free: Floats) -> Floats:
        """By holding, the chance that the opponent takes `action`."""
        state, chance = spot.betting, self.chance(spot.betting)
        strategy = self.model(state, win_rates(spot.game, spot.board))
        modelled = strategy.chance_of(nearest(state, action, strategy.actions) or action)
        return chance * modelled + (1 - chance) * if_free

    def bias(self, player: int, line: Betting) -> Bias:
        """The model's play, moved onto a tree's actions.

        A raise that was really made in `line` stands for the model's nearest, so it is explained.
        """
        taken = dict(line.steps())

        def model(state: Betting, actions: Sequence[Action], rates: Floats) -> Floats:
            strategy = self.model(state, rates)
            moved = {it: it for it in strategy.actions}
            if state in taken and (explanation := nearest(state, taken[state], strategy.actions)):
                moved[explanation] = taken[state]
            return np.asarray(strategy.probabilities @ _shared(state, [*moved.values()], actions))

        return Bias(player, self.chance, model)


def _shared(state: Betting, wanted: Sequence[Action], offered: Sequence[Action]) -> Floats:
    """[wanted, offered]: each is split between its neighbours, so that as many chips go in.

    By the nearest size a small raise could become an all-in, and we would trap for it in vain.
    """

    def chips(actions: Sequence[Action]) -> list[int]:
        return [-1 if it == FOLD else max(it.to, state.top) for it in actions]

    return np.array([np.interp(chips(wanted), chips(offered), it) for it in np.eye(len(offered))]).T
