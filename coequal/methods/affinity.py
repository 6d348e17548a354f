"""Affinity propagation in bounded memory.

Its matrices are quadratic in the points, so it never sees more than a block of them. Identical
points become one heavier point. The rest are cut into blocks of neighbours, and each block is
clustered alone. Those clusters, as heavier points, are clustered again, which mends the cuts.
"""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import affinity_propagation
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import pairwise_distances_argmin
from sklearn.metrics.pairwise import euclidean_distances

from regretless.coequal.methods.patterns import centres_of, renumbered
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import RegretlessError

BLOCK = 400
ITERATIONS = 1000
_DAMPINGS = (0.8, 0.9, 0.95)  # each steadier and slower than the last
_SETTLING = 4  # exemplars must hold for this many of the damping's time constants
_LEAST_GAIN = 0.03  # a pass that merges a smaller share of the clusters is the last
_TIE_BREAK = 1e-4  # histograms lie on a lattice, and exact ties make the messages oscillate
_MEDIAN_PAIRS = 200_000


class NoConvergence(RegretlessError):
    pass


def median_similarity(points: Floats, rng: np.random.Generator) -> float:
    """The usual default for the preference, estimated from random pairs."""
    first, second = rng.integers(len(points), size=(2, _MEDIAN_PAIRS))
    return -float(np.median(((points[first] - points[second]) ** 2).sum(axis=1)))


def propagate(
    points: Floats, preference: float, rng: np.random.Generator, iterations: int = ITERATIONS
) -> Ints:
    """Each point's cluster. Similarity is the negative of the squared distance."""
    labels: Ints = np.unique(points, axis=0, return_inverse=True)[1].ravel()
    while True:
        centres, weights = centres_of(points, labels), np.bincount(labels)
        exemplars = np.arange(len(centres))
        for block in _blocks(centres, exemplars.copy()):
            chosen = _exemplars(centres[block], weights[block], preference, rng, iterations)
            exemplars[block] = block[chosen]
        labels = renumbered(exemplars)[labels]
        if len(centres) <= BLOCK or labels.max() + 1 > (1 - _LEAST_GAIN) * len(centres):
            return renumbered(pairwise_distances_argmin(points, centres_of(points, labels)))


def _blocks(points: Floats, members: Ints) -> Iterator[Ints]:
    """Halve the points across their longest axis until each part fits."""
    if len(members) <= BLOCK:
        yield members
        return
    spread = points[members] - points[members].mean(axis=0)
    longest = np.linalg.eigh(spread.T @ spread)[1][:, -1]
    for half in np.array_split(members[np.argsort(spread @ longest, kind="stable")], 2):
        yield from _blocks(points, half)


def _exemplars(
    points: Floats, weights: Ints, preference: float, rng: np.random.Generator, iterations: int
) -> Ints:
    """Each point's exemplar. A point that stands for w others pays w times to follow one."""
    costs = weights[:, None] * euclidean_distances(points, squared=True)
    if (totals := costs.sum(axis=0)).min() <= -preference:  # no second exemplar could pay its way
        return np.full(len(points), totals.argmin())
    similarities = -costs * (1 + _TIE_BREAK * rng.random(costs.shape))
    for damping in _DAMPINGS:
        with warnings.catch_warnings(action="error", category=ConvergenceWarning):
            try:
                chosen, labels = affinity_propagation(
                    similarities.astype(np.float32),
                    preference=preference,
                    damping=damping,
                    convergence_iter=round(_SETTLING / (1 - damping)),
                    max_iter=iterations,
                    random_state=0,
                )
            except ConvergenceWarning:
                continue
        return np.asarray(chosen[labels])
    raise NoConvergence(
        f"affinity propagation did not converge in {iterations:,} iterations, even with damping "
        f"{_DAMPINGS[-1]}: raise --iterations, or bring --preference nearer to 0"
    )
