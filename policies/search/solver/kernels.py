"""One player's pass over one round of betting on one board: reach goes down, and values come up.

Reach and values are float32, [node, hand]. What lasts between passes is packed into 16 bits.
"""

from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import bare_kernel, inline_kernel
from regretless.policies.solving.lanes import (
    LANES,
    LEAST_PACKED,
    Lanes,
    lanes_to_rows,
    load,
    load_packed,
    maximum,
    rows_to_lanes,
    splat,
    store,
    store_packed,
)
from regretless.policies.solving.showdown import Hands, leaf_values
from regretless.policies.solving.tree import LEAF

REGRET, AVERAGE, FORCED = range(3)


class Side(NamedTuple):
    """One player's part in some betting trees of a round, on all of that round's boards."""

    player: int
    hands: Hands
    table: Ints  # [REGRET, AVERAGE or FORCED, then board, action and hand flattened]
    actions: int  # of this player, on one board
    reach_row: Ints  # [node], as in `Shape`
    leaf_rows: Ints  # [block, lane]: the reach row of each leaf
    payoffs: Floats  # [block, as a fold or as a showdown, lane]


class Forest(NamedTuple):
    roots: Ints  # their rows in what arrives from the round before
    actor: Ints
    first: Ints  # as in `Shape`
    action: Ints  # [node]: the number of its first action among those of its player
    forced: Floats  # [board, node]: the chance that the player follows the FORCED table there
    leaves: Ints  # [block, lane], padded with a spare node


class Step(NamedTuple):
    """What a pass does. Unless it learns, it is a best response to the average strategy."""

    learns: bool = False
    discount: float = 1.0  # of old regrets
    share: float = 0.0  # of this iteration in the average strategy
    rounding: int = 0


class Scratch(NamedTuple):
    reach: Floats  # the opponent's
    values: Floats
    reach_lanes: Floats  # these three are [hand or card, leaf]
    value_lanes: Floats
    by_card: Floats


@inline_kernel
def _matching(table: Ints, kind: int, at: int, width: int, actions: int) -> tuple[Lanes, Lanes]:
    """Regret matching: an action's chance is (its weight + the first) / the second."""
    total = splat(0)
    for action in range(actions):
        total += load_packed(table, (kind, at + action * width))
    even = maximum(splat(LEAST_PACKED / 2) - total, splat(0))  # 0 unless every weight is
    return even, total + splat(actions) * even


@inline_kernel
def _expected(
    table: Ints, kind: int, at: int, width: int, actions: int, values: Floats, first: int, hand: int
) -> Lanes:
    """The value of the children from `first` on, to a player who follows this table."""
    even, total = _matching(table, kind, at, width, actions)
    value = splat(0)
    for action in range(actions):
        weight = load_packed(table, (kind, at + action * width)) + even
        value += weight * load(values, (first + action, hand))
    return value / total


@bare_kernel
def descend(
    forest: Forest, side: Side, board: int, step: Step, arriving: Floats, reach: Floats
) -> None:
    """Carry a player's reach down from the round before, and into their average strategy."""
    hands, table = side.hands, side.table
    start, count = hands.start[board], hands.counts[board]
    width, source = hands.start[board + 1] - start, hands.source[start:]
    for root, row in enumerate(forest.roots):
        weights, above = reach[side.reach_row[root]], arriving[row]
        for hand in range(count):
            weights[hand] = above[source[hand]]
        for hand in range(count, width):
            weights[hand] = 0
    kind, share = REGRET if step.learns else AVERAGE, splat(step.share)
    for node in range(len(forest.actor)):
        if forest.actor[node] != side.player:
            continue
        child, actions = forest.first[node], forest.first[node + 1] - forest.first[node]
        base, row = start * side.actions + forest.action[node] * width, side.reach_row[node]
        for hand in range(0, width, LANES):
            even, total = _matching(table, kind, base + hand, width, actions)
            unit = load(reach, (row, hand)) / total
            for action in range(actions):
                at = base + hand + action * width
                arrived = unit * (load_packed(table, (kind, at)) + even)
                store(reach, (child + action, hand), arrived)
                if step.share:
                    old = load_packed(table, (AVERAGE, at))
                    store_packed(table, (AVERAGE, at), old + share * (arrived - old), step.rounding)
        forced = forest.forced[board, node]
        for hand in range(0, width if forced else 0, LANES):
            even, total = _matching(table, FORCED, base + hand, width, actions)
            unit = splat(forced) * load(reach, (row, hand)) / total
            for action in range(actions):
                arrived = unit * (load_packed(table, (FORCED, base + hand + action * width)) + even)
                free = splat(1 - forced) * load(reach, (child + action, hand))
                store(reach, (child + action, hand), arrived + free)


