"""Compiled loops over a board's run-outs, most of them twins of board.py's. Needs numba."""

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.strength.kernels import dense_levels
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import float_kernel, kernel


@kernel
def points_by_rank(strengths: Ints) -> Ints:
    rank_of = np.empty(strengths.max() + 1, dtype=np.uint16)
    ranks = dense_levels(strengths.ravel(), rank_of)
    points, worth = np.zeros(strengths.shape[1], dtype=np.int64), np.empty(ranks + 1, np.int32)
    for row in strengths:
        worth[:] = 0
        for strength in row:
            worth[rank_of[strength]] += 1
        worth[0] = below = 0
        for rank in range(ranks + 1):
            tied = worth[rank]
            worth[rank] = 2 * below + tied
            below += tied
        for holding in range(len(row)):
            points[holding] += worth[rank_of[row[holding]]]
    return points


@kernel
def meetings(strengths: Ints, ours: int) -> tuple[Ints, Ints]:
    met, lost = np.zeros(strengths.shape[1], np.uint16), np.zeros(strengths.shape[1], np.uint16)
    for run_out in range(len(strengths)):
        row = strengths[run_out]
        strength = row[ours]
        if strength:
            for holding in range(len(row)):
                met[holding] += row[holding] > 0
                lost[holding] += (row[holding] > strength) + (row[holding] >= strength)
    return met, lost


@float_kernel
def sweep_groups(
    strengths: Ints, order: Ints, cards: Ints, weights: Floats, groups: Ints, count: int
) -> Floats:
    """From the weakest up, a holding beats all the weight so far, less what holds its cards."""
    sums, seen = np.zeros((2, len(weights), count)), np.empty((DECK_SIZE + 1, count))

    def credit(hands: Ints, row: int, share: float, seen_itself: bool) -> None:
        for hand in hands:
            first, second = cards[hand, 0], cards[hand, 1]
            for group in range(count):
                unblocked = seen[DECK_SIZE, group] - seen[first, group] - seen[second, group]
                sums[row, hand, group] += share * unblocked
            sums[row, hand, groups[hand]] += share * seen_itself * weights[hand]

    for run_out in range(len(strengths)):
        strength, seen[:] = strengths[run_out], 0
        hands = order[run_out, np.count_nonzero(strength == 0) :]
        start = end = 0
        while start < len(hands):
            while end < len(hands) and strength[hands[end]] == strength[hands[start]]:
                end += 1
            credit(hands[start:end], 1, 0.5, False)
            for hand in hands[start:end]:
                for card in (np.intp(cards[hand, 0]), np.intp(cards[hand, 1]), np.intp(DECK_SIZE)):
                    seen[card, groups[hand]] += weights[hand]
            credit(hands[start:end], 1, 0.5, True)
            start = end
        credit(hands, 0, 1.0, True)
    return sums


@float_kernel
def count_margins(strengths: Ints) -> Ints:
    """From [holding, board] to [holding, other]: the boards that it wins, less those it loses.

    Each blocks as many of the other's boards as the other does of its own, so those cancel.
    """
    margins = np.zeros((len(strengths), len(strengths)), dtype=np.int16)
    least, most = np.int16(-1), np.int16(1)
    for holding in range(len(strengths)):
        for other in range(holding):
            ours, theirs, margin = strengths[holding], strengths[other], np.int16(0)
            for board in range(len(ours)):
                lead = np.int16(ours[board] - theirs[board])
                margin = np.int16(margin + max(min(lead, most), least))
            margins[holding, other], margins[other, holding] = margin, -margin
    return margins
