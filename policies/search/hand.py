"""Searching through one hand: which solve answers a spot, and from what ranges.

Every answer is a function of the public state. Earlier solves are looked up or, if we were never
asked about them, made now.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Policy, Strategy
from regretless.games.rules.actions import Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.search import budget
from regretless.policies.search.solver.subgame import Subgame, Tremble
from regretless.policies.search.warm_up import is_live, kernels_ready
from regretless.policies.solving.ranges import any_cards, likelihood_of, range_of
from regretless.policies.solving.translation import nearest

if TYPE_CHECKING:
    from regretless.policies.search.solver.solving import Node, Solution

# A solve is too short to trust with fewer iterations than this and more exploitability than that.
TRUSTED_ITERATIONS, TRUSTED_EXPLOITABILITY = 50, 0.05
LEAST_ITERATIONS, MOST_ITERATIONS = 20, 600
# Left over from the first iterations, and so not played: any probability under NOISE, and one
# under DOUBTFUL for an action that is worse than the best by BLUNDER of the pot.
NOISE, DOUBTFUL, BLUNDER = 0.005, 0.1, 0.1

OPPONENT_TREMBLE = 0.01  # the chance that they take an action with a holding that should not
OPPONENT_FLOOR = 0.02  # the share of their range that is any two cards
OWN_TREMBLE = 1e-4  # gives a strategy to holdings with which we would not be here
_MOST_KEPT = 32


class Solved(NamedTuple):
    solution: "Solution"
    node: "Node"
    pot: int

    def strategy(self) -> Strategy:
        (actions, chances), evs, pot = self.node.strategy, self.node.evs, self.pot
        probabilities = chances.copy()
        blunders = evs < evs.max(axis=1, keepdims=True) - BLUNDER * pot
        leftovers = probabilities < np.where(blunders, DOUBTFUL, NOISE)
        probabilities[leftovers & (probabilities < probabilities.max(axis=1, keepdims=True))] = 0
        return Strategy(actions, probabilities / probabilities.sum(axis=1, keepdims=True))


@dataclass
class Memory:
    """Of one hand, by our turn and its board."""

    solved: dict[tuple[Betting, Cards], Solved | None] = field(default_factory=dict)
    played: dict[tuple[Betting, Cards], Strategy] = field(default_factory=dict)


@dataclass(frozen=True)
class _LiveMenu:
    """A level, with the actions at a few states replaced."""

    level: budget.Level
    offered: tuple[tuple[Betting, tuple[Action, ...]], ...]

    def __call__(self, state: Betting) -> Sequence[Action]:
        return next((it for at, it in self.offered if at == state), ()) or self.level(state)


@lru_cache(maxsize=16)
def _shelf(question: Hashable) -> "list[Solution]":
    """Holds the answer once it is known, for the copies of a policy that the arena questions."""
    return []


@dataclass(frozen=True)
class HandSearch:
    """For the seat of `view`, at its state or any earlier one."""

    view: View
    context: Context
    blueprint: Policy
    own: Policy | None  # how we really play, if not as solved or by the blueprint
    memory: Memory
    first_round: int  # to be searched

    @property
    def _player(self) -> int:
        return self.view.betting.unfolded.index(self.view.position)

    @property
    def _opponent(self) -> int:
        return self.view.betting.unfolded[1 - self._player]

    def solved_at(self, betting: Betting) -> Solved | None:
        """The solve that answers one of our turns, or None if the blueprint does."""
        if betting.round < self.first_round or len(betting.unfolded) > 2:
            return None
        key, known = (betting, self.view.public_at(betting).board), self.memory.solved
        if key in known:
            solved = known.pop(key)
        else:
            solved = self._located(self._earlier_solution(betting) or self._solve(betting), betting)
        known[key] = solved
        if len(known) > _MOST_KEPT:
            del known[next(iter(known))]
        return solved

    def solved_with(self, action: Action) -> Solved | None:
        """The answer to our present turn, from a tree that offers `action` there."""
        betting = self.view.betting
        solved = self.solved_at(betting)
        if solved is None or action in solved.node.strategy.actions:
            return solved
        return self._located(self._solve(betting, action), betting)

    def _located(self, solution: "Solution | None", betting: Betting) -> Solved | None:
        if solution is None or solution.tree.find(betting) is None:
            return None
        node = solution.at(betting, self.view.public_at(betting).board)
        return Solved(solution, node, betting.pot)

    def _earlier_solution(self, betting: Betting) -> "Solution | None":
        """The solve of the turn before, ours or else theirs, if that foresees this one."""
        theirs = _turn_before(betting)
        if theirs is None or self.own:  # that solve took our play to be its own
            return None
        ours = _turn_before(theirs)
        if ours is None and betting.last not in budget.level_for(theirs, self.context.think)(
            theirs
        ):
            return None
        earlier = self.solved_at(ours or theirs)
        if earlier is None or (node := earlier.solution.tree.find(betting)) is None:
            return None
        may_raise = earlier.solution.tree.actions(node)[-1].kind == "r"
        return earlier.solution if may_raise or not betting.max_raise else None

    def _solve(self, betting: Betting, extra: Action | None = None) -> "Solution | None":
        """From the opponent's last turn in the round, with what they really did in the tree."""
        root, context = _turn_before(betting) or betting, self.context
        level = budget.level_for(root, context.think)
        offered = {root: _with(level(root), betting.last), betting: _choices(betting, level, extra)}
        menu = _LiveMenu(level, tuple((state, tuple(it)) for state, it in offered.items()))
        iterations = min(budget.iterations_in(context.think, root, menu), MOST_ITERATIONS)
        least = TRUSTED_ITERATIONS if root.round == budget.FLOP else LEAST_ITERATIONS
        if iterations < least or context.cancelled or not kernels_ready(context):
            return None
        start = self.view.public_at(root)
        ours, theirs = self._our_range(start), self._their_range(start)
        ranges = (theirs, ours) if self._player else (ours, theirs)
        tremble = None if root is betting else _tremble(root, betting)
        if context.cancelled:
            return None
        subgame = Subgame(root, start.board, ranges, menu, tremble=tremble, bucketed=True)
        # After their action, the part of the tree that we are in may count for little in it.
        solution = self.run(subgame, iterations, budget.TARGET if root is betting else 0.0)
        if solution.iterations >= TRUSTED_ITERATIONS:
            return solution
        converged = solution.exploitability <= TRUSTED_EXPLOITABILITY
        return solution if converged and solution.iterations >= LEAST_ITERATIONS else None

    def run(self, subgame: Subgame, iterations: int, target: float) -> "Solution":
        from regretless.policies.search.solver.solving import solve

        def cancelled() -> bool:
            return self.context.cancelled

        ranges = b"".join(weights.tobytes() for weights in subgame.ranges)
        live = is_live(self.context)  # nobody asks again, and a solution is large
        shelf = [] if live else _shelf((subgame.menu, subgame.board, ranges, iterations))
        if shelf:
            return shelf[0]
        solution = solve(subgame, target, iterations=iterations, cancelled=cancelled, threads=1)
        if not cancelled():
            shelf.append(solution)
        return solution

    def _our_range(self, start: View) -> Floats:
        """As we really played. An action that was not ours counts as the nearest."""

        def likelihood(spot: View, action: Action) -> Floats:
            strategy = self._played(spot)
            stand_in = nearest(spot.betting, action, strategy.actions) or action
            return strategy.chance_of(stand_in) + OWN_TREMBLE

        return range_of(start, self.view.position, likelihood)

    def _played(self, spot: View) -> Strategy:
        if self.own is None or self.context.cancelled:
            solved = self.solved_at(spot.betting)
            return solved.strategy() if solved else self.blueprint.strategy(spot, self.context)
        if (key := (spot.betting, spot.board)) not in self.memory.played:
            self.memory.played[key] = self.own.strategy(spot, self.context)
        return self.memory.played[key]

    def _their_range(self, start: View) -> Floats:
        """By the blueprint and our earlier solves, trusting neither altogether."""

        def likelihood(spot: View, action: Action) -> Floats:
            chances = likelihood_of(self.blueprint, spot, action, self.context)
            after = spot.betting.after(action)
            ours = after if _turn_before(after) else _turn_before(spot.betting)
            # Finding our range has made each solve that we played by. No other is worth the time.
            solved = self.memory.solved.get((ours, spot.board)) if ours else None
            if solved and solved.solution.tree.find(after):
                expected = solved.solution.at(spot.betting, spot.board).strategy
                chances = (chances + expected.chance_of(action)) / 2
            return chances + OPPONENT_TREMBLE

        weights = range_of(start, self._opponent, likelihood)
        return (1 - OPPONENT_FLOOR) * weights + OPPONENT_FLOOR * any_cards(start)


def _turn_before(betting: Betting) -> Betting | None:
    """The other player's, if it was in this round and the two were already alone."""
    before = betting.previous
    alone = before is not None and len(before.unfolded) == 2
    return before if before and alone and before.round == betting.round else None


def _tremble(root: Betting, reached: Betting) -> Tremble:
    """They did take this action, so a little of their range must, or our answer is not trained.

    Less for a larger bet, which too many bluffs would tempt us to call.
    """
    return Tremble(reached.last, OPPONENT_TREMBLE * root.pot / reached.pot)


def _with(actions: Sequence[Action], action: Action) -> list[Action]:
    return sorted({*actions, action}, key=lambda it: (it.kind != "f", it.to))


def _choices(betting: Betting, level: budget.Level, extra: Action | None) -> list[Action]:
    """Our options now. However many raises there have been, one more is on offer if legal."""
    actions = level(betting)
    if betting.max_raise and actions[-1].kind != "r":
        actions = _with(_with(actions, betting.pot_raise(1)), raise_to(betting.max_raise))
    return _with(actions, extra) if extra else actions
