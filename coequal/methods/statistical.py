"""The paper's ten classes, by the mean and the standard deviation of the score."""

from typing import NamedTuple

import numpy as np

from regretless.coequal.methods.grouping import Grouping
from regretless.coequal.methods.patterns import LEFT_OUT, Patterns
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput

_DECIMALS = 9  # so that rounding error cannot carry a pattern over a boundary


class Box(NamedTuple):
    """Both ranges are open below and closed above."""

    name: str
    means: tuple[float, float]
    deviations: tuple[float, float]


BOXES = tuple(
    Box(f"{position}, {spread} deviation", means, deviations)
    for position, means, (least, middle, most) in (
        ("much worse", (-60.5, -23.5), (4, 35, 90)),
        ("worse", (-23.5, -6.5), (2, 15, 45)),
        ("even", (-6.5, 6.5), (1, 7, 21)),
        ("better", (6.5, 23.5), (2, 15, 45)),
        ("much better", (23.5, 60.5), (4, 35, 90)),
    )
    for spread, deviations in (("low", (least, middle)), ("high", (middle, most)))
)


class StatisticalClasses(Grouping):
    def __init__(self, patterns: Patterns) -> None:
        self.patterns, self.labels = patterns, self.place(patterns)
        if (self.labels == LEFT_OUT).all():
            raise BadInput("no pattern has the mean and deviation of any statistical class")

    def place(self, patterns: Patterns) -> Ints:
        means, deviations = patterns.means.round(_DECIMALS), patterns.deviations.round(_DECIMALS)
        labels = np.full(len(means), LEFT_OUT)
        for label, (_, (low, high), (least, most)) in enumerate(BOXES):
            inside = (low < means) & (means <= high) & (least < deviations) & (deviations <= most)
            labels[inside] = label
        return labels

    def name(self, label: int) -> str:
        return BOXES[label].name

    def centres(self) -> Floats:
        """The histogram of the member nearest the middle of each class's ranges."""
        centres = np.zeros((len(BOXES), self.patterns.histograms.shape[1]))
        for label, box in enumerate(BOXES):
            members = self.patterns.only(self.labels == label)
            if len(members.means):
                off_mean = members.means - np.mean(box.means)
                off_deviation = members.deviations - np.mean(box.deviations)
                centres[label] = members.histograms[np.hypot(off_mean, off_deviation).argmin()]
        return centres
