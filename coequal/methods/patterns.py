"""What the methods see of a pattern: the mean, the deviation and the histogram of its scores."""

from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Bools, Floats, Ints

LEFT_OUT = -1


class Patterns(NamedTuple):
    plays: Ints
    means: Floats
    deviations: Floats
    histograms: Floats  # [pattern, bin], each row summing to 1

    def only(self, kept: Bools) -> "Patterns":
        plays, means, deviations, histograms = self
        return Patterns(plays[kept], means[kept], deviations[kept], histograms[kept])


class Games(NamedTuple):
    """Records whose patterns are numbered from 0, with none missing."""

    patterns: Ints
    scores: Floats

    def only(self, kept: Bools) -> "Games":
        return Games(self.patterns[kept], self.scores[kept])

    def summary(self, edges: Floats) -> Patterns:
        """Bins are closed on the left, and the outer two have no end."""
        plays, bins = np.bincount(self.patterns), len(edges) + 1
        means = np.bincount(self.patterns, self.scores) / plays
        squares = np.bincount(self.patterns, (self.scores - means[self.patterns]) ** 2)
        cells = self.patterns * bins + np.searchsorted(edges, self.scores, side="right")
        counts = np.bincount(cells, minlength=len(plays) * bins).reshape(-1, bins)
        return Patterns(plays, means, np.sqrt(squares / plays), counts / plays[:, None])


def centres_of(points: Floats, labels: Ints) -> Floats:
    """[label, coordinate]: each label's mean point, or zeros where it has no member."""
    sums = np.stack([np.bincount(labels, column) for column in points.T], axis=1)
    return np.asarray(sums / np.maximum(np.bincount(labels), 1)[:, None])


def renumbered(labels: Ints) -> Ints:
    """The same groups, numbered from 0 with no gaps."""
    return np.unique(labels, return_inverse=True)[1]
