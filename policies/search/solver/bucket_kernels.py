"""Walking a bucketed round, and passing between one round's hands and the next round's buckets.

Sixteen real boards go side by side in the lanes, and count as one board of the other kernels.
"""

from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import bare_kernel, float_kernel
from regretless.policies.search.solver.kernels import Forest, Scratch, Side, Step, back_up, descend
from regretless.policies.solving.lanes import (
    LANES,
    lanes_to_rows,
    load,
    rows_to_lanes,
    splat,
    store,
)


class Links(NamedTuple):
    """A sparse matrix, by rows: target t is a weighted sum of `source[start[t] : start[t + 1]]`."""

    start: Ints
    source: Ints
    weight: Floats


@bare_kernel
def carry(
    links: Links, given: Floats, blocks: Ints, result: Floats, sources: Floats, targets: Floats
) -> None:
    """From `given`, [row, source], to `result`, [row, target]. The last two are scratch lanes."""
    for rows in blocks:
        for column in range(0, given.shape[1], LANES):
            rows_to_lanes(given, rows, column, sources)
        for column in range(0, result.shape[1], LANES):
            for target in range(column, column + LANES):
                total = splat(0)
                for link in range(links.start[target], links.start[target + 1]):
                    total += splat(links.weight[link]) * load(sources, (links.source[link], 0))
                store(targets, (target, 0), total)
            lanes_to_rows(result, rows, column, targets)


@bare_kernel
def multiply(
    matrix: Floats, given: Floats, blocks: Ints, result: Floats, sources: Floats, targets: Floats
) -> None:
    """As `carry`, for a dense matrix. A library's would start threads, and stall on a busy core."""
    for rows in blocks:
        for column in range(0, given.shape[1], LANES):
            rows_to_lanes(given, rows, column, sources)
        for target in range(0, len(matrix), 4):  # four sums at once hide each other's latency
            first = second = third = fourth = splat(0)
            for source in range(matrix.shape[1]):
                reach = load(sources, (source, 0))
                first += splat(matrix[target, source]) * reach
                second += splat(matrix[target + 1, source]) * reach
                third += splat(matrix[target + 2, source]) * reach
                fourth += splat(matrix[target + 3, source]) * reach
            for offset, total in enumerate((first, second, third, fourth)):
                store(targets, (target + offset, 0), total)
        for column in range(0, result.shape[1], LANES):
            lanes_to_rows(result, rows, column, targets)


@bare_kernel
def value_leaf(reach: Floats, fold: np.float32, stake: np.float32, values: Floats) -> None:
    """Both are [bucket, board] flattened. A leaf pays `fold`, or `stake` to the higher bucket."""
    total = splat(0)
    for at in range(0, len(values), LANES):
        total += load(reach, (at,))
    value, staked = splat(fold - stake) * total, splat(stake)
    for at in range(0, len(values), LANES):
        tied = staked * load(reach, (at,))
        store(values, (at,), value + tied)
        value += tied + tied


@bare_kernel
def showdowns(reach: Floats, values: Floats) -> None:
    for row in range(len(reach)):
        value_leaf(reach[row], np.float32(0), np.float32(1), values[row])


@bare_kernel
def leave(
    forest: Forest,
    side: Side,
    step: Step,
    arriving: Floats,
    reach: Floats,
    ends: Ints,
    leaving: Floats,
) -> None:
    """Fill `leaving`, [end, bucket of any board], with the reach into the next round."""
    for board, width in enumerate(side.hands.counts):
        descend(forest, side, board, step, arriving, reach)
        for end, node in enumerate(ends):
            for at in range(0, width, LANES):
                store(leaving, (end, board * width + at), load(reach, (side.reach_row[node], at)))


@bare_kernel
def walk(
    forest: Forest,
    ours: Side,
    theirs: Side,
    step: Step,
    scratch: Scratch,
    arriving: Floats,
    ends: Ints,
    later: Floats,
    totals: Floats,
) -> None:
    """`later` has the values of `ends`, at which a next round begins. `totals` gets the roots'."""
    reach, values = scratch.reach, scratch.values
    for board, width in enumerate(ours.hands.counts):
        descend(forest, theirs, board, step, arriving, reach)
        for (block, lane), leaf in np.ndenumerate(forest.leaves):
            fold, stake = ours.payoffs[block, 0, lane], ours.payoffs[block, 1, lane]
            value_leaf(reach[theirs.leaf_rows[block, lane]], fold, stake, values[leaf])
        for end, node in enumerate(ends):
            for at in range(0, width, LANES):
                store(values, (node, at), load(later, (end, board * width + at)))
        back_up(forest, ours, board, step, values)
        for root, row in enumerate(forest.roots):
            for at in range(0, width, LANES):
                store(totals, (row, board * width + at), load(values, (root, at)))


@float_kernel
def percentiles(keys: Ints, weights: Floats) -> Floats:
    """[row, holding]: the share of the row's weight with a lower key, and half that with the same.

    A key of 0 is no holding.
    """
    shares = np.zeros(keys.shape, dtype=np.float32)
    tied, below = np.zeros(keys.max() + 1, np.float32), np.zeros(keys.max() + 1, np.float32)
    for row in range(len(keys)):
        for holding in range(keys.shape[1]):
            tied[keys[row, holding]] += weights[holding]
        total, tied[0] = np.float32(0), 0
        for key in range(1, len(tied)):
            if tied[key]:
                below[key], total = total + tied[key] / np.float32(2), total + tied[key]
                tied[key] = 0
        for holding in range(keys.shape[1]):
            shares[row, holding] = below[keys[row, holding]] / (total or np.float32(1))
    return shares


@float_kernel
def count_moves(before: Ints, after: Ints, weights: Floats, moves: Floats) -> None:
    """Add the weight of each holding to `moves`, [bucket before, after]. -1 is no bucket."""
    for holding in range(len(weights)):
        if after[holding] >= 0:
            moves[before[holding], after[holding]] += weights[holding]
