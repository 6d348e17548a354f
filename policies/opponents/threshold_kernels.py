"""The compiled twin of `Thresholds.choices`. Importing this needs numba."""

import math

import numpy as np

from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.jit import inline_kernel, kernel
from regretless.policies.opponents.levels import LEVELS, STRENGTHS
from regretless.policies.opponents.spots import CALLS, CHOICES, FOLDS, RAISES
from regretless.policies.opponents.thresholds import (
    ALPHA,
    BETA,
    SHARPNESS,
    SIZE_TELL,
    SIZES,
    TELLS,
    WHIMS,
)

_FIRST_WHIM, _FIRST_SIZE = WHIMS.start, SIZES.start


@inline_kernel
def _logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-max(log_odds, -700)))


@kernel
def _share_out(head: Floats, raises: float, level: int, by_choice: Floats) -> None:
    """Split the chance of a raise among its sizes, of which the second is the usual one."""
    total = 0.0
    for size in range(CHOICES - RAISES):
        liking = 0.0 if size == 1 else head[_FIRST_SIZE + max(size - 1, 0)]
        by_choice[RAISES + size, level] = math.exp(head[SIZE_TELL] * TELLS[size, level] + liking)
        total += by_choice[RAISES + size, level]
    for choice in range(RAISES, CHOICES):
        by_choice[choice, level] *= raises / total


@kernel
def choices(heads: Floats, can_fold: Bools, can_raise: Bools) -> Floats:
    chances = np.empty((len(heads), CHOICES, LEVELS))
    for spot in range(len(heads)):
        head, by_choice = heads[spot], chances[spot]
        sharpness = math.exp(head[SHARPNESS])
        fold_whim = math.exp(head[_FIRST_WHIM + FOLDS]) * can_fold[spot]
        raise_whim = math.exp(head[_FIRST_WHIM + RAISES])
        total = 1 + fold_whim + math.exp(head[_FIRST_WHIM + CALLS]) + raise_whim
        for level in range(LEVELS):
            below = _logistic(sharpness * (head[ALPHA] - STRENGTHS[level])) * can_fold[spot]
            above = _logistic(sharpness * (STRENGTHS[level] - head[BETA]))
            folds = (below + fold_whim) / total
            raises = ((1 - below) * above + raise_whim) / total * can_raise[spot]
            by_choice[FOLDS, level], by_choice[CALLS, level] = folds, max(1 - folds - raises, 1e-12)
            _share_out(head, raises, level, by_choice)
    return chances
