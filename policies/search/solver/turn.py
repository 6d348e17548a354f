"""The turn with exact cards, over a river that is cut down to buckets of strength.

A leaf of the turn is worth its exact showdown value over all rivers, plus what river betting adds
to that in the bucketed game. So the buckets blur only the second, smaller part.
"""

from collections.abc import Sequence
from functools import cached_property
from math import comb

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import Holdings
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.win_rates import dense_levels
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.search.solver import leaf_kernels
from regretless.policies.search.solver.exact_rounds import ExactRound, unblocked_shuffled
from regretless.policies.search.solver.rounds import Round, Walk
from regretless.policies.search.solver.spot import Habits
from regretless.policies.solving.tree import RoundTree

BUCKETS = 24
_MODELLED_RIVERS = 2  # a model is asked about this many rivers, and plays all the others alike


def strength_buckets(strengths: Ints, weights: Floats) -> Ints:
    """[river, holding] -> bucket, by the share of `weights` that the holding beats.

    Buckets narrow toward the top, where the big bets are. A blocked holding gets `BUCKETS`.
    """
    levels = dense_levels(strengths)
    tied = np.array([np.bincount(row, weights, levels.max() + 1) for row in levels])
    tied[:, 0] = 0
    beaten = (np.cumsum(tied, axis=1) - tied / 2) / tied.sum(axis=1, keepdims=True)
    height = 1 - np.sqrt(np.maximum(1 - beaten, 0))
    buckets = np.minimum(BUCKETS * height, BUCKETS - 1).astype(np.intp)
    buckets[:, 0] = BUCKETS
    return np.take_along_axis(buckets, levels, axis=1)


