"""What the end of a hand is worth to every holding against a range, with exact card removal.

The sweeps take linear time. Importing this needs numba; `ranges.reach_met` is the first in numpy.
`cards` comes from `two_cards`, and `by_card` is scratch space of `CARD_SLOTS` numbers.
"""

from typing import Any, NamedTuple

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import bare_kernel, float_kernel, inline_kernel
from regretless.policies.solving.lanes import Lanes, load, splat, store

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


class Hands(NamedTuple):
    """One player's holdings on each of many boards, end to end. A board's go from the weakest."""

    start: Ints  # [board + 1]. Each board is padded to whole `Lanes`.
    counts: Ints  # [board]
    cards: Ints  # [2, hand]
    strength: Ints
    twin: Ints  # the same holding's place among the opponent's on that board, or else their count
    source: Ints  # its place on the board of the round before


@inline_kernel
def _meet(cards: Ints, hand: Any, reach: Lanes, by_card: Floats) -> Lanes:
    for card in (cards[0, hand], cards[1, hand]):
        store(by_card, (card, 0), load(by_card, (card, 0)) + reach)
    return reach


@inline_kernel
def _blocked(cards: Ints, hand: Any, by_card: Floats) -> Lanes:
    return load(by_card, (cards[0, hand], 0)) + load(by_card, (cards[1, hand], 0))


@bare_kernel
def leaf_values(
    ours: Hands,
    theirs: Hands,
    board: int,
    reach: Floats,
    payoffs: tuple[Lanes, Lanes],
    values: Floats,
    by_card: Floats,
) -> None:
    """Both sweeps above for many leaves at once, between two ranges that list different hands.

    A sweep is serial in the hands, so the lanes are leaves: arrays are [hand or card, leaf].
    `payoffs` holds what each leaf pays as a fold, and its stake as a showdown.
    """
    total, one = splat(0), np.uint64(1)
    for card in range(len(by_card)):
        store(by_card, (card, 0), total)
    store(reach, (theirs.counts[board], 0), total)
    first, their_first = np.uint64(ours.start[board]), np.uint64(theirs.start[board])
    last = first + np.uint64(ours.counts[board])
    their_last = their_first + np.uint64(theirs.counts[board])
    start, end, other = first, first, their_first
    while start < last:
        strength = ours.strength[start]
        while other < their_last and theirs.strength[other] < strength:
            total += _meet(theirs.cards, other, load(reach, (other - their_first, 0)), by_card)
            other += one
        while end < last and ours.strength[end] == strength:
            store(values, (end - first, 0), total - _blocked(ours.cards, end, by_card))
            end += one
        while other < their_last and theirs.strength[other] == strength:
            total += _meet(theirs.cards, other, load(reach, (other - their_first, 0)), by_card)
            other += one
        for hand in range(start, end):
            weaker = load(values, (hand - first, 0))
            store(values, (hand - first, 0), weaker + total - _blocked(ours.cards, hand, by_card))
        start = end
    for hand in range(other, their_last):
        total += _meet(theirs.cards, hand, load(reach, (hand - their_first, 0)), by_card)
    for hand in range(first, last):
        met = total - _blocked(ours.cards, hand, by_card)
        folded = payoffs[0] * (met + load(reach, (ours.twin[hand], 0)))
        shown = payoffs[1] * (load(values, (hand - first, 0)) - met)
        store(values, (hand - first, 0), folded + shown)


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
