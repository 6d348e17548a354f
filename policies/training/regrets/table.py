"""The regret table: one entry for each action of each information set."""

from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Array, Floats, Ints
from regretless.policies.solving.tree import FOLDED, Tree

DECISION, AFTER_FOLD, SHOWDOWN = range(3)

# Everything that a walk reads about a node, in one place in memory.
NODE = np.dtype(
    [
        ("start", np.int64),  # its first entry for bucket 0
        ("stride", np.int32),  # from one bucket's entries to the next's
        ("first_child", np.int32),
        ("stake", np.float32),
        ("children", np.int8),
        ("actor", np.int8),
        ("round", np.int8),
        ("ending", np.int8),
        ("raises", np.uint8),
    ],
    align=True,
)


def entry_type(precision: type[np.floating]) -> np.dtype[np.void]:
    """The states of `regret_step`, and the sum behind the average strategy."""
    states = [(name, precision) for name in ("weight", "total", "smoothed", "learned")]
    return np.dtype([*states, ("average", np.float64)])


class Block(NamedTuple):
    """One player's entries in one round."""

    actor: int
    start: int
    buckets: int
    width: int
    columns: Ints  # where each node's actions begin in a bucket's row


class Layout:
    """Entries lie bucket by bucket, so that one deal touches a few short stretches of memory."""

    def __init__(self, tree: Tree, counts: tuple[int, ...]) -> None:
        self.tree, self.counts = tree, counts
        self.nodes = nodes = np.zeros(len(tree.actor), dtype=NODE)
        for name in ("first_child", "stake", "children", "actor", "round", "raises"):
            nodes[name] = getattr(tree, name)
        nodes["ending"] = np.where(tree.kind == FOLDED, AFTER_FOLD, SHOWDOWN) * (tree.actor < 0)
        self.blocks: list[Block] = []
        self.entries: int = 0
        for actor in (0, 1):
            for street, buckets in enumerate(counts):
                members = np.flatnonzero((tree.actor == actor) & (tree.round == street))
                widths = tree.children[members].astype(np.int64)
                columns, width = np.cumsum(widths) - widths, int(widths.sum())
                nodes["start"][members], nodes["stride"][members] = self.entries + columns, width
                if width:
                    self.blocks.append(Block(actor, self.entries, buckets, width, columns))
                self.entries += buckets * width

    def decisions(self) -> list[int]:
        """The nodes where someone acts, parents first."""
        numbers: list[int] = np.flatnonzero(self.tree.children).tolist()
        return numbers

    def view(self, values: Array, number: int) -> Array:
        """One node's [bucket, action] part of an array by entry. Writing to it writes through."""
        start, stride = self.nodes[["start", "stride"]][number].item()
        shape = (self.counts[self.tree.round[number]], self.tree.children[number])
        step = values.strides[0]
        return np.lib.stride_tricks.as_strided(values[start:], shape, (stride * step, step))

    def positive_regret(self, totals: Floats) -> float:
        """The sum over information sets of the largest regret, where that is positive."""
        total = 0.0
        for _, start, buckets, width, columns in self.blocks:
            for row in totals[start : start + buckets * width].reshape(buckets, width):
                total += float(np.maximum.reduceat(row, columns).clip(min=0).sum())
        return total