@bare_kernel
def _value_leaves(forest: Forest, ours: Side, theirs: Side, board: int, scratch: Scratch) -> None:
    for block in range(len(forest.leaves)):
        rows, leaves = theirs.leaf_rows[block], forest.leaves[block]
        for hand in range(0, theirs.hands.counts[board], LANES):
            rows_to_lanes(scratch.reach, rows, hand, scratch.reach_lanes)
        payoffs = load(ours.payoffs, (block, 0, 0)), load(ours.payoffs, (block, 1, 0))
        reach, values = scratch.reach_lanes, scratch.value_lanes
        leaf_values(ours.hands, theirs.hands, board, reach, payoffs, values, scratch.by_card)
        for hand in range(0, ours.hands.counts[board], LANES):
            lanes_to_rows(scratch.values, leaves, hand, values)


@bare_kernel
def back_up(forest: Forest, side: Side, board: int, step: Step, values: Floats) -> None:
    """From the leaves to the roots, improving the player's regrets on the way."""
    table, start = side.table, side.hands.start[board]
    width, discount = side.hands.start[board + 1] - start, splat(step.discount)
    for node in range(len(forest.actor) - 1, -1, -1):
        if forest.actor[node] == LEAF:
            continue
        child, actions = forest.first[node], forest.first[node + 1] - forest.first[node]
        base = start * side.actions + forest.action[node] * width
        opposing = forest.actor[node] != side.player  # their chances are in the values already
        if opposing or not step.learns:
            for hand in range(0, width, LANES):
                value = load(values, (child, hand))
                for action in range(1, actions):
                    below = load(values, (child + action, hand))
                    value = value + below if opposing else maximum(value, below)
                store(values, (node, hand), value)
        else:
            for hand in range(0, width, LANES):
                value = _expected(table, REGRET, base + hand, width, actions, values, child, hand)
                store(values, (node, hand), value)
                for action in range(actions):
                    at = base + hand + action * width
                    gain = load(values, (child + action, hand)) - value
                    regret = maximum(discount * load_packed(table, (REGRET, at)) + gain, splat(0))
                    store_packed(table, (REGRET, at), regret, step.rounding)
        forced = forest.forced[board, node]
        for hand in range(0, width if forced and not opposing else 0, LANES):
            value = _expected(table, FORCED, base + hand, width, actions, values, child, hand)
            free = splat(1 - forced) * load(values, (node, hand))
            store(values, (node, hand), splat(forced) * value + free)


@bare_kernel
def ascend(
    forest: Forest,
    ours: Side,
    theirs: Side,
    board: int,
    step: Step,
    scratch: Scratch,
    chances: Floats,
    totals: Floats,
) -> None:
    """After `descend`, with any later rounds valued: add the roots' values to `totals`."""
    _value_leaves(forest, ours, theirs, board, scratch)
    back_up(forest, ours, board, step, scratch.values)
    source, chance = ours.hands.source[ours.hands.start[board] :], np.float32(chances[board])
    for root, row in enumerate(forest.roots):
        values, total = scratch.values[root], totals[row]
        for hand in range(ours.hands.counts[board]):
            total[source[hand]] += chance * values[hand]


@bare_kernel
def walk_last_round(
    forest: Forest,
    ours: Side,
    theirs: Side,
    boards: tuple[int, int],
    step: Step,
    scratch: Scratch,
    arriving: Floats,
    chances: Floats,
    totals: Floats,
) -> None:
    for board in range(*boards):
        descend(forest, theirs, board, step, arriving, scratch.reach)
        ascend(forest, ours, theirs, board, step, scratch, chances, totals)
