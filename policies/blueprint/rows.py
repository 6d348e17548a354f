"""Which row of a node's table plays a bucket of cards.

Heads-up, each bucket has a row. A full table has far more nodes to learn, so like buckets are
pooled, and more of them in the rarer pots of three players or more.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from regretless.games.support.arrays import Floats, Ints
from regretless.policies.solving.tree import Tree


@dataclass(frozen=True, eq=False)
class Rows:
    """A node's *stage* is its round, or with pools that and whether over two players are left."""

    buckets: tuple[int, ...]  # by round
    pools: Ints | None = None  # [stage, bucket] -> row

    def __post_init__(self) -> None:
        shape = (2 * len(self.buckets), max(self.buckets))
        if self.pools is not None and (self.pools.shape != shape or self.pools.dtype != np.uint8):
            raise ValueError("its pools do not fit its buckets")

    @cached_property
    def counts(self) -> tuple[int, ...]:
        """By stage."""
        return self.buckets if self.pools is None else tuple(int(it.max()) + 1 for it in self.pools)

    def stages(self, tree: Tree) -> Ints:
        """By node."""
        if self.pools is None:
            return tree.round
        multiway = np.bitwise_count(tree.unfolded()) > 2
        return np.asarray(tree.round + len(self.buckets) * multiway, dtype=np.int8)

    def of(self, stage: int) -> Ints:
        """By bucket, its row."""
        count = self.buckets[stage % len(self.buckets)]
        return np.arange(count) if self.pools is None else self.pools[stage, :count]

    def dealt(self, buckets: Ints) -> Ints:
        """From buckets by round, in the last axis, to rows by stage."""
        if self.pools is None:
            return buckets
        rows = self.pools[np.arange(len(self.pools)), np.tile(buckets, 2)]
        return np.asarray(rows, dtype=buckets.dtype)

    def pooled(self, stage: int, by_bucket: Floats) -> Floats:
        """From [bucket, action] to [row, action], by taking means."""
        if self.pools is None:
            return by_bucket
        members = self.of(stage) == np.arange(self.counts[stage])[:, None]
        return np.asarray(members @ by_bucket / members.sum(axis=1, keepdims=True))
