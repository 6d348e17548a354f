"""Means with 95% intervals, in constant memory."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_NORMAL_95 = 1.959964
_STUDENT_95 = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


def student_95(degrees: int) -> float:
    """The two-sided 95% point of Student's t. Playing may not import scipy."""
    if degrees <= len(_STUDENT_95):
        return _STUDENT_95[degrees - 1]
    z = _NORMAL_95
    return z + (z**3 + z) / (4 * degrees) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * degrees**2)


@dataclass(slots=True)
class RunningMean:
    """The mean of independent samples, by Welford's method."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    @classmethod
    def of(cls, samples: Iterable[float]) -> "RunningMean":
        running = cls()
        for sample in samples:
            running.add(float(sample))
        return running

    def add(self, sample: float) -> None:
        self.count += 1
        step = sample - self.mean
        self.mean += step / self.count
        self.squares += step * (sample - self.mean)

    def merge(self, other: "RunningMean") -> None:
        if not other.count:
            return
        count, step = self.count + other.count, other.mean - self.mean
        self.squares += other.squares + step * step * self.count * other.count / count
        self.mean += step * other.count / count
        self.count = count

    @property
    def variance(self) -> float:
        return self.squares / (self.count - 1) if self.count > 1 else math.inf

    @property
    def ci95(self) -> float:
        """Half the width of the interval: infinite until there are two samples."""
        if self.count < 2:
            return math.inf
        return student_95(self.count - 1) * math.sqrt(self.variance / self.count)
