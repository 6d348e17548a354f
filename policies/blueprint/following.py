"""Finds the node of a blueprint's tree that stands for a real hand.

Each off-tree bet is mapped at random to a neighbouring size. When the tree has no such line, or is
out of chips or far from the real pot, the hand moves to the most similar node.
"""

from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import CALL, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.arrays import Ints
from regretless.games.support.seeds import uniform
from regretless.games.view import View
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.similarity import SimilarNodes
from regretless.policies.solving.menu import MOST_ON_A_FLOP
from regretless.policies.solving.translation import effective_stack, map_size, pot_fraction
from regretless.policies.solving.tree import CALLED, FOLDED, RAISED, Tree

JUST_CALL = -1  # no node: the bet that we face was too small to count
_LOST = -2
_MOST_DRIFT = 2.0  # between the pot's share of the stacks here and in the tree
_COMMITTED = 0.1  # below this share of the stacks in the pot, drift does not matter
_FAR_TOO_LARGE = 1.25  # a bet is not stretched from below to a smallest size larger than this
_LEAST_VISITS = 4_000  # some tens for each bucket
_COMMON = 0.001  # a node that this share of deals reach is as good as any in a short run
_MOST_KEPT = 2_000  # nodes, forks and meanings: a megabyte each, so a long match is soon flat


class Node(NamedTuple):
    """One node's facts as Python values, which are quicker to read than array cells."""

    actor: int
    round: int
    first_child: int
    kinds: list[int]
    sizes: list[float]  # by child: the pot fraction of a raise, otherwise 0
    commitment: float
    pot: int
    to_call: int
    unfolded: int  # as bits
    shoves: bool  # whether the last action is all-in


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
        self._unfolded, self._usable = tree.unfolded(), np.ones(len(tree.actor), dtype=bool)
        self._bets_pass_for_checks = game.players == 2
        self._nodes: dict[int, Node] = {}
        self._meanings: dict[object, list[Action]] = {}
        self._start_of = lru_cache(maxsize=4)(lambda real_game: _Line(0))
        self._forks_kept = 0

    def node(self, number: int) -> Node:
        if (known := self._nodes.get(number)) is None:
            if len(self._nodes) >= _MOST_KEPT:
                self._nodes.clear()
            tree, put = self.tree, self.tree.put[number].tolist()
            first, actor, top = tree.first_child.item(number), tree.actor.item(number), max(put)
            pot, to_call = sum(put) + self._antes, top - put[actor]
            children = slice(first, first + tree.children.item(number))
            tops = [min(max(puts), self._stack) for puts in tree.put[children].tolist()]
            known = self._nodes[number] = Node(
                actor,
                tree.round.item(number),
                first,
                tree.kind[children].tolist(),
                [max(total - top, 0) / (pot + to_call) for total in tops],
                top / self._stack,
                pot,
                to_call,
                self._unfolded.item(number),
                bool(tops) and tops[-1] == self._stack > top,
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
            ends = number != _LOST and self.tree.kind[number] == CALLED and action.kind == "r"
            return _Line(number, ends and self._ends_round(number, before.round))

        return _Fork(line_to(child), chance, line_to(child + 1) if chance < 1 else None)

    def real_actions(self, number: int, betting: Betting) -> list[Action]:
        """What each of a node's actions means at the real table. Some may coincide."""
        game = betting.game
        chips = (
            betting.actor,
            betting.put,
            betting.top,
            betting.unfolded,
            game.stacks,
            game.all_in,
        )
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
        # The tree's all-in is ours too, unless the real stacks are far deeper.
        if node.shoves and betting.max_raise:
            shove = raise_to(betting.max_raise)
            if pot_fraction(betting, shove) <= _MOST_DRIFT * node.sizes[-1]:
                actions[-1] = shove
        return actions

    def _ends_round(self, number: int, street: int) -> bool:
        return self.node(number).actor < 0 or self.node(number).round > street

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
        all_in = action.to >= effective_stack(before)
        if not all_in and action in (meant := self.real_actions(parent, before)):
            return node.first_child + meant.index(action)  # on the tree but for rounding
        return None

    def _mapped_child(self, parent: int, before: Betting, action: Action) -> tuple[int, float]:
        node, size = self.node(parent), pot_fraction(before, action)
        smallest = node.kinds.index(RAISED)
        if 2 * size < node.sizes[smallest] > _FAR_TOO_LARGE:
            return _LOST, 1.0
        passes = self._bets_pass_for_checks and CALLED in node.kinds
        lowest = node.kinds.index(CALLED) if passes else smallest
        place, chance = map_size(size, node.sizes[lowest:])
        return node.first_child + lowest + place, chance

    def _seats(self, game: Game) -> list[int]:
        """By real position, the tree's: counted back from the last to act before the flop."""
        size, opener = self.game.players, self.game.first_player[0]
        later = [(game.first_player[0] - 1 - at) % game.players for at in range(game.players)]
        return [(opener - 1 - min(count, size - 1)) % size for count in later]

    def _anchored(self, number: int, betting: Betting) -> int:
        """`number`, if that node still resembles the real spot; otherwise the one that does."""
        if number != _LOST and self._usable[number] and self._resembles(self.node(number), betting):
            return number
        nearest = self.similar.nearest(betting)
        return JUST_CALL if nearest is None else nearest

    def _resembles(self, node: Node, betting: Betting) -> bool:
        seats = self._seats(betting.game)
        unfolded = sum([1 << seats[at] for at in betting.unfolded])
        real = (betting.round, seats[betting.actor], unfolded)
        if (node.round, node.actor, node.unfolded) != real:
            return False
        if len(seats) > 2 and (node.to_call > 0) != (betting.to_call > 0):
            return False
        if betting.raises or not betting.round or betting.game.limit:
            return True
        low, high = sorted((node.commitment, betting.top / effective_stack(betting)))
        return high < _COMMITTED or high <= _MOST_DRIFT * low

    @cached_property
    def similar(self) -> SimilarNodes:
        return SimilarNodes(self.game, self.tree, self._rarity, self._usable)


class Follower(TreeFollower):
    """Keeps out of the nodes where a no-limit blueprint is no guide."""

    def __init__(self, blueprint: Blueprint) -> None:
        super().__init__(blueprint.game, blueprint.tree, blueprint.rarity)
        self.blueprint, tree = blueprint, blueprint.tree
        if blueprint.game.is_holdem and not blueprint.game.limit:
            self._bets_pass_for_checks = False  # `widths` answers a tiny bet better than a call
            trained = blueprint.visits >= min(_LEAST_VISITS, blueprint.visits[0] * _COMMON)
            top = tree.put.max(axis=1)
            # Where a tree turns a fourth player away from the flop, it folds far too much.
            crowded = (tree.put == top[:, None]).sum(axis=1) >= MOST_ON_A_FLOP
            turned_away = crowded & (tree.round == 0)
            # No other node stands for an all-in, which the policy can answer without one.
            self._usable = (trained & ~turned_away) | (top >= self._stack)
