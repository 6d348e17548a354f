"""Stopping as soon as a question is settled, with an interval that survives the looking."""

import math
from dataclasses import dataclass
from typing import Literal

from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.intervals import RunningMean

Verdict = Literal["better", "worse", "not better"]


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
