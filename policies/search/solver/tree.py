"""The betting of one round, as flat arrays."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints

LEAF = -1

Menu = Callable[[Betting], Sequence[Action]]


class Shape(NamedTuple):
    """What the kernels need. Parents come before their children, and siblings are adjacent."""

    actor: Ints  # [node], or LEAF
    first: Ints  # [node + 1]: the children of n are first[n] up to first[n + 1]
    # [player, node]: the row that holds the player's reach there. Row n is the reach of whoever
    # acted into node n. Root r has rows r for player 0 and len(nodes) + r for player 1.
    reach_row: Ints


class RoundTree:
    """Heads-up betting from each of `roots` until the round ends."""

    def __init__(self, roots: Sequence[Betting], menu: Menu) -> None:
        self.roots = len(roots)
        self.states = states = list(roots)
        actors, first = [], [self.roots]
        for node, state in enumerate(states):  # breadth first: the list grows as it is read
            before = state if node < self.roots else state.previous
            if state.finished or before is None or before.round < state.round:
                actors.append(LEAF)
            else:
                actors.append(state.actor)
                states.extend(map(state.after, menu(state)))
            first.append(len(states))
        actor = np.array(actors, dtype=np.int64)
        self.shape = Shape(actor, np.array(first, dtype=np.int64), self._reach_rows(actors, first))

        folded = np.array([len(state.unfolded) == 1 for state in states], dtype=bool)
        self.folds = np.flatnonzero(folded)
        self.ends = np.flatnonzero((actor == LEAF) & ~folded)  # a showdown, or the next round
        self.stakes: Floats = np.array([stake(state) for state in states], dtype=np.float32)
        won = [1 if states[node].unfolded == (0,) else -1 for node in self.folds]
        winnings = self.stakes[self.folds] * np.array(won, dtype=np.float32)
        self.fold_payoffs = (winnings, -winnings)  # by player

    def _reach_rows(self, actors: list[int], first: list[int]) -> Ints:
        rows = np.zeros((2, len(actors)), dtype=np.int64)
        rows[:, : self.roots] = np.arange(self.roots) + np.array([[0], [len(actors)]])
        for node, actor in enumerate(actors):
            if actor != LEAF:
                children = slice(first[node], first[node + 1])
                rows[actor, children] = range(first[node], first[node + 1])
                rows[1 - actor, children] = rows[1 - actor, node]
        return rows

    def __len__(self) -> int:
        return len(self.states)

    def children(self, node: int) -> slice:
        return slice(int(self.shape.first[node]), int(self.shape.first[node + 1]))

    def actions(self, node: int) -> tuple[Action, ...]:
        return tuple(child.last for child in self.states[self.children(node)])

    def find(self, betting: Betting) -> int | None:
        """The node of a state of the same hand, under the first root."""
        node, (line, start) = 0, (betting.actions(), self.states[0].actions())
        if line[: len(start)] != start:
            return None
        for action in line[len(start) :]:
            if action not in (actions := self.actions(node)):
                return None
            node = self.children(node).start + actions.index(action)
        return node


def stake(betting: Betting) -> float:
    """What the winner takes from the loser. Antes count half each, which makes it zero-sum."""
    return min(betting.put) + (betting.pot - sum(betting.put)) / 2
