"""The regret table: one entry for each action of each information set."""

from typing import NamedTuple

import numpy as np

from regretless.games.rules.game import Game
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.policies.blueprint.rows import Rows
from regretless.policies.solving.tree import FOLDED, LEAF, Tree

# Everything that a walk reads about a node, in one place in memory.
NODE = np.dtype(
    [
        ("start", np.int64),  # its first entry for row 0; at a leaf, its place in `Payoffs`
        ("stride", np.int32),  # from one row's entries to the next's
        ("first_child", np.int32),
        ("paid", np.float32),  # by the player to act, who loses that by folding
        ("children", np.int8),
        ("actor", np.int8),
        ("round", np.int8),
        ("stage", np.int8),  # which of a hand's rows applies
        ("raises", np.uint8),
        ("can_fold", np.bool_),  # by the first action
    ],
    align=True,
)
POT = np.dtype([("stake", np.float32), ("contenders", np.int32)])


class Payoffs(NamedTuple):
    """The distinct ends of a hand. A position wins `even`, plus each pot's stake times its lead."""

    even: Floats  # [end, position]: its result if every pot is split
    pots: Array  # [end, pot]: each contender's part of it, and who they are as bits; then zeros


def payoffs_of(game: Game, tree: Tree, leaves: Ints) -> tuple[Payoffs, Ints]:
    """With the place of each of these leaves in it."""
    ends = np.column_stack([tree.put[leaves], tree.unfolded()[leaves]])
    _, examples, places = np.unique(ends, axis=0, return_index=True, return_inverse=True)
    shape = (len(examples), game.players)
    payoffs = Payoffs(np.zeros(shape, np.float32), np.zeros(shape, POT))
    for even, pots, leaf in zip(*payoffs, leaves[examples].tolist(), strict=True):
        betting = tree.betting(game, leaf)
        split = -np.array(paid_in(betting), dtype=float)
        for place, (chips, contenders) in enumerate(side_pots(betting)):
            split[list(contenders)] += chips / len(contenders)
            if len(contenders) > 1:
                pots[place] = chips / len(contenders), sum([1 << at for at in contenders])
        even[:] = split
    return payoffs, places


def entry_type(precision: type[np.floating]) -> np.dtype[np.void]:
    """The states of `regret_step`, and the sum behind the average strategy."""
    states = [(name, precision) for name in ("weight", "total", "smoothed", "learned")]
    return np.dtype([*states, ("average", np.float64)])


class Block(NamedTuple):
    """One player's entries at one stage."""

    actor: int
    start: int
    rows: int
    width: int
    columns: Ints  # where each node's actions begin in a row


class Layout:
    """Entries lie row by row, so that one deal touches a few short stretches of memory."""

    def __init__(self, game: Game, tree: Tree, rows: Rows) -> None:
        self.tree, self.rows = tree, rows
        self.nodes = nodes = np.zeros(len(tree.actor), dtype=NODE)
        for name in ("first_child", "children", "actor", "round", "raises"):
            nodes[name] = getattr(tree, name)
        nodes["stage"] = stages = rows.stages(tree)
        paid = tree.put + np.subtract(game.stacks, game.all_in)
        nodes["paid"] = paid[np.arange(len(paid)), tree.actor]
        nodes["can_fold"] = tree.kind.take(tree.first_child, mode="clip") == FOLDED
        leaves = np.flatnonzero(tree.actor == LEAF)
        self.payoffs, nodes["start"][leaves] = payoffs_of(game, tree, leaves)
        self.largest_stake = float(np.sort(paid[leaves], axis=1)[:, -2].max())
        self.blocks: list[Block] = []
        self.entries: int = 0
        for actor in range(game.players):
            for stage, count in enumerate(rows.counts):
                members = np.flatnonzero((tree.actor == actor) & (stages == stage))
                widths = tree.children[members].astype(np.int64)
                columns, width = np.cumsum(widths) - widths, int(widths.sum())
                nodes["start"][members], nodes["stride"][members] = self.entries + columns, width
                if width:
                    self.blocks.append(Block(actor, self.entries, count, width, columns))
                self.entries += count * width

    def decisions(self) -> list[int]:
        """The nodes where someone acts, parents first."""
        numbers: list[int] = np.flatnonzero(self.tree.children).tolist()
        return numbers

    def view(self, values: Array, number: int) -> Array:
        """One node's [row, action] part of an array by entry. Writing to it writes through."""
        start, stride, *_ = (node := self.nodes[number]).item()
        shape, step = (self.rows.counts[node["stage"]], node["children"]), values.strides[0]
        return np.lib.stride_tricks.as_strided(values[start:], shape, (stride * step, step))

    def positive_regret(self, totals: Floats) -> float:
        """The sum over information sets of the largest regret, where that is positive."""
        total = 0.0
        for _, start, rows, width, columns in self.blocks:
            for row in totals[start : start + rows * width].reshape(rows, width):
                total += float(np.maximum.reduceat(row, columns).clip(min=0).sum())
        return total
