"""95% intervals for a series of results, and a sequential test whose interval survives looking."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.intervals import RunningMean

_STRETCHES = 10
Verdict = Literal["better", "worse", "not better"]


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


def anytime_radius(samples: RunningMean, surprise: float = 0.0, error_rate: float = 0.05) -> float:
    """Half the width of an interval that holds at every sample count at once.

    This is the confidence sequence of the t-test: the likelihood ratio of a scale-free normal
    mixture, which by Ville's inequality ever exceeds 1 / error_rate with at most that chance.

    Samples are blocks of hands, whose spread may rest on pots too rare to have come up yet. So one
    further sample is allowed for, `surprise` away from the mean.
    """
    count = samples.count
    if count < 2:
        return math.inf
    slack = (count + 1) * (1 - (error_rate**2 / (count + 1)) ** (1 / count))
    if slack >= count:
        return math.inf
    return math.sqrt((samples.squares + surprise**2) / count * slack / (count - slack))


def surprise_in(net: Floats, deals: int) -> float:
    """How far the largest result in `net`, [deal, rotation, policy], moves the mean of a block."""
    return float(abs(net).max() / (deals * net.shape[1]))


@dataclass(frozen=True)
class SequentialTest:
    """Is the first policy better than the second?

    A policy that is no better is called better at most `error_rate` of the time, and one that is
    better by `margin` is denied it no more often.
    """

    margin: float = 50.0  # mbb a hand
    error_rate: float = 0.05

    def __post_init__(self) -> None:
        if not 0 < self.margin < math.inf:
            raise BadInput(f"the margin must be above 0, not {self.margin:g}")
        if not 0 < self.error_rate < 0.5:
            raise BadInput(f"the error rate must be between 0 and 0.5, not {self.error_rate:g}")

    def verdict(self, lead: RunningMean, surprise: float) -> Verdict | None:
        radius = anytime_radius(lead, surprise, self.error_rate)
        if lead.mean - radius > 0:
            return "better"
        if lead.mean + radius < 0:
            return "worse"
        return "not better" if lead.mean + radius < self.margin else None
