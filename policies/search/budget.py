"""From seconds to a tree and a number of iterations, at fixed rates, so that a seed repeats."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.policies.search.solver.subgame import Subgame
from regretless.policies.solving.menu import Sizes
from regretless.policies.solving.translation import effective_stack
from regretless.policies.solving.tree import Menu, RoundTree

if TYPE_CHECKING:
    from regretless.policies.search.solver.solving import Progress, Solution

FLOP, TURN, RIVER = 1, 2, 3
WANTED_ITERATIONS = 120  # a larger tree is worth having only if it can be solved this far
TARGET = 0.002  # of the pot: a solve that gets here stops early

# Seconds on one core of a busy AMD EPYC server. All but the first are for one iteration.
_TO_START = {FLOP: 0.35, TURN: 0.06, RIVER: 0.008}
_PER_ROUND = 6e-5
_PER_CELL = 3e-9  # a node, on one board, for one hand
_PER_BUCKETED_NODE = 6e-6
_PER_END_AND_PAIR = 8e-11  # an end of the round in play, for two hands
_HANDS = 1_176
_COMMITTED = 0.6  # of the stack: a raise this large might as well be all-in


@dataclass(frozen=True)
class Sizing:
    """A round's menu for the last two players. Only the shorter stack counts."""

    sizes: Sizes  # shares of the pot: for a bet, for a raise and so on. Then only the all-in.
    largest: float  # in pots: a greater all-in is rarely right, and slow to learn

    def __call__(self, state: Betting) -> list[Action]:
        actions = [FOLD, CALL] if state.to_call else [CALL]
        stack = effective_stack(state)
        if not state.max_raise or stack <= state.top:
            return actions
        sizes = self.sizes[state.raises] if state.raises < len(self.sizes) else ()
        totals = {it for size in sizes if (it := state.pot_raise(size).to) < _COMMITTED * stack}
        added = min(stack, state.max_raise) - state.top
        if len(totals) < len(sizes) or added <= self.largest * (state.pot + state.to_call):
            totals.add(state.max_raise)
        return actions + [raise_to(total) for total in sorted(totals)]


@dataclass(frozen=True)
class Level:
    """A menu for the rest of the hand."""

    rounds: tuple[Sizing, ...]  # from the one in play to the river

    def __call__(self, state: Betting) -> list[Action]:
        return self.rounds[state.round - RIVER - 1](state)


_BET = Sizing(((0.75,),), 1.5)
_RAISE = Sizing(((0.75,), (0.8,)), 1.5)
_LEAN = Sizing(((0.8,), (1,)), 4)
_TWO = Sizing(((0.33, 0.8), (0.8,)), 3)
_THREE = Sizing(((0.33, 0.8, 1.6), (0.9,), (0.6,)), 6)
_FIVE = Sizing(((0.15, 0.33, 0.8, 1.6, 3), (0.5, 1), (0.8,)), 10)
_LEVELS = {  # the richest first
    FLOP: (
        (_THREE, _RAISE, _RAISE),
        (_TWO, _RAISE, _RAISE),
        (_TWO, _RAISE, _BET),
        (_TWO, _BET, _BET),
    ),
    TURN: (
        (_THREE, Sizing(((0.5, 1.25), (1,)), 6)),
        (_THREE, _LEAN),
        (_TWO, _LEAN),
        (_LEAN, _RAISE),
    ),
    RIVER: ((_FIVE,), (_THREE,), (_LEAN,)),
}


@lru_cache(maxsize=64)
def level_for(root: Betting, seconds: float) -> Level:
    """The richest level that the budget can solve well, or else the leanest."""
    level, *richer = map(Level, reversed(_LEVELS[root.round]))
    for candidate in richer:  # in this order, since a large tree is slow even to count
        if iterations_in(seconds, root, candidate) < WANTED_ITERATIONS:
            break
        level = candidate
    return level


def iterations_in(
    seconds: float, root: Betting, menu: Menu, hands: float = _HANDS, bucketed: bool = True
) -> int:
    """How many fit, with so many `hands` in a range."""
    tree, boards = RoundTree([root], menu), 1
    cost = _PER_ROUND + _PER_CELL * len(tree) * hands
    if bucketed and root.round < RIVER:
        ends = 16 * math.ceil(len(tree.ends) / 16)  # they are worked sixteen at a time
        cost += _PER_END_AND_PAIR * ends * hands * hands
    for _ in range(root.round, RIVER):
        tree = RoundTree([tree.states[end] for end in tree.ends], menu)
        boards *= 48
        cost += _PER_ROUND + len(tree) * (
            _PER_BUCKETED_NODE if bucketed else _PER_CELL * boards * hands
        )
    return max(int((min(seconds, 1e6) - _TO_START[root.round]) / cost), 0)


def solve_within(
    subgame: Subgame,
    seconds: float,
    memory: float = 2**31,
    *,
    target: float = TARGET,
    threads: int | None = None,
    report: "Callable[[Progress], None]" = lambda _: None,
) -> "Solution":
    """With exact cards if `seconds` and `memory`, in bytes, allow; else with buckets ahead.

    The first round always keeps to the subgame's menu. Later ones may get fewer sizes.
    """
    from regretless.policies.search.solver.solving import memory_needed, solve

    root, full = subgame.root, subgame.menu
    hands = float(np.mean([np.count_nonzero(it) for it in subgame.live_ranges()]))
    iterations = iterations_in(seconds, root, full, hands, bucketed=False)
    exact = iterations >= WANTED_ITERATIONS and memory_needed(subgame, threads) <= memory
    if not exact and root.round < RIVER:
        menus: list[Menu] = [full, *map(Level, _LEVELS[root.round])]
        for ahead in menus:
            menu = _with_later_rounds(full, root.round, ahead)
            if (iterations := iterations_in(seconds, root, menu, hands)) >= WANTED_ITERATIONS:
                break
        subgame = replace(subgame, menu=menu, bucketed=True)
    return solve(subgame, target, iterations=max(iterations, 1), threads=threads, report=report)


def _with_later_rounds(menu: Menu, round_: int, later: Menu) -> Menu:
    return lambda state: (menu if state.round == round_ else later)(state)
