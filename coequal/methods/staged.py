"""Staged clustering: affinity propagation on histograms, then merging to the number wanted."""

from dataclasses import dataclass

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import pairwise_distances_argmin

from regretless.coequal.methods.affinity import ITERATIONS, median_similarity, propagate
from regretless.coequal.methods.cohesion import ckl
from regretless.coequal.methods.grouping import Grouping
from regretless.coequal.methods.patterns import Patterns, centres_of
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput

PAPER_PREFERENCE = -0.8
MAX_CLUSTERS = 10_000  # merging takes memory quadratic in them
_FINEST_PREFERENCE = -1e-6


@dataclass(frozen=True)
class Stages:
    classes: int = 10
    preference: float | None = PAPER_PREFERENCE  # None is the median similarity
    iterations: int = ITERATIONS
    seed: int = 0


class StagedClasses(Grouping):
    """Numbered from the lowest mean score up. There are no more than distinct histograms."""

    def __init__(self, patterns: Patterns, stages: Stages) -> None:
        self.patterns, histograms = patterns, patterns.histograms
        if len(histograms) < stages.classes:
            raise BadInput(
                f"too few patterns: {len(histograms):,} cannot make {stages.classes:,} classes; "
                "ask for fewer with --classes"
            )
        clusters, self.preference = _first_stage(histograms, stages)
        centres = centres_of(histograms, clusters)
        if len(centres) > MAX_CLUSTERS:
            raise BadInput(
                f"the first stage left over {MAX_CLUSTERS:,} clusters: lower --preference"
            )
        self.clusters, self.clusters_ckl = len(centres), ckl(histograms, clusters, centres)
        merged = _second_stage(centres, stages.classes)[clusters]
        means = centres_of(patterns.means[:, None], merged)[:, 0]
        self.labels = means.argsort().argsort()[merged]

    def place(self, patterns: Patterns) -> Ints:
        return np.asarray(pairwise_distances_argmin(patterns.histograms, self.centres()))

    def name(self, label: int) -> str:
        return f"class {label}"


def _first_stage(histograms: Floats, stages: Stages) -> tuple[Ints, float]:
    """The clusters, and the preference that gave them: halved until there are enough to merge."""
    rng, preference = np.random.default_rng(stages.seed), stages.preference
    preference = median_similarity(histograms, rng) if preference is None else preference
    enough = min(stages.classes, len(np.unique(histograms, axis=0)))
    while True:
        clusters = propagate(histograms, preference, rng, stages.iterations)
        if clusters.max() + 1 >= enough or preference > _FINEST_PREFERENCE:
            return clusters, preference
        preference /= 2


def _second_stage(centres: Floats, wanted: int) -> Ints:
    """Ward's merging. Weighting by size would split common classes and swallow rare ones."""
    if len(centres) <= wanted:
        return np.arange(len(centres))
    return np.asarray(AgglomerativeClustering(wanted).fit_predict(centres))
