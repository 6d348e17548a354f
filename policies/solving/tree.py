"""A two-player betting tree as flat arrays, which kernels can walk without recursion."""

import random
from collections import deque
from typing import NamedTuple

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import paid_in
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.policies.solving.menu import BetMenu

FOLDED, CALLED, RAISED = range(3)
MAX_NODES = 5_000_000
_PROBES, _WORTH_PROBING = 400, 5_000


class Tree(NamedTuple):
    """Nodes are numbered breadth first, so siblings are adjacent and follow their parent."""

    first_child: Ints
    children: Ints  # how many: 0 at the end of a hand
    actor: Ints  # -1 at the end of a hand
    round: Ints  # at the end of a hand, the round of its last action
    kind: Ints  # of the action that led here
    raises: Ints  # so far in the round
    put: Ints  # [node, position]
    stake: Floats  # what position 0 wins after a fold, or by winning the showdown


_DTYPES = (np.int32, np.int32, np.int8, np.int8, np.int8, np.uint8, np.int64, np.float32)


def _stake(betting: Betting) -> float:
    first, second = paid_in(betting)
    if betting.unfolded == (0, 1):
        return min(first, second)
    return second if betting.unfolded == (0,) else -first


def _require_two_players(root: Betting) -> None:
    if root.game.players != 2:
        raise BadInput(f"this needs a two-player game, not {root.game.describe()}")


def estimate_nodes(root: Betting, menu: BetMenu) -> float:
    """Knuth's estimate, from random lines of play: quick, however large the tree is."""
    _require_two_players(root)
    rng, total = random.Random(0), 0.0
    for _ in range(_PROBES):
        state, alike = root, 1.0
        while not state.finished:
            actions = menu.actions(state)
            total += alike * len(actions)
            going_on = [it for it in map(state.after, actions) if not it.finished]
            if not going_on:
                break
            state, alike = rng.choice(going_on), alike * len(going_on)
    return 1 + total / _PROBES


def build_tree(root: Betting, menu: BetMenu) -> Tree:
    _require_two_players(root)
    rows, waiting, numbered = [], deque([root]), 1
    while waiting:
        state = waiting.popleft()
        actions = [] if state.finished else menu.actions(state)
        street = state.previous.round if state.finished and state.previous else state.round
        kind, stake = "fcr".index(state.last.kind), _stake(state)
        rows.append(
            (numbered, len(actions), state.actor, street, kind, state.raises, state.put, stake)
        )
        waiting.extend(map(state.after, actions))
        numbered += len(actions)
        far_too_many = len(rows) == _WORTH_PROBING and estimate_nodes(root, menu) > 2 * MAX_NODES
        if far_too_many or numbered > MAX_NODES:
            raise BadInput(f"the betting tree has over {MAX_NODES:,} nodes: offer fewer sizes")
    return Tree(*map(np.array, zip(*rows, strict=True), _DTYPES))


def check_tree(tree: Tree, rounds: int) -> None:
    """Kernels index a tree unchecked, and artefacts are shared."""
    nodes = len(tree.actor)
    shapes = [(nodes, 2) if array is tree.put else (nodes,) for array in tree]
    if not (
        [array.shape for array in tree] == shapes
        and all(array.dtype == dtype for array, dtype in zip(tree, _DTYPES, strict=True))
        and tree.children.min() >= 0
        and tree.children.sum() == nodes - 1
        and np.array_equal(tree.first_child, 1 + np.cumsum(tree.children) - tree.children)
        and (tree.first_child > np.arange(nodes)).all()
        and np.array_equal(tree.actor < 0, tree.children == 0)
        and tree.actor.max() <= 1
        and 0 <= tree.round.min() <= tree.round.max() < rounds
    ):
        raise ValueError("its betting tree is malformed")


def table_offsets(tree: Tree, counts: tuple[int, ...]) -> Ints:
    """Where each node's [bucket, action] table starts in one flat array, and where they end."""
    sizes = tree.children * np.array(counts, dtype=np.int64)[tree.round]
    return np.concatenate([[0], np.cumsum(sizes)])
