"""The values of leaves, for all hands at once.

`facing` is the opponent's reach, [leaf, hand]; the result for leaf i goes to `values[nodes[i]]`.
Indices are unsigned, which spares numba's check for negative ones.
"""

import numpy as np

from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import float_kernel
from regretless.policies.solving.showdown import fold_values, showdown_values

ZERO = np.float32(0)


@float_kernel
def value_folds(
    cards: Ints, facing: Floats, nodes: Ints, payoffs: Floats, values: Floats, by_card: Floats
) -> None:
    for leaf in range(len(nodes)):
        fold_values(cards, facing[leaf], payoffs[leaf], values[nodes[leaf]], by_card)


@float_kernel
def value_showdowns(
    cards: Ints,
    strengths: Ints,
    facing: Floats,
    nodes: Ints,
    stakes: Floats,
    values: Floats,
    by_card: Floats,
) -> None:
    for leaf, node in enumerate(nodes):
        showdown_values(cards, strengths, facing[leaf], stakes[node], values[node], by_card)


@float_kernel
def count_margins(strengths: Ints, margins: Ints) -> None:
    """Add to [opposing hand, hand] the boards that the hand wins, less those that it loses."""
    for other in range(len(margins)):
        margin = margins[other]
        for board in range(len(strengths)):
            ours, theirs = strengths[board], strengths[board, other]
            if theirs:
                for hand in range(len(margin)):
                    lost = (ours[hand] < theirs) & (ours[hand] > 0)
                    margin[hand] += np.int8(ours[hand] > theirs) - np.int8(lost)


@float_kernel
def value_check_downs(
    margins: Ints, facing: Floats, nodes: Ints, payoffs: Floats, values: Floats
) -> None:
    """Showdowns with a card to come. Most hands never reach a given leaf, and are skipped."""
    for leaf in range(len(nodes)):
        value = values[nodes[leaf]]
        for hand in range(len(value)):
            value[hand] = ZERO
        for other in range(len(margins)):
            weight = facing[leaf, other] * payoffs[leaf]
            if weight > ZERO:
                for hand in range(len(value)):
                    value[hand] += weight * np.float32(margins[other, hand])


@float_kernel
def sum_into_slots(slots: Ints, reach: Floats, pooled: Floats) -> None:
    """Add [leaf, hand] to [leaf, slot], where `slots` is [hand, last card]."""
    for leaf in range(len(reach)):
        for hand in range(len(slots)):
            weight = reach[leaf, hand]
            if weight > ZERO:
                for card in range(slots.shape[1]):
                    pooled[leaf, slots[hand, card]] += weight


@float_kernel
def add_from_slots(slots: Ints, pooled: Floats, nodes: Ints, values: Floats) -> None:
    """Give each hand the sum of its slots' values."""
    for leaf in range(len(nodes)):
        for hand in range(len(slots)):
            total = ZERO
            for card in range(slots.shape[1]):
                total += pooled[leaf, slots[hand, card]]
            values[nodes[leaf], hand] += total


@float_kernel
def value_buckets(
    facing: Floats, nodes: Ints, payoffs: Floats, contested: bool, values: Floats, cards: int
) -> None:
    """Folds or showdowns among slots, [bucket, last card] flattened, ignoring card removal."""
    slots = facing.shape[1]
    for leaf in range(len(nodes)):
        reach, value, payoff = facing[leaf], values[nodes[leaf]], payoffs[leaf]
        for slot in range(slots):
            value[slot] = reach[slot]
        for start in range(cards, slots, cards):
            weaker, bucket = value[start - cards : start], value[start : start + cards]
            for card in range(cards):
                bucket[card] += weaker[card]
        total = value[slots - cards :]  # the top bucket's running sum, so it is replaced last
        for start in range(0, slots, cards):
            bucket, tied = value[start : start + cards], reach[start : start + cards]
            for card in range(cards):
                margin = bucket[card] + bucket[card] - tied[card] - total[card]
                bucket[card] = payoff * (margin if contested else total[card])
