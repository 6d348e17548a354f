"""Running ICFR on a spot until it is good enough or the budget is spent."""

from collections.abc import Callable

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.policies.search.solver.exact_rounds import ExactRound, LastRound, RoundBeforeLast
from regretless.policies.search.solver.rounds import Walk
from regretless.policies.search.solver.spot import Solution, Spot
from regretless.policies.search.solver.turn import Turn
from regretless.policies.solving.ranges import reach_met
from regretless.policies.solving.regret import ICFR, Rule
from regretless.policies.solving.tree import LEAF

# ICFR, set to forget sooner: the first iterations' all-ins leave regrets many times the pot.
RULE = ICFR._replace(discount=0.5, average_power=3.0, positive_power=1.5)
_RULE_32 = Rule._make(map(np.float32, RULE))  # or the kernels work in double, and half as fast
_FIRST_CHECK, _LEAST_BETWEEN_CHECKS = 60, 10  # iterations; rare lines settle later than the whole
_TRACE = 1e-3  # of the last strategy, which settles the play of hands that never reach a node


class Solver:
    """`exact_cards` gives each last card a round of its own, where hold'em would use buckets."""

    def __init__(self, spot: Spot, exact_cards: bool = False) -> None:
        self.spot, self.iterations = spot, 0
        self._weight = 1.0  # of the average strategy so far
        self._scale = 1.0  # of new regrets: raising it is cheaper than discounting the old
        self.round = first = _first_round(spot, exact_cards)
        self.ranges = [weights[first.order].astype(np.float32) for weights in spot.ranges]
        for node, probabilities in spot.fixed.items():
            first.strategy[spot.tree.children(node)] = probabilities[:, first.order]
            first.free[node] = False
        opposing = spot.ranges[1 - spot.player]
        if spot.modelled is not None:
            first.follow(1 - spot.player, spot.modelled.habits, spot.modelled.weights[first.order])
            opposing = opposing + spot.modelled.weights
        holdings = spot.tree.states[0].game.holdings
        self._deals = float(spot.ranges[spot.player] @ reach_met(holdings, opposing))
        for player in (0, 1):
            first.spread(player, self.ranges[player], 1.0)

    def iterate(self) -> None:
        """Update each player in turn. Ours goes first, and so meets every line at least once."""
        self.iterations += 1
        weight = float(self.iterations) ** RULE.average_power
        self._weight += weight
        for player in (self.spot.player, 1 - self.spot.player):
            self.round.walk(Walk(player, _RULE_32, self._scale))
            self.round.spread(player, self.ranges[player], weight / self._weight)
        self._scale *= 1 + self.iterations**-RULE.positive_power

    def exploitability(self) -> float:
        """The mean gain of the two best responses, as a share of the pot."""
        gains = [self.round.walk(Walk(at)) for at in (1 - self.spot.player, self.spot.player)]
        return sum(gains) / 2 / self._deals / (2 * float(self.spot.tree.stakes[0]))

    def solve(
        self, iterations: int, target: float = 0.0, cancelled: Callable[[], bool] = lambda: False
    ) -> Solution:
        """Go on to `iterations`, unless the exploitability reaches `target` first."""
        while True:
            pause = self.iterations + max(_LEAST_BETWEEN_CHECKS, self.iterations // 8)
            pause = min(max(pause, _FIRST_CHECK), iterations)
            while self.iterations < pause and not cancelled():
                self.iterate()
            reached = self.exploitability()
            if reached <= target or self.iterations >= iterations or cancelled():
                return self._solution(reached)

    def _solution(self, exploitability: float) -> Solution:
        """To be called straight after `exploitability`, which leaves our best response's values."""
        first, spot = self.round, self.spot
        opposing = first.facing(Walk(spot.player), np.arange(len(spot.tree)))
        return Solution(
            spot.tree,
            self._by_holding(self._average_strategy(), blocked=1),
            self._by_holding(first.values),
            self._by_holding(opposing),
            exploitability,
            self.iterations,
            nodes=len(spot.tree) + len(spot.next_round or ()),
        )

    def _average_strategy(self) -> Floats:
        first, tree = self.round, self.spot.tree
        strategy = first.strategy.copy()
        for node, actor in enumerate(tree.shape.actor):
            if actor != LEAF and first.free[node]:
                children = tree.children(node)
                trace = _TRACE * self.ranges[actor] + np.float32(1e-30)
                weights = first.average[children] + trace * first.strategy[children]
                strategy[children] = weights / weights.sum(axis=0)
        return strategy

    def _by_holding(self, by_hand: Floats, blocked: float = 0) -> Floats:
        rows = np.full((len(by_hand), len(self.spot.ranges[0])), blocked, dtype=np.float32)
        rows[:, self.round.order] = by_hand
        return rows


def _first_round(spot: Spot, exact_cards: bool) -> ExactRound:
    game = spot.tree.states[0].game
    if spot.next_round is None:
        return LastRound(spot.tree, game.holdings, spot.board)
    if exact_cards or not game.is_holdem:
        return RoundBeforeLast(spot.tree, spot.next_round, game.holdings, spot.board)
    weights = spot.ranges[0] + spot.ranges[1] + (spot.modelled.weights if spot.modelled else 0)
    return Turn(spot.tree, spot.next_round, game.holdings, spot.board, weights)
