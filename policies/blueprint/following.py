"""Finds the node of a blueprint's tree that stands for a real hand.

Each off-tree bet is mapped at random to a neighbouring size, a tiny one possibly to a check. When
that leaves the tree out of chips or far from the real pot, the hand moves to the most similar node.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import CALL, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.seeds import uniform
from regretless.games.view import View
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.solving.translation import map_size, pot_fraction
from regretless.policies.solving.tree import CALLED, FOLDED, RAISED, Tree

JUST_CALL = -1  # no node: the bet that we face was too small to count
_LOST = -2
_MOST_DRIFT = 2.0  # between the pot's share of the stacks here and in the tree
_COMMITTED = 0.1  # below this share of the stacks in the pot, drift does not matter
_FAR_TOO_LARGE = 1.25  # a bet is not stretched from below to a smallest size larger than this
_MOST_KEPT = 5_000  # nodes, forks and meanings: a few megabytes, so a long match stays flat


class Node(NamedTuple):
    """One node's facts as Python values, which are quicker to read than array cells."""

    actor: int
    round: int
    first_child: int
    kinds: list[int]
    sizes: list[float]  # by child: the pot fraction of a raise, otherwise 0
    commitment: float


@dataclass(slots=True)
class _Line:
    """Where some real actions lead. Lines are remembered, as a trie."""

    number: int
    ignored: bool = False  # the last bet was taken for a check
    node: int | None = None  # `number`, anchored
    forks: dict[Action, "_Fork"] = field(default_factory=dict)


class _Fork(NamedTuple):
    """Where one more action leads: for an off-tree bet, to either of two lines."""

    line: _Line
    chance: float = 1.0
    otherwise: _Line | None = None


