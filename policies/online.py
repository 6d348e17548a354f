"""The online learner: each finished hand moves the nodes that it passed through by a TD step.

A node is a round, whether a bet is faced, and a band of win rates. Its moves are to fold, to call
and to raise. The learner's strategy matches the regrets of the last hands, by the ICFR rule.
"""

from collections import deque
from collections.abc import Sequence

import numpy as np

from regretless.games.positions import STREETS
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.support.arrays import Floats, Ints
from regretless.games.view import View
from regretless.policies.opponents.levels import LEVELS, levels_on
from regretless.policies.solving.regret import EXPLORATION, ICFR, WINDOW, regret_step

_KINDS = "fcr"
_LEVELS_IN_A_BAND = 2
_BANDS = LEVELS // _LEVELS_IN_A_BAND
_NODES = len(STREETS) * 2 * _BANDS
_TEMPERING = 0.5  # the learner tilts the agent's odds; it does not replace them


def _nodes(view: View, holdings: Ints) -> Ints:
    bands = levels_on(view.game, view.board, view.round)[holdings] // _LEVELS_IN_A_BAND
    return np.asarray((2 * view.round + (view.to_call > 0)) * _BANDS + bands)


class OnlineLearner:
    def __init__(self) -> None:
        self.values = np.zeros((_NODES, len(_KINDS)))  # in pots, above folding
        self._tried = np.zeros(self.values.shape, dtype=bool)
        self._smoothed, self._learned, self._weights = np.zeros((3, *self.values.shape))
        self._regrets: deque[Floats] = deque(maxlen=WINDOW)
        self._total = np.zeros_like(self.values)  # of `_regrets`

    def tilt(
        self, view: View, holdings: Ints, actions: Sequence[Action], chances: Floats
    ) -> Floats:
        """Shift [holding, action] toward the moves of most regret, among those that it plays."""
        moves = self._strategy(_nodes(view, holdings))
        tilted = chances * moves[:, [_KINDS.index(it.kind) for it in actions]] ** _TEMPERING
        return np.asarray(tilted / tilted.sum(axis=1, keepdims=True))

    def learn(self, hand: HandRecord, position: int) -> None:
        holding = np.array([hand.game.holdings.index(hand.holes[position])])
        regrets, visited = np.zeros_like(self.values), []
        # Walking backward, `ahead` is the estimated final result, as of our next turn.
        ahead, discount = hand.net[position], 1.0
        for view, action in reversed([it for it in hand.turns() if it[0].position == position]):
            node, move = _nodes(view, holding)[0], _KINDS.index(action.kind)
            sunk = hand.game.stacks[position] - view.stack
            target = discount * (ahead + sunk) / view.pot
            self.values[node, move] += ICFR.learning_rate * (target - self.values[node, move])
            self._tried[node, move] = True
            played = self._strategy(node) * self._tried[node]
            value = played @ self.values[node] / played.sum()
            regrets[node] += (self.values[node] - value) * self._tried[node]
            ahead, discount = value * view.pot - sunk, ICFR.discount
            visited.append(node)

        if len(self._regrets) == WINDOW:
            self._total -= self._regrets[0]
        states = (self._total[visited], self._smoothed[visited], self._learned[visited])
        _, *stepped = regret_step(ICFR, *states, regrets[visited])
        self._smoothed[visited], self._learned[visited], self._weights[visited] = stepped
        self._regrets.append(regrets)
        self._total += regrets

    def _strategy(self, nodes: Ints) -> Floats:
        weights = self._weights[nodes] + 1e-9
        matched = weights / weights.sum(axis=-1, keepdims=True)
        return np.asarray((1 - EXPLORATION) * matched + EXPLORATION / len(_KINDS))
