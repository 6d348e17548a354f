"""What either method makes of the patterns."""

from abc import ABC, abstractmethod

from regretless.coequal.methods.cohesion import ckl
from regretless.coequal.methods.patterns import LEFT_OUT, Patterns, centres_of
from regretless.games.support.arrays import Floats, Ints


class Grouping(ABC):
    patterns: Patterns
    labels: Ints  # by pattern, or LEFT_OUT

    @abstractmethod
    def place(self, patterns: Patterns) -> Ints:
        """The classes in which other patterns would fall."""

    @abstractmethod
    def name(self, label: int) -> str: ...

    def centres(self) -> Floats:
        """[label, bin]: the histograms from which ckl is measured."""
        return self.mean_histograms()

    def mean_histograms(self) -> Floats:
        kept = self.labels != LEFT_OUT
        return centres_of(self.patterns.histograms[kept], self.labels[kept])

    def ckl(self, centres: Floats | None = None) -> float:
        kept = self.labels != LEFT_OUT
        centres = self.centres() if centres is None else centres
        return ckl(self.patterns.histograms[kept], self.labels[kept], centres)