class TreeFollower:
    def __init__(self, game: Game, tree: Tree, rarity: Ints) -> None:
        self.game, self.tree, self._rarity = game, tree, rarity
        self._stack = min(game.all_in)
        self._antes = Betting(game).pot - int(tree.put[0].sum())
        self._nodes: dict[int, Node] = {}
        self._meanings: dict[object, list[Action]] = {}
        self._start_of = lru_cache(maxsize=4)(lambda real_game: _Line(0))
        self._forks_kept = 0

    def node(self, number: int) -> Node:
        if (known := self._nodes.get(number)) is None:
            if len(self._nodes) >= _MOST_KEPT:
                self._nodes.clear()
            tree = self.tree
            first, top = tree.first_child.item(number), max(tree.put[number].tolist())
            children = slice(first, first + tree.children.item(number))
            tops = [min(max(put), self._stack) for put in tree.put[children].tolist()]
            known = self._nodes[number] = Node(
                tree.actor.item(number),
                tree.round.item(number),
                first,
                tree.kind[children].tolist(),
                [max(total - top, 0) / (2 * top + self._antes) for total in tops],
                top / self._stack,
            )
        return known

    def locate(self, view: View, seed: int) -> int:
        """The node for the player to act, or JUST_CALL. The same seed maps a hand the same way."""
        line = self._follow(view.betting, seed, view.hand)
        if line.ignored:
            return JUST_CALL
        if line.node is None:
            line.node = self._anchored(line.number, view.betting)
        return line.node

    def step(self, view: View, action: Action, seed: int) -> tuple[int, int] | None:
        """The node where `action` is taken and its place among the actions there, if any."""
        parent = self.locate(view, seed)
        child = self._follow(view.betting.after(action), seed, view.hand).number
        if parent == JUST_CALL or child == _LOST:
            return None
        return parent, child - self.node(parent).first_child

    def _follow(self, betting: Betting, seed: int, hand: int) -> _Line:
        if self._forks_kept > _MOST_KEPT:
            self._start_of.cache_clear()
            self._forks_kept = 0
        line = self._start_of(betting.game)
        for index, (before, action) in enumerate(betting.steps()):
            if (fork := line.forks.get(action)) is None:
                fork = line.forks[action] = self._fork(line, before, action)
                self._forks_kept += 1
            line, chance, otherwise = fork
            if otherwise is not None and uniform(seed, hand, index) >= chance:
                line = otherwise
        return line

    def _fork(self, line: _Line, before: Betting, action: Action) -> _Fork:
        if line.ignored and action.kind == "c":
            return _Fork(_Line(line.number))
        parent = self._anchored(_LOST if line.ignored else line.number, before)
        if parent == JUST_CALL:
            return _Fork(_Line(_LOST))
        child, chance = self._child_on_tree(parent, before, action), 1.0
        if child is None:
            child, chance = self._mapped_child(parent, before, action)

        def line_to(number: int) -> _Line:
            return _Line(number, action.kind == "r" and self._ends_round(number, before.round))

        return _Fork(line_to(child), chance, line_to(child + 1) if chance < 1 else None)

    def real_actions(self, number: int, betting: Betting) -> list[Action]:
        """What each of a node's actions means at the real table. Some may coincide."""
        game = betting.game
        chips = (betting.actor, betting.put, betting.top, game.stacks, game.all_in)
        key = (number, chips, betting.min_raise, betting.max_raise)
        if (known := self._meanings.get(key)) is None:
            if len(self._meanings) >= _MOST_KEPT:
                self._meanings.clear()
            known = self._meanings[key] = self._work_out_actions(number, betting)
        return known.copy()

    def _work_out_actions(self, number: int, betting: Betting) -> list[Action]:
        node = self.node(number)
        actions = [
            betting.check_or_fold() if kind == FOLDED else betting.pot_raise(size) if size else CALL
            for kind, size in zip(node.kinds, node.sizes, strict=True)
        ]
        # The tree's last raise is all-in. So is ours, unless the real stacks are far deeper.
        if node.kinds[-1] == RAISED and betting.max_raise:
            shove = raise_to(betting.max_raise)
            if betting.game.limit or pot_fraction(betting, shove) <= _MOST_DRIFT * node.sizes[-1]:
                actions[-1] = shove
        return actions

    def _ends_round(self, number: int, street: int) -> bool:
        return number != _LOST and (self.node(number).actor < 0 or self.node(number).round > street)

    def _child_on_tree(self, parent: int, before: Betting, action: Action) -> int | None:
        """None for a raise whose size the tree does not have."""
        node = self.node(parent)
        if action.kind != "r":
            kind = CALLED if action.kind == "c" else FOLDED
            return node.first_child + node.kinds.index(kind) if kind in node.kinds else _LOST
        if node.kinds[-1] != RAISED:
            return _LOST
        smallest = node.kinds.index(RAISED)
        if before.game.limit:
            return node.first_child + smallest
        size = pot_fraction(before, action)
        if size in node.sizes[smallest:]:
            return node.first_child + node.sizes.index(size, smallest)
        all_in = action.to >= min(before.game.all_in)
        if not all_in and action in (meant := self.real_actions(parent, before)):
            return node.first_child + meant.index(action)  # on the tree but for rounding
        return None

    def _mapped_child(self, parent: int, before: Betting, action: Action) -> tuple[int, float]:
        node, size = self.node(parent), pot_fraction(before, action)
        smallest = node.kinds.index(RAISED)
        if 2 * size < node.sizes[smallest] > _FAR_TOO_LARGE:
            return _LOST, 1.0
        lowest = node.kinds.index(CALLED) if CALLED in node.kinds else smallest
        place, chance = map_size(size, node.sizes[lowest:])
        return node.first_child + lowest + place, chance

    def _tree_position(self, betting: Betting) -> int:
        """Games may number the same two roles the other way round."""
        return betting.actor ^ betting.game.first_player[0] ^ self.game.first_player[0]

    def _anchored(self, number: int, betting: Betting) -> int:
        """`number`, if that node still resembles the real spot; otherwise the one that does."""
        if number != _LOST:
            node = self.node(number)
            if node.round == betting.round and node.actor == self._tree_position(betting):
                if betting.raises or not betting.round or betting.game.limit:
                    return number
                low, high = sorted((node.commitment, betting.top / min(betting.game.all_in)))
                if high < _COMMITTED or high <= _MOST_DRIFT * low:
                    return number
        return self._most_similar(betting)

    @cached_property
    def _shapes(self) -> tuple[Floats, Floats]:
        """By node: the logarithm of the commitment, and the share of the pot that a call pays."""
        top, least = self.tree.put.max(axis=1), self.tree.put.min(axis=1)
        return np.log(np.maximum(top, 1) / self._stack), (top - least) / (2 * top + self._antes)

    def _most_similar(self, betting: Betting) -> int:
        tree, (commitments, odds) = self.tree, self._shapes
        nodes = np.flatnonzero(
            (tree.actor == self._tree_position(betting))
            & (tree.round == betting.round)
            & ((odds > 0) == (betting.to_call > 0))
        )
        if not nodes.size:
            return JUST_CALL
        commitment = min(max(betting.top, 1) / max(min(betting.game.all_in), 1), 1)
        distance = (
            np.abs(commitments[nodes] - math.log(commitment))
            + 10 * np.abs(odds[nodes] - betting.to_call / (betting.pot + betting.to_call))
            + 0.2 * np.abs(tree.raises[nodes].astype(int) - betting.raises)
            + 0.03 * self._rarity[nodes]  # prefer a well-trained node
        )
        return int(nodes[distance.argmin()])


class Follower(TreeFollower):
    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint.game, blueprint.tree, blueprint.rarity)
        self.blueprint = blueprint
