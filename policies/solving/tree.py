"""The betting tree of any number of seats, as flat arrays that kernels walk without recursion."""

import random
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.errors import BadInput

FOLDED, CALLED, RAISED = range(3)
LEAF = -1
MAX_NODES = 5_000_000
_PROBES = 400

Menu = Callable[[Betting], Sequence[Action]]


class Tree(NamedTuple):
    """Nodes are numbered breadth first, so siblings are adjacent and follow their parent."""

    first_child: Ints
    children: Ints  # how many: 0 at a leaf
    actor: Ints  # or LEAF
    round: Ints  # at a leaf, the round of its last action
    kind: Ints  # of the action that led here
    raises: Ints  # so far in the round
    put: Ints  # [node, position]

    def parents(self) -> Ints:
        """By node. The root is its own."""
        return np.insert(np.repeat(np.arange(len(self.actor), dtype=np.int32), self.children), 0, 0)

    def depths(self) -> list[slice]:
        """The nodes at each depth below the root, for work that passes down from parents."""
        spans = [slice(0, 1)]
        while (start := spans[-1].stop) < len(self.actor):
            spans.append(slice(start, int(self.first_child[start - 1] + self.children[start - 1])))
        return spans[1:]

    def unfolded(self) -> Ints:
        """By node, the positions still in the hand, as bits."""
        parents = self.parents()
        bits = np.full(len(parents), (1 << self.put.shape[1]) - 1, dtype=np.uint16)
        leaving = (self.kind == FOLDED) * (1 << self.actor[parents].astype(np.uint16))
        for nodes in self.depths():
            bits[nodes] = bits[parents[nodes]] - leaving[nodes]
        return bits

    def path(self, node: int) -> list[tuple[int, int]]:
        """Each parent and child on the way from the root."""
        steps = []
        while node:
            parent = int(self.first_child.searchsorted(np.int32(node), "right")) - 1
            steps.append((parent, node))
            node = parent
        return steps[::-1]

    def betting(self, game: Game, node: int) -> Betting:
        """The state that a node stands for."""
        actions = [
            (FOLD, CALL, raise_to(self.put.item(child, self.actor[parent])))[self.kind[child]]
            for parent, child in self.path(node)
        ]
        return Betting.of(game, actions)

    def stakes(self, game: Game) -> Floats:
        """Heads-up, by node: what position 0 wins after a fold, or by winning the showdown."""
        paid, unfolded = self.put + np.subtract(game.stacks, game.all_in), self.unfolded()
        won = np.select([unfolded == 1, unfolded == 2], [paid[:, 1], -paid[:, 0]], paid.min(axis=1))
        return won.astype(np.float32)

    def to_arrays(self) -> dict[str, Array]:
        small = self.put.max() < 2**24  # the chips are half of a large tree's memory
        tree = self._replace(put=self.put.astype(np.int32)) if small else self
        return {f"tree.{name}": array for name, array in tree._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array], game: Game) -> "Tree":
        """Checked, since kernels index a tree unchecked and artefacts are shared."""
        tree = cls(*(arrays[f"tree.{name}"] for name in cls._fields))
        nodes = len(tree.actor)
        shapes = [(nodes, game.players) if array is tree.put else (nodes,) for array in tree]
        if not (
            [array.shape for array in tree] == shapes
            and all(it.dtype == dtype for it, dtype in zip(tree, _DTYPES[:-1], strict=False))
            and tree.put.dtype in (np.dtype(np.int32), np.dtype(np.int64))
            and tree.children.min() >= 0
            and tree.children.sum() == nodes - 1
            and np.array_equal(tree.first_child, 1 + np.cumsum(tree.children) - tree.children)
            and (tree.first_child > np.arange(nodes)).all()
            and np.array_equal(tree.actor < 0, tree.children == 0)
            and tree.actor.max() < game.players
            and 0 <= tree.round.min() <= tree.round.max() < game.rounds
        ):
            raise ValueError("its betting tree is malformed")
        return tree


_DTYPES = (np.int32, np.int32, np.int8, np.int8, np.int8, np.uint8, np.int64)


def build_tree(root: Betting, menu: Menu) -> Tree:
    """To the end of the hand. The menu must look at the state alone, and not at how it arose.

    Many lines lead to the same state, which the rules and the menu are asked about only once.
    """
    _require_room(estimate_nodes(root, menu) / 2)  # the estimate may be too high
    return _grow([root], menu, Betting.situation)[0]


def estimate_nodes(root: Betting, menu: Menu) -> float:
    """Knuth's estimate, from random lines of play: quick, however large the tree is."""
    rng, total = random.Random(0), 0.0
    for _ in range(_PROBES):
        state, alike = root, 1.0
        while not state.finished:
            actions = menu(state)
            total += alike * len(actions)
            going_on = [it for it in map(state.after, actions) if not it.finished]
            if not going_on:
                break
            state, alike = rng.choice(going_on), alike * len(going_on)
    return 1 + total / _PROBES


