"""Solving a subgame to the end of the hand: over every run-out, unless it is `bucketed`.

subgame = Subgame(start_of_round(board, pot, behind), board, ranges, menu)
if memory_needed(subgame) < available:
    solution = solve(subgame, target=0.005)
    node = solution.at(subgame.root, board)
"""

import math
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.policies.search.solver.kernels import Step
from regretless.policies.search.solver.nodes import Node, Nodes
from regretless.policies.search.solver.streets import Mapper, Street, unit_of_value
from regretless.policies.search.solver.subgame import Subgame, start_of_round
from regretless.policies.solving.lanes import DROPPED_BITS
from regretless.policies.solving.ranges import reach_met
from regretless.policies.solving.regret import CFR_PLUS
from regretless.policies.solving.tree import RoundTree

__all__ = ["Node", "Solution", "Subgame", "memory_needed", "solve", "start_of_round"]

# Discounted CFR+. ICFR's TD term would take two more numbers for each action, and twice the memory.
RULE = CFR_PLUS._replace(positive_power=1.5, average_power=4.0)
MOST_ITERATIONS = 10_000
_FIRST_CHECK, _LEAST_BETWEEN_CHECKS = 20, 4  # iterations; a check costs nearly as much as one
_GOLDEN = (5**0.5 - 1) / 2  # its multiples spread evenly, as the rounding should


class Progress(NamedTuple):
    iterations: int
    exploitability: float  # the mean gain of the two best responses, as a share of the pot
    # The game's value lies between these: what player 0 takes of the pot, less the chips it adds.
    value_bounds: tuple[float, float]


@dataclass(frozen=True)
class Solution:
    iterations: int
    exploitability: float  # as in `Progress`. A best response keeps to the locks too.
    value_bounds: tuple[float, float]
    exact: bool  # otherwise the figures above are those of the bucketed game
    nodes: int  # of betting, in all rounds
    _nodes: Nodes = field(repr=False)

    @property
    def tree(self) -> RoundTree:
        """The first round."""
        return self._nodes.first.parts[0].tree

    def at(self, betting: Betting, board: Cards) -> Node:
        """Any decision of a round with exact cards. Later cards of `board` are in dealt order."""
        return self._nodes.read(betting, board)


def memory_needed(subgame: Subgame, threads: int | None = None) -> int:
    """The bytes that `solve` will hold, found without taking them."""
    return Street(subgame, [subgame.root], None).nbytes(1 + (threads or os.cpu_count() or 1))


def solve(
    subgame: Subgame,
    target: float = 0.005,
    *,
    iterations: int = MOST_ITERATIONS,
    deadline: float = math.inf,
    cancelled: Callable[[], bool] = lambda: False,
    threads: int | None = None,
    report: Callable[[Progress], None] = lambda _: None,
) -> Solution:
    """Go on until the exploitability is `target` of the pot, or iterations or time run out.

    `deadline` is on `time.monotonic`. All cores work, unless `threads` says otherwise, and their
    number does not change the result. `report` hears of each check of the exploitability.
    """
    nodes, threads = Nodes(subgame), threads or os.cpu_count() or 1
    with ThreadPoolExecutor(threads, "solver") as pool:
        run = _Run(subgame, nodes, pool.map if threads > 1 else map)
        pause = _FIRST_CHECK
        while True:
            in_time = run.iterate_to(min(pause, iterations), deadline, cancelled)
            report(progress := run.check())
            if progress.exploitability <= target or run.iterations >= iterations or not in_time:
                break
            pause = _next_check(progress, target)
    size = sum(len(part.tree) for street in nodes.first.onward() for part in street.parts)
    exact = not subgame.bucketed or nodes.first.next is None
    nodes.drop_buckets()
    return Solution(*progress, exact, size, nodes)


def _next_check(progress: Progress, target: float) -> int:
    """Exploitability seldom falls faster than the square of the iterations rises."""
    growth = math.sqrt(progress.exploitability / target) if target > 0 else math.inf
    done = progress.iterations
    return max(done + _LEAST_BETWEEN_CHECKS, round(done * min(growth, 2)))


class _Run:
    def __init__(self, subgame: Subgame, nodes: Nodes, mapper: Mapper) -> None:
        self._subgame, self._nodes, self._mapper = subgame, nodes, mapper
        self.iterations, self._weight, self._seconds_each = 0, 0.0, 0.0

    def iterate_to(self, iterations: int, deadline: float, cancelled: Callable[[], bool]) -> bool:
        """False if time ran out. Enough is kept for the last check."""
        while self.iterations < iterations:
            started = time.monotonic()
            if self.iterations and (started + 2 * self._seconds_each >= deadline or cancelled()):
                return False
            self._iterate()
            self._seconds_each = time.monotonic() - started
        return True

    def _iterate(self) -> None:
        age = float(self.iterations) ** RULE.positive_power
        self.iterations += 1
        self._weight += (weight := float(self.iterations) ** RULE.average_power)
        rounding = int(self.iterations * _GOLDEN % 1 * 2**DROPPED_BITS)
        step = Step(True, age / (age + 1), weight / self._weight, rounding)
        for player in (0, 1):
            self._walk(player, step)

    def _walk(self, player: int, step: Step) -> Floats:
        opposing = self._nodes.ranges[1 - player]
        return np.asarray(self._nodes.first.walk(player, step, opposing, range(1), self._mapper)[0])

    def check(self) -> Progress:
        subgame, ranges = self._subgame, self._subgame.live_ranges()
        deals = ranges[0] @ reach_met(subgame.root.game.holdings, ranges[1])
        best = []
        for player in (0, 1):
            values = self._walk(player, Step())
            self._nodes.keep_first_round(player)
            best.append(float(ranges[player] @ values * unit_of_value(subgame, player) / deals))
        stake = float(self._nodes.first.parts[0].tree.stakes[0])
        gap = max(sum(best), 0) / 2 / subgame.root.pot
        return Progress(self.iterations, gap, (stake - best[1], stake + best[0]))
