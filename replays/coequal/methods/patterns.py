"""What the methods see of a pattern: the mean, the deviation and the histogram of its scores."""

from typing import NamedTuple

import numpy as np

from games.support.arrays import Bools, Floats, Ints

LEFT_OUT = -1


class Patterns(NamedTuple):
    plays: Ints
    means: Floats
    deviations: Floats
    histograms: Floats  # [pattern, bin], each row summing to 1

    def only(self, kept: Bools) -> "Patterns":
        return Patterns(*(column[kept] for column in self))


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


def centres_of(points: Floats, labels: Ints, weights: Floats | None = None) -> Floats:
    """[label, coordinate]: each label's mean point, or zeros where it has no member."""
    weights = np.ones(len(points)) if weights is None else weights
    sums = np.stack([np.bincount(labels, column * weights) for column in points.T], axis=1)
    totals = np.bincount(labels, weights)
    return np.asarray(sums / np.where(totals > 0, totals, 1)[:, None])


def renumbered(labels: Ints) -> Ints:
    """The same groups, numbered from 0 with no gaps."""
    return np.unique(labels, return_inverse=True)[1]