def _require_room(nodes: float) -> None:
    if nodes > MAX_NODES:
        raise BadInput(f"the betting tree has over {MAX_NODES:,} nodes: offer fewer sizes")


def _grow(
    roots: Sequence[Betting], menu: Menu, identity: Callable[[Betting], Hashable]
) -> tuple[Tree, list[Betting]]:
    """The tree, a depth at a time, and its distinct states in the order that they were met."""
    states, numbers = list(roots), dict[Hashable, int]()
    edges: dict[int, list[int]] = {}  # by state: 3 * the next state + the kind of action

    def edges_from(number: int) -> list[int]:
        if number not in edges:
            state, edges[number] = states[number], []
            for action in () if state.finished else menu(state):
                child = state.after(action)
                if (reached := numbers.setdefault(identity(child), len(states))) == len(states):
                    states.append(child)
                edges[number].append(3 * reached + "fcr".index(action.kind))
        return edges[number]

    depths, widths, nodes = [3 * np.arange(len(roots)) + CALLED], [], len(roots)
    while len(depths[-1]):
        distinct, places = np.unique(depths[-1] // 3, return_inverse=True)
        rows = [edges_from(number) for number in distinct.tolist()]
        lengths = np.array([len(row) for row in rows])
        widths.append(width := lengths[places])
        _require_room(nodes := nodes + int(width.sum()))
        shifts = np.repeat(lengths.cumsum()[places] - width.cumsum(), width)
        flat = np.array([edge for row in rows for edge in row], dtype=np.intp)
        depths.append(flat[shifts + np.arange(len(shifts))])

    (at, kind), children = np.divmod(np.concatenate(depths), 3), np.concatenate(widths)
    facts = np.array([(state.actor, state.round, state.raises) for state in states])
    actor, street, raises = (column[at] for column in facts.T)
    parents_street = np.r_[street[: len(roots)], np.repeat(street, children)]
    columns = (
        len(roots) + children.cumsum() - children,
        children,
        np.where(children > 0, actor, LEAF),
        np.where(children > 0, street, parents_street),
        kind,
        raises,
        np.array([state.put for state in states])[at],
    )
    return Tree(*map(np.asarray, columns, _DTYPES)), states


class Shape(NamedTuple):
    """What a whole-range walk needs of a `RoundTree`."""

    actor: Ints  # [node], or LEAF
    first: Ints  # [node + 1]: the children of n are first[n] up to first[n + 1]
    # [player, node]: the row that holds the player's reach there. Row n is the reach of whoever
    # acted into node n. Root r has rows r for player 0 and len(nodes) + r for player 1.
    reach_row: Ints


class RoundTree:
    """Betting from each of `roots` until the round ends, with the state at every node.

    Two positions are left in the hand, at any table. They are players 0 and 1, in their order.
    """

    def __init__(self, roots: Sequence[Betting], menu: Menu) -> None:
        starts = set(map(id, roots))

        def this_round(state: Betting) -> Sequence[Action]:
            before = state if id(state) in starts else state.previous
            return menu(state) if before and before.round == state.round else ()

        self.roots = len(roots)
        tree, self.states = _grow(roots, this_round, id)
        low, high = roots[0].unfolded
        actor = np.where(tree.actor == LEAF, LEAF, tree.actor == high).astype(np.int64)
        first = np.r_[tree.first_child, len(self)]
        self.shape = Shape(actor, first.astype(np.int64), self._reach_rows(actor, first))
        folded = np.array([len(state.unfolded) == 1 for state in self.states], dtype=bool)
        self.folds = np.flatnonzero(folded)
        self.ends = np.flatnonzero((actor == LEAF) & ~folded)  # a showdown, or the next round
        # What the winner takes from the loser. Dead money counts half each: it is zero-sum.
        dead = roots[0].pot - roots[0].put[low] - roots[0].put[high]
        self.stakes: Floats = (tree.put[:, [low, high]].min(axis=1) + dead / 2).astype(np.float32)
        won = [1 if self.states[node].unfolded == (low,) else -1 for node in self.folds]
        winnings = self.stakes[self.folds] * np.array(won, dtype=np.float32)
        self.fold_payoffs = (winnings, -winnings)  # by player

    def _reach_rows(self, actors: Ints, first: Ints) -> Ints:
        rows = np.zeros((2, len(actors)), dtype=np.int64)
        rows[:, : self.roots] = np.arange(self.roots) + np.array([[0], [len(actors)]])
        for node, actor in enumerate(actors.tolist()):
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
