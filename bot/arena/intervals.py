"""95% intervals for a series of results, by what in it is independent."""

import math
from collections.abc import Sequence

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.games.support.intervals import RunningMean

_STRETCHES = 10


def running_mean(samples: Floats) -> RunningMean:
    return RunningMean(len(samples), float(samples.mean()), float(samples.var()) * len(samples))


def block_means(series: Floats, blocks: Sequence[int]) -> Floats:
    starts = np.cumsum(blocks) - blocks
    return np.asarray(np.add.reduceat(series, starts) / blocks)


def ci95(series: Floats, matches: Sequence[int] | None = None) -> float:
    """Half the width of the interval for the mean. Give `matches`, their lengths, for learners.

    A learner's hands depend on one another, so a whole match is one sample. A lone match is cut
    into stretches. A few samples can agree by chance, so the hands still set a floor.
    """
    if len(series) < 2:
        return math.inf
    as_independent = running_mean(series).ci95
    if matches is None:
        return as_independent
    if len(matches) == 1:
        matches = [len(part) for part in np.array_split(series, min(_STRETCHES, len(series)))]
    return max(as_independent, running_mean(block_means(series, matches)).ci95)


def share_ci95(shares: Floats) -> float:
    """For shares between 0 and 1. One more loss and win keep a clean sweep from looking certain."""
    return running_mean(np.append(shares, [0.0, 1.0])).ci95
