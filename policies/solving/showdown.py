"""What the end of a hand is worth to every holding against a range, with exact card removal.

Both sweeps take linear time. Importing this needs numba; `ranges.reach_met` is the first in numpy.
`cards` comes from `two_cards`, and `by_card` is scratch space of `CARD_SLOTS` numbers.
"""

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import bare_kernel, float_kernel

CARD_SLOTS = 2 * DECK_SIZE
_ZERO = np.float32(0)  # a plain 0.0 would turn float32 sums into float64


def two_cards(holes: Ints) -> Ints:
    """From [..., hand, card] to [..., 2, hand]. A lone card gets a second that nobody shares.

    They are unsigned, which spares numba's check for negative indices.
    """
    if holes.shape[-1] == 1:
        holes = np.concatenate([holes, holes + DECK_SIZE], axis=-1)
    return np.ascontiguousarray(holes.swapaxes(-1, -2), dtype=np.uint8)


@bare_kernel
def fold_values(cards: Ints, reach: Floats, payoff: float, values: Floats, by_card: Floats) -> None:
    """`payoff` times the reach that a hand meets: the total, less what holds one of its cards."""
    total = _ZERO
    for card in range(len(by_card)):
        by_card[card] = _ZERO
    for hand in range(len(reach)):
        total += reach[hand]
        by_card[cards[0, hand]] += reach[hand]
        by_card[cards[1, hand]] += reach[hand]
    for hand in range(len(reach)):
        blocked = by_card[cards[0, hand]] + by_card[cards[1, hand]] - reach[hand]
        values[hand] = payoff * (total - blocked)


@bare_kernel
def showdown_values(
    cards: Ints, strengths: Ints, reach: Floats, stake: float, values: Floats, by_card: Floats
) -> None:
    """`stake` times the reach that a hand beats, less that which beats it. Hands are sorted.

    Wins less losses is (weaker) + (weaker or tied) - (all), each without the blocked hands.
    """
    total, hands, one = _ZERO, np.uint64(len(reach)), np.uint64(1)
    for card in range(len(by_card)):
        by_card[card] = _ZERO
    start = end = np.uint64(0)
    while start < hands:
        while end < hands and strengths[end] == strengths[start]:
            values[end] = total - by_card[cards[0, end]] - by_card[cards[1, end]]
            end += one
        for hand in range(start, end):
            total += reach[hand]
            by_card[cards[0, hand]] += reach[hand]
            by_card[cards[1, hand]] += reach[hand]
        for hand in range(start, end):
            values[hand] += total - by_card[cards[0, hand]] - by_card[cards[1, hand]]
        start = end
    for hand in range(len(reach)):
        met = total - by_card[cards[0, hand]] - by_card[cards[1, hand]]
        values[hand] = stake * (values[hand] - met)


@float_kernel
def over_run_outs(
    cards: Ints, strengths: Ints, order: Ints, ranges: Floats
) -> tuple[Floats, Floats]:
    """Each [range, holding]: the range's weight that the holding meets, and that weight's lead.

    The lead is summed over the rows of `strengths`, [run-out, holding], which `order` sorts.
    """
    met, leads = np.empty(ranges.shape), np.zeros(ranges.shape)
    by_card, values = np.empty(CARD_SLOTS), np.empty(ranges.shape[1])
    for row in range(len(ranges)):
        fold_values(cards, ranges[row], 1.0, met[row], by_card)
    for run_out in range(len(order)):
        hands = order[run_out, np.count_nonzero(strengths[run_out] == 0) :]
        holes = np.empty((2, len(hands)), dtype=np.uint8)
        ranked, reach = np.empty(len(hands), dtype=strengths.dtype), np.empty(len(hands))
        for place, hand in enumerate(hands):
            holes[0, place], holes[1, place] = cards[0, hand], cards[1, hand]
            ranked[place] = strengths[run_out, hand]
        for row in range(len(ranges)):
            for place, hand in enumerate(hands):
                reach[place] = ranges[row, hand]
            showdown_values(holes, ranked, reach, 1.0, values, by_card)
            for place, hand in enumerate(hands):
                leads[row, hand] -= values[place]
    return met, leads
