"""Compiled twins of the loops in board.py. Importing this needs numba."""

import numpy as np

from regretless.games.strength.kernels import dense_levels
from regretless.games.support.arrays import Ints
from regretless.games.support.jit import kernel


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