class BucketedRiver(Round):
    """All rivers at once. Its hands are slots: [bucket, river] flattened."""

    def __init__(self, tree: RoundTree, boards: list[Cards], buckets: Ints) -> None:
        super().__init__(tree, BUCKETS * len(boards))
        self._boards, self._buckets = boards, buckets

    def value_leaves(self, walk: Walk) -> float:
        tree = self.tree
        self._value(walk, tree.folds, tree.fold_payoffs[walk.player], contested=False)
        self._value(walk, tree.ends, tree.stakes[tree.ends], contested=True)
        return 0.0

    def _value(self, walk: Walk, nodes: Ints, payoffs: Floats, contested: bool) -> None:
        facing = self.facing(walk, nodes)
        leaf_kernels.value_buckets(
            facing, nodes, payoffs, contested, self.values, len(self._boards)
        )

    def worth_of_betting(self, walk: Walk, roots: Ints) -> Floats:
        """[root, slot] after a walk: the value, less that of going straight to the showdown."""
        played = self.values[roots]
        self._value(walk, roots, self.tree.stakes[roots], contested=True)
        return np.asarray(played - self.values[roots])

    def modelled_strategy(
        self, habits: Habits, state: Betting, actions: Sequence[Action]
    ) -> Floats:
        by_bucket = sum(habits(state, board, actions) @ means for board, means in self._samples)
        return np.repeat(by_bucket, len(self._boards), axis=1)

    @cached_property
    def _samples(self) -> list[tuple[Cards, Floats]]:
        """A few boards, with [holding, bucket] weights that take each bucket's mean over them."""
        stride = len(self._boards) // _MODELLED_RIVERS
        rivers = list(range(stride // 2, len(self._boards), stride))
        sampled = self._buckets[rivers]
        filled = np.setdiff1d(sampled, [BUCKETS])
        nearest = filled[np.abs(filled - np.arange(BUCKETS)[:, None]).argmin(axis=1)]
        members = sampled[:, :, None] == nearest
        means = members / members.sum(axis=(0, 1))
        return [(self._boards[river], mean) for river, mean in zip(rivers, means, strict=True)]


class Turn(ExactRound):
    def __init__(
        self, tree: RoundTree, river: RoundTree, holdings: Holdings, board: Cards, weights: Floats
    ) -> None:
        """`weights`, by holding, say where the buckets should be fine."""
        super().__init__(tree, holdings, board, unblocked_shuffled(holdings, board))
        boards = [(*board, card) for card in holdings.deck if card not in board]
        strengths = strengths_on(holdings, np.array(boards, dtype=np.uint8))
        self._margins = self._count_margins(strengths, holdings)
        self._chance = np.float32(1 / (len(boards) - 4))
        # Buckets know no cards, so they meet as often as two holdings do on average.
        self._slot_chance = self._chance * np.float32(comb(len(boards) - 2, 2) / len(self.order))

        buckets = strength_buckets(strengths, weights / weights.sum() + 0.2 / len(weights))
        self._river = BucketedRiver(river, boards, buckets)
        slots = buckets[:, self.order].T * len(boards) + np.arange(len(boards))
        self._slots = np.ascontiguousarray(slots, dtype=np.uint16)
        self._open_roots = np.flatnonzero([not tree.states[end].finished for end in tree.ends])
        self._open_ends = tree.ends[self._open_roots]
        self._slot_count = BUCKETS * len(boards)  # those of blocked holdings lie beyond, unused
        self._padded = self._slot_count + len(boards)
        self._worst_answers: dict[int, dict[int, Floats]] = {0: {}, 1: {}}  # by bettor, then node

    def _count_margins(self, strengths: Ints, holdings: Holdings) -> Ints:
        margins = np.zeros((len(self.order),) * 2, dtype=np.int8)
        leaf_kernels.count_margins(np.take(strengths, self.order, axis=1), margins)
        cards = holdings.cards[self.order]
        for card in holdings.deck:
            sharing = np.flatnonzero((cards == card).any(axis=1))
            margins[np.ix_(sharing, sharing)] = 0
        return margins

    def _in_slots(self, arriving: Floats) -> Floats:
        """From [open end, hand] to [root of the river, slot]."""
        pooled = np.zeros((len(arriving), self._padded), dtype=np.float32)
        leaf_kernels.sum_into_slots(self._slots, arriving, pooled)
        ranges = np.zeros((self._river.tree.roots, self._slot_count), dtype=np.float32)
        ranges[self._open_roots] = pooled[:, : self._slot_count]
        return ranges

    def spread(self, player: int, ranges: Floats, step: float) -> None:
        super().spread(player, ranges, step)
        self._river.spread(player, self._in_slots(self.reach_at(player, self._open_ends)), step)

    def follow(self, player: int, habits: Habits, ranges: Floats) -> None:
        super().follow(player, habits, ranges)
        self._river.follow(player, habits, self._in_slots(self.modelled[player][self._open_ends]))

    def answer_at_worst(self, player: int, fold: int, call: int, ranges: Floats) -> None:
        """These ranges call when their equity warrants it, and then check the river down.

        If they played the river by the model, bluffs there would win back what their calls cost.
        """
        folded, called = self.tree.stakes[[fold, call]]
        results = np.minimum(self._chance * called * self._margins, folded)
        self._worst_answers[1 - player][fold] = ranges @ results

    def value_leaves(self, walk: Walk) -> float:
        self.value_folds(walk)
        for node, values in self._worst_answers[walk.player].items():
            self.values[node] += values
        ends = self.tree.ends
        payoffs = self._chance * self.tree.stakes[ends]
        facing = self.facing(walk, ends)
        leaf_kernels.value_check_downs(self._margins, facing, ends, payoffs, self.values)

        gain = self._river.walk(walk)
        worth = self._river.worth_of_betting(walk, self._open_roots)
        pooled = np.zeros((len(worth), self._padded), dtype=np.float32)
        pooled[:, : self._slot_count] = self._slot_chance * worth
        leaf_kernels.add_from_slots(self._slots, pooled, self._open_ends, self.values)
        return float(self._slot_chance) * gain
