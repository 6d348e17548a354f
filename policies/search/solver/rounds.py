"""One round of betting while it is being solved. Subclasses say what its leaves are worth."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.search.solver import walk_kernels
from regretless.policies.search.solver.spot import Habits
from regretless.policies.solving.regret import Rule
from regretless.policies.solving.tree import LEAF, RoundTree


class Walk(NamedTuple):
    """One pass up the tree for one player: an ICFR update, or with no rule a best response."""

    player: int
    rule: Rule | None = None
    scale: float = 1.0  # of this iteration's regrets


class Round(ABC):
    """Strategies, regrets and values, each [node, hand]. What a hand is, the subclass decides."""

    def __init__(self, tree: RoundTree, hands: int) -> None:
        self.tree = tree
        size = (len(tree), hands)
        self.values = np.zeros(size, dtype=np.float32)
        self.regrets = walk_kernels.Regrets(*np.zeros((3, *size), dtype=np.float32))
        self.strategy = np.ones(size, dtype=np.float32)
        siblings = np.diff(tree.shape.first)
        self.strategy[tree.roots :] /= np.repeat(siblings, siblings)[:, None]
        self.reach, self.average = np.zeros((2, len(tree) + tree.roots, hands), dtype=np.float32)
        self.free = np.ones(len(tree), dtype=bool)  # False where the strategy is held fixed
        self.modelled: dict[int, Floats] = {}  # by player: the reach that follows a model
        self._scratch = np.zeros(hands, dtype=np.float32)

    @abstractmethod
    def value_leaves(self, walk: Walk) -> float:
        """Fill in `values` at the leaves. Returns what a best response gains in later rounds."""

    @abstractmethod
    def modelled_strategy(
        self, habits: Habits, state: Betting, actions: Sequence[Action]
    ) -> Floats:
        """[action, hand]: a model's play in terms of this round's hands."""

    def spread(self, player: int, ranges: Floats, step: float) -> None:
        """Pass the player's ranges, [root, hand], down the tree and into the average strategy."""
        start = player * len(self.tree)
        roots = slice(start, start + self.tree.roots)
        self.reach[roots] = ranges
        self.average[roots] += np.float32(step) * (self.reach[roots] - self.average[roots])
        walk_kernels.spread(self.tree.shape, player, self.strategy, self.reach, self.average, step)

    def walk(self, walk: Walk) -> float:
        """Fill in `values` everywhere. Returns what a best response gains, or 0 in an update."""
        gain = self.value_leaves(walk)
        common = (self.tree.shape, walk.player, self.free, self.strategy, self.values)
        if walk.rule is None:
            return gain + walk_kernels.respond(*common, self.average)
        walk_kernels.learn(*common, walk.rule, self.regrets, walk.scale, self._scratch)
        return 0.0

    def follow(self, player: int, habits: Habits, ranges: Floats) -> None:
        """Besides the player's free range, have these ranges, [root, hand], follow a model."""
        tree = self.tree
        self.modelled[player] = reach = np.zeros_like(self.values)
        reach[: tree.roots] = ranges
        for node, actor in enumerate(tree.shape.actor):
            if actor != LEAF and reach[node].any():
                children = tree.children(node)
                reach[children] = reach[node]
                if actor == player:
                    state, actions = tree.states[node], tree.actions(node)
                    reach[children] *= self.modelled_strategy(habits, state, actions)
                    if state.to_call:
                        fold, call = (children.start + actions.index(it) for it in (FOLD, CALL))
                        rest = reach[node] - reach[children].sum(axis=0)
                        self.answer_at_worst(player, fold, call, rest)

    def answer_at_worst(self, player: int, fold: int, call: int, ranges: Floats) -> None:
        """Have these ranges call a bet when they win the showdown, and fold when they lose it.

        The bettor's result is then a linear function of the showdown's, so it takes no new kind of
        leaf, only a negative weight. That holds only where no betting follows the call.
        """
        folded, called = self.tree.stakes[[fold, call]]
        self.modelled[player][call] += (folded + called) / (2 * called) * ranges
        self.modelled[player][fold] += (folded - called) / (2 * folded) * ranges

    def reach_at(self, player: int, nodes: Ints) -> Floats:
        """[node, hand] under the player's current strategy."""
        return np.asarray(self.reach[self.tree.shape.reach_row[player, nodes]])

    def facing(self, walk: Walk, nodes: Ints) -> Floats:
        """[node, hand]: the opponent's reach. A best response faces their average strategy."""
        opponent = 1 - walk.player
        rows = self.average if walk.rule is None else self.reach
        reach: Floats = rows[self.tree.shape.reach_row[opponent, nodes]]
        if opponent in self.modelled:
            reach += self.modelled[opponent][nodes]
        return reach
