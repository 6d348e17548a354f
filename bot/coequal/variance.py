"""How much of the luck between two equal players each way of dealing removes."""

from typing import NamedTuple

import numpy as np

from games.support.arrays import Floats

_RESAMPLES = 400


class Figure(NamedTuple):
    value: float
    ci95: float


class Luck(NamedTuple):
    """Of the difference between the two players' results in one hand, in big blinds."""

    deviation: Figure
    relative: Figure  # that deviation, where random deals give 1
    removed: Figure  # the share of the variance that random deals give
    of_identical: Figure  # what is removed, as a share of what identical deals remove


def compare_dealing(first: Floats, second: Floats, seed: int = 0) -> dict[str, Luck]:
    """`first` and `second` are [slot, play]: fresh scores on the two deals of each slot.

    Every pair of plays is used: across all deals for "random", across a slot for "coequal", and
    within a deal for "identical". The intervals come from resampling the slots.
    """
    scores = np.stack([first, second])
    means, squares = scores.mean(axis=2), (scores**2).mean(axis=2)
    moments = np.stack(
        [
            means.mean(axis=0),
            squares.sum(axis=0),
            squares.sum(axis=0) - 2 * means.prod(axis=0),
            scores.var(axis=2, ddof=1).sum(axis=0),
        ]
    )
    rng, slots = np.random.default_rng(seed), len(first)
    resampled = [_figures(moments[:, rng.integers(slots, size=slots)]) for _ in range(_RESAMPLES)]
    values, spreads = _figures(moments).tolist(), (1.96 * np.std(resampled, axis=0)).tolist()
    return {
        name: Luck(*map(Figure, values[row], spreads[row]))
        for row, name in enumerate(("random", "coequal", "identical"))
    }


def _figures(moments: Floats) -> Floats:
    """[way of dealing, field of Luck]."""
    mean, squares, coequal, identical = moments.mean(axis=1)
    variances = np.array([squares - 2 * mean**2, coequal, identical])
    left = variances / variances[0]
    return np.stack([np.sqrt(variances), np.sqrt(left), 1 - left, (1 - left) / (1 - left[2])], 1)
