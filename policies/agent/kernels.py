"""Compiled twins of the loops in exchange.py and plan.py. Importing this needs numba."""

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.games.support.jit import float_kernel, inline_kernel
from regretless.policies.agent.exchange import Lines
from regretless.policies.opponents.levels import LEVELS
from regretless.policies.opponents.spots import CALLS, CHOICES, FOLDS, RAISES


@inline_kernel
def _worth_calling(ends: Floats, range_: Floats, raising: Floats, at_stake: float) -> bool:
    gain = 0.0
    for level in range(LEVELS):
        gain += (ends[level] + at_stake) * range_[level] * raising[level]
    return gain >= 0


@float_kernel
def close(lines: Lines, ends: Floats, edge: Floats, private: Floats) -> Floats:
    values = np.empty((len(ends), len(edge), LEVELS), dtype=np.float32)
    for line in range(len(ends)):
        answers, doubt = lines.answers[line], lines.doubt[line, 0, 0]
        ours, theirs = lines.ours[line, 0, 0], lines.theirs[line, 0, 0]
        for holding in range(len(edge)):
            value = values[line, holding]
            range_ = private[line % private.shape[0], holding % private.shape[1]]
            for level in range(LEVELS):
                value[level] = answers[FOLDS, level] * theirs
            for choice in range(CALLS, CHOICES):
                end = ends[line, choice - CALLS, holding]
                stays = choice < RAISES or _worth_calling(end, range_, answers[choice], ours)
                for level in range(LEVELS):
                    value[level] += answers[choice, level] * (end[level] if stays else -ours)
            for level in range(LEVELS):
                value[level] += doubt * (min(ours * edge[holding, level], theirs) - value[level])
    return values


@inline_kernel
def _place(point: float, grid: Floats) -> tuple[int, float]:
    """The grid point below, and the weight of the one above it."""
    below = 0
    while below < len(grid) - 2 and point > grid[below + 1]:
        below += 1
    return below, min(max((point - grid[below]) / (grid[below + 1] - grid[below]), 0.0), 1.0)


@float_kernel
def interpolate(
    table: Floats, stakes: Floats, stake_grid: Floats, means: Floats, mean_grid: Floats
) -> Floats:
    gains = np.zeros((len(stakes), table.shape[1]), dtype=np.float32)
    for line in range(len(stakes)):
        low, higher = _place(stakes[line], stake_grid)
        weak, stronger = _place(means[line], mean_grid)
        for stake in range(low, min(low + 2, len(stake_grid) - 1)):
            for mean in range(weak, weak + 2):
                share = higher if stake > low else 1 - higher
                weight = np.float32(share * (stronger if mean > weak else 1 - stronger))
                for cell in range(table.shape[1]):
                    gains[line, cell] += weight * table[stake * len(mean_grid) + mean, cell]
    return gains
