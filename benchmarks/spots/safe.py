"""Safe re-solving on the river, to compare with the search that plays.

The opponent may hold anything, and each holding may leave with what our earlier strategy allowed
it: the blueprint's, or after our opening action, that of the solve which chose it.
"""

from dataclasses import replace

import numpy as np

from benchmarks.spots.best_response import best_response, menu_of, met, player_of
from regretless.games.support.arrays import Floats
from regretless.policies.search.hand import HandSearch
from regretless.policies.search.policy import SearchPolicy
from regretless.policies.search.solver.solving import Solver
from regretless.policies.search.solver.spot import Solution, Spot
from regretless.policies.solving.regret import ICFR, regret_step


class GadgetSolver(Solver):
    def __init__(self, spot: Spot, allowed: Floats) -> None:
        anything = spot.tree.states[0].game.holdings.unblocked(spot.board)
        ranges = list(spot.ranges)
        ranges[1 - spot.player] = anything / anything.sum()
        super().__init__(replace(spot, ranges=tuple(ranges)))
        self._leaving = (allowed * met(spot.ranges[spot.player]))[self.round.order]
        self._regrets = np.zeros((3, 2, len(self._leaving)))
        self._mix = np.full((2, len(self._leaving)), 0.5)

    def iterate(self) -> None:
        super().iterate()  # the opponent goes last, so the values are theirs
        values = np.array([self.round.values[0], self._leaving])
        regrets = values - (self._mix * values).sum(axis=0)
        *self._regrets, weights = regret_step(ICFR, *self._regrets, regrets)
        self._mix = (weights + 1e-12) / (weights + 1e-12).sum(axis=0)
        self.ranges[1 - self.spot.player] = (self._mix[0] / len(values[0])).astype(np.float32)


class SafeHandSearch(HandSearch):
    def run(self, spot: Spot, iterations: int, target: float) -> Solution:
        root = spot.tree.states[0]
        opening = self.solved_at(root.previous) if root.previous.round == root.round else None
        if opening:
            player, menu = player_of(opening.solution), menu_of(opening.solution)
        else:
            player, menu = self._blueprint_player, self._blueprint_menu
        start = self.view._replace(betting=root)
        allowed = best_response([player], start, spot.ranges[spot.player], menu)
        return GadgetSolver(spot, allowed).solve(iterations)

    def _blueprint_player(self, view):
        return self.blueprint.strategy(view, self.context)

    def _blueprint_menu(self, state):
        return self._blueprint_player(self.view.public_at(state)).actions


def safe_search(blueprint: str | None) -> SearchPolicy:
    policy = SearchPolicy(blueprint, turn=False)
    policy.resolver.search = SafeHandSearch
    return policy
