"""Ward's hierarchical merging, for clusters of unequal size. Libraries take no weights."""

import numpy as np

from games.support.arrays import Floats, Ints
from replays.coequal.methods.patterns import renumbered


def merge_down(centres: Floats, sizes: Ints, wanted: int) -> Ints:
    """Each cluster's class, after merging whichever two add least to the squared error."""
    forest = _Forest(centres, sizes)
    for _ in range(len(centres) - wanted):
        forest.merge_cheapest()
    return renumbered(forest.roots)


class _Forest:
    """Keeps only each cluster's cheapest partner, so that memory is linear."""

    def __init__(self, centres: Floats, sizes: Ints) -> None:
        self.centres, self.sizes = centres.copy(), sizes.astype(float)
        self.roots = np.arange(len(centres))
        self.alive = np.ones(len(centres), dtype=bool)
        self.partners, self.costs = np.zeros_like(self.roots), np.zeros(len(centres))
        for cluster in range(len(centres)):
            self._find_partner(cluster)

    def merge_cheapest(self) -> None:
        kept = int(self.costs.argmin())
        gone = int(self.partners[kept])
        pair = [kept, gone]
        self.centres[kept] = np.average(self.centres[pair], axis=0, weights=self.sizes[pair])
        self.sizes[kept] += self.sizes[gone]
        self.roots[self.roots == gone] = kept
        self.alive[gone], self.costs[gone] = False, np.inf
        # A union is never cheaper than the cheaper of its parts, so other partners stand.
        for cluster in np.flatnonzero(self.alive & np.isin(self.partners, pair)):
            self._find_partner(int(cluster))

    def _find_partner(self, cluster: int) -> None:
        size, gaps = self.sizes[cluster], self.centres - self.centres[cluster]
        costs = np.einsum("ij,ij->i", gaps, gaps) * size * self.sizes / (size + self.sizes)
        costs[~self.alive] = costs[cluster] = np.inf
        self.partners[cluster], self.costs[cluster] = costs.argmin(), costs.min()
