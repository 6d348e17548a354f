"""ckl, the paper's measure of how alike the members of a class are. Lower is better."""

import numpy as np

from regretless.games.support.arrays import Floats, Ints

SMOOTHING = 1e-4  # added to every bin's share, so that an empty bin gives a finite divergence


def ckl(histograms: Floats, labels: Ints, centres: Floats) -> float:
    """The mean over classes of the mean divergence, in nats, from a member to its centre."""
    members, middles = _smoothed(histograms), _smoothed(centres)[labels]
    divergences = (members * np.log(members / middles)).sum(axis=1)
    sizes = np.bincount(labels)
    by_class = np.bincount(labels, divergences)[sizes > 0] / sizes[sizes > 0]
    return max(float(by_class.mean()), 0.0)


def _smoothed(histograms: Floats) -> Floats:
    return np.asarray((histograms + SMOOTHING) / (1 + SMOOTHING * histograms.shape[1]))
