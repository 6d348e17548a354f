"""Searching through one hand: which solve answers a spot, and from what ranges.

Every answer is a function of the public state. Earlier solves are looked up or, if we were never
asked about them, made now.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Policy, Strategy
from regretless.games.rules.actions import Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.search import budget
from regretless.policies.search.read import Read, habits_of
from regretless.policies.search.solver.spot import Modelled, Solution, Spot
from regretless.policies.search.warm_up import kernels_ready
from regretless.policies.solving.ranges import any_cards, likelihood_of, range_of, track_range
from regretless.policies.solving.translation import nearest

TARGET = 0.002  # of the pot: a solve that gets here stops early
# A solve is too short to trust with fewer iterations than this and more exploitability than that.
TRUSTED_ITERATIONS, TRUSTED_EXPLOITABILITY = 50, 0.05
LEAST_ITERATIONS = 20
# Left over from the first iterations, and so not played: any probability under NOISE, and one
# under DOUBTFUL for an action that is worse than the best by BLUNDER of the pot.
NOISE, DOUBTFUL, BLUNDER = 0.005, 0.1, 0.1

OPPONENT_TREMBLE = 0.01  # the chance that they take an action with a holding that should not
OPPONENT_FLOOR = 0.02  # the share of their range that is any two cards
OWN_TREMBLE = 1e-4  # gives a strategy to holdings with which we would not be here
MOST_CONFIDENCE = 0.995  # some free play must be left, for lines that the model rules out
_MOST_KEPT = 32

Step = tuple[Betting, Action]
Memory = dict[tuple[Betting, Cards], Solution | None]


class Solved(NamedTuple):
    solution: Solution
    node: int

    def strategy(self) -> Strategy:
        actions, probabilities = self.solution.strategy(self.node)
        evs, pot = self.solution.evs(self.node), self.solution.tree.states[self.node].pot
        blunders = evs < evs.max(axis=1, keepdims=True) - BLUNDER * pot
        leftovers = probabilities < np.where(blunders, DOUBTFUL, NOISE)
        probabilities[leftovers & (probabilities < probabilities.max(axis=1, keepdims=True))] = 0
        return Strategy(actions, probabilities / probabilities.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class HandSearch:
    """For the seat of `view`, at its state or any earlier one."""

    view: View
    context: Context
    blueprint: Policy
    read: Read | None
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
        key = (betting, self.view.public_at(betting).board)
        if key in self.memory:
            solution = self.memory.pop(key)
        else:
            solution = self._earlier_solution(betting) or self._solve(betting)
        self.memory[key] = solution
        if len(self.memory) > _MOST_KEPT:
            del self.memory[next(iter(self.memory))]
        return _located(solution, betting)

    def solved_with(self, action: Action) -> Solved | None:
        """The answer to our present turn, from a tree that offers `action` there."""
        betting = self.view.betting
        solved = self.solved_at(betting)
        if solved is None or action in solved.solution.tree.actions(solved.node):
            return solved
        return _located(self._solve(betting, action), betting)

    def _earlier_solution(self, betting: Betting) -> Solution | None:
        """The solve of our last turn in this round, or of its start, if that foresees this one."""
        steps = _round_so_far(betting)
        if not steps or self.read is not None:  # a model's sizes are fitted to the real line
            return None
        ours = self._our_turns(steps)
        before, action = (ours or steps)[-1]
        if not ours and action not in budget.level_for(before, self.context.think).played(before):
            return None
        earlier = self.solved_at(before)
        if earlier is None or (node := earlier.solution.tree.find(betting)) is None:
            return None
        may_raise = earlier.solution.tree.actions(node)[-1].kind == "r"
        return earlier.solution if may_raise or not betting.max_raise else None

    def _solve(self, betting: Betting, extra: Action | None = None) -> Solution | None:
        """From the start of the round, with its real actions in the tree and ours held fixed."""
        steps = _round_so_far(betting)
        if steps and steps[0][0].actor == self.view.position:
            steps = steps[1:]  # a fixed opening only changes the range that we start with
        root = steps[0][0] if steps else betting
        confidence = self.read.confidence if self.read else 0.0
        level = budget.level_for(root, self.context.think, self.view.position, confidence)
        fixed = {before: self._held(before, action) for before, action in self._our_turns(steps)}
        offered = {before: _with(level.played(before), action) for before, action in steps}
        offered |= {before: list(strategy.actions) for before, strategy in fixed.items()}
        offered[betting] = _choices(betting, level, extra)
        plan = budget.plan(root, level, self.context.think, offered)
        if plan.iterations < LEAST_ITERATIONS or not kernels_ready(self.context):
            return None
        spot = self._spot(plan, fixed)
        if self.context.cancelled:
            return None
        # Behind a fixed action, the part of the tree that we are in may count for little in it.
        solution = self.run(spot, plan.iterations, 0.0 if fixed else TARGET)
        if solution.iterations >= TRUSTED_ITERATIONS:
            return solution
        converged = solution.exploitability <= TRUSTED_EXPLOITABILITY
        return solution if converged and solution.iterations >= LEAST_ITERATIONS else None

    def run(self, spot: Spot, iterations: int, target: float) -> Solution:
        from regretless.policies.search.solver.solving import Solver

        return Solver(spot).solve(iterations, target, lambda: self.context.cancelled)

    def _spot(self, plan: budget.Plan, fixed: dict[Betting, Strategy]) -> Spot:
        start, player = self.view.public_at(plan.tree.states[0]), self._player
        ours, theirs, modelled = self._our_range(start), self._their_range(start), None
        if self.read is not None:
            confidence = min(self.read.confidence, MOST_CONFIDENCE)
            weights = track_range(self.read.model, start, self._opponent, self.context)
            modelled = Modelled(confidence * weights, habits_of(self.read, self.view, self.context))
            theirs = (1 - confidence) * theirs
        held = {
            node: fixed[state].probabilities.T
            for node, state in enumerate(plan.tree.states)
            if state in fixed
        }
        ranges = (ours, theirs) if player == 0 else (theirs, ours)
        return Spot(plan.tree, start.board, ranges, player, plan.river, held, modelled)

    def _our_turns(self, steps: list[Step]) -> list[Step]:
        return [step for step in steps if step[0].actor == self.view.position]

    def _held(self, betting: Betting, action: Action) -> Strategy:
        """How we played an earlier turn. An action that was not ours replaces the nearest."""
        spot = self.view.public_at(betting)
        if solved := self.solved_at(betting):
            strategy = solved.strategy()
        else:
            strategy = self.blueprint.strategy(spot, self.context)
        possible = spot.game.holdings.unblocked(spot.board)
        columns = dict(zip(strategy.actions, strategy.probabilities.T * possible, strict=True))
        stand_in = nearest(betting, action, strategy.actions)
        columns[action] = OWN_TREMBLE + (columns.pop(stand_in) if stand_in else 0 * possible)
        columns = {other: column for other, column in columns.items() if column.any()}
        chances = np.column_stack(list(columns.values()))
        return Strategy(tuple(columns), chances / chances.sum(axis=1, keepdims=True))

    def _our_range(self, start: View) -> Floats:
        def likelihood(spot: View, action: Action) -> Floats:
            return self._held(spot.betting, action).chance_of(action)

        return range_of(start, self.view.position, likelihood)

    def _their_range(self, start: View) -> Floats:
        """By the blueprint and by our solve of the turn, trusting neither altogether."""
        ours = self._our_turns(start.betting.steps())
        past = [turn for turn, _ in ours if turn.round < start.round]
        last = self.solved_at(past[-1]) if past else None

        def likelihood(spot: View, action: Action) -> Floats:
            chances = likelihood_of(self.blueprint, spot, action, self.context)
            if last and (node := last.solution.tree.find(spot.betting.after(action))):
                chances = (chances + last.solution.probabilities[node]) / 2
            return chances + OPPONENT_TREMBLE

        weights = range_of(start, self._opponent, likelihood)
        return (1 - OPPONENT_FLOOR) * weights + OPPONENT_FLOOR * any_cards(start)


def _located(solution: Solution | None, betting: Betting) -> Solved | None:
    node = None if solution is None else solution.tree.find(betting)
    return None if solution is None or node is None else Solved(solution, node)


def _round_so_far(betting: Betting) -> list[Step]:
    """Since it began, or since the last two were left."""
    steps = [step for step in betting.steps() if step[0].round == betting.round]
    return [step for step in steps if len(step[0].unfolded) == 2]


def _with(actions: Sequence[Action], action: Action) -> list[Action]:
    return sorted({*actions, action}, key=lambda it: (it.kind != "f", it.to))


def _choices(betting: Betting, level: budget.Level, extra: Action | None) -> list[Action]:
    """Our options now. However many raises there have been, one more is on offer if legal."""
    menu = level.answering if betting.to_call and level.answering else level.played
    actions = list(menu(betting))
    if betting.max_raise and actions[-1].kind != "r":
        actions = _with(_with(actions, betting.pot_raise(1)), raise_to(betting.max_raise))
    return _with(actions, extra) if extra else actions
