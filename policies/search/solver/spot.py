"""What the solver is asked, and what it answers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Strategy
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.policies.solving.ranges import reach_met
from regretless.policies.solving.tree import RoundTree

# Given a state, a board and the tree's actions there: [action, holding] -> probability. Facing a
# bet they may sum to under 1: the rest calls only where that is worse for us than a fold.
Habits = Callable[[Betting, Cards, Sequence[Action]], Floats]


class Modelled(NamedTuple):
    """The part of the opponent's range that follows a model instead of playing freely."""

    weights: Floats  # by holding, on the same scale as the free part
    habits: Habits


@dataclass(frozen=True)
class Spot:
    """A heads-up subgame that starts in the last round or the one before."""

    tree: RoundTree
    board: Cards
    ranges: tuple[Floats, Floats]  # by position, then holding; 0 where the board blocks it
    player: int = 0  # for whom it is solved
    next_round: RoundTree | None = None  # unless this is the last: a root for each of `tree.ends`
    fixed: Mapping[int, Floats] = field(default_factory=dict)  # by node: [action, holding]
    modelled: Modelled | None = None


@dataclass(frozen=True)
class Solution:
    """The first round of a solved spot. Arrays are [node, holding]."""

    tree: RoundTree
    probabilities: Floats  # of the action that leads to the node
    values: Floats  # for the spot's player: chips times the reach of the opposing holdings
    opposing: Floats  # the opponent's reach
    exploitability: float  # as a share of the pot at the root
    iterations: int
    nodes: int

    def strategy(self, node: int) -> Strategy:
        chances = self.probabilities[self.tree.children(node)].T.astype(float)
        return Strategy(self.tree.actions(node), chances / chances.sum(axis=1, keepdims=True))

    def evs(self, node: int) -> Floats:
        """[holding, action]: chips above folding, if the holding plays on as well as it can.

        NaN for a holding that the opponent's range never meets here.
        """
        values = self.values[self.tree.children(node)]
        return evs_above_folding(self.tree, node, values, self.opposing[node])


def evs_above_folding(tree: RoundTree, node: int, values: Floats, opposing: Floats) -> Floats:
    """[holding, action], from the `values` of the node's children and the opponent's reach."""
    met = reach_met(tree.states[node].game.holdings, opposing)
    met[met <= 1e-6 * opposing.sum()] = np.nan
    evs = values.T / met[:, None] + tree.stakes[node]
    evs[:, [action.kind == "f" for action in tree.actions(node)]] *= 0
    return np.asarray(evs + 0.0)  # no negative zero
