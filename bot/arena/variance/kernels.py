"""Whole ranges against each other in linear time. Holdings have one card or two."""

import numpy as np

from games.cards import DECK_SIZE
from games.support.arrays import Floats, Ints
from games.support.jit import kernel


@kernel
def compatible_weight(ranges: Floats, cards: Ints) -> Floats:
    """[range, holding]: the weight of the range's holdings that share no card with this one."""
    found, size = np.empty_like(ranges), cards.shape[1]
    for row in range(len(ranges)):
        total, with_card = 0.0, np.zeros(DECK_SIZE)
        for hole in range(len(cards)):
            total += ranges[row, hole]
            for place in range(size):
                with_card[cards[hole, place]] += ranges[row, hole]
        for hole in range(len(cards)):
            weight = total + (size - 1) * ranges[row, hole]  # taken off once for each card
            for place in range(size):
                weight -= with_card[cards[hole, place]]
            found[row, hole] = weight
    return found


@kernel
def _add_passed(
    weights: Floats, cards: Ints, strengths: Ints, order: Ints, sign: float, leads: Floats
) -> None:
    """Give each holding the compatible weight that comes strictly before it in `order`."""
    total, with_card, passed = 0.0, np.zeros(DECK_SIZE), 0
    paired = cards.shape[1] - 1  # also the index of the last card
    for hole in order:
        while strengths[order[passed]] != strengths[hole]:
            other = order[passed]
            total += weights[other]
            with_card[cards[other, 0]] += weights[other]
            with_card[cards[other, paired]] += paired * weights[other]
            passed += 1
        blocked = with_card[cards[hole, 0]] + paired * with_card[cards[hole, paired]]
        leads[hole] += sign * (total - blocked)


@kernel
def summed_leads(ranges: Floats, cards: Ints, strengths: Ints, order: Ints) -> Floats:
    """[range, holding]: over the run-outs, the weight that beats a holding less that which loses.

    `strengths` and `order` are by run-out; `order` lists the holdings from the weakest.
    """
    leads = np.zeros_like(ranges)
    for run_out in range(len(strengths)):
        ranked = strengths[run_out]
        possible = order[run_out, len(ranked) - np.count_nonzero(ranked) :]
        for row in range(len(ranges)):
            _add_passed(ranges[row], cards, ranked, possible, -1.0, leads[row])
            _add_passed(ranges[row], cards, ranked, possible[::-1], 1.0, leads[row])
    return leads
