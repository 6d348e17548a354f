"""Reservoirs: each keeps a uniform sample of everything that it was ever offered."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Array, Floats, Ints
from regretless.policies.training.deep.infosets import Infosets, Numbering


class Samples(NamedTuple):
    infosets: Infosets
    targets: Floats  # [sample, slot]: regrets or probabilities

    @classmethod
    def joined(cls, parts: Sequence["Samples"]) -> "Samples":
        nodes, codes = zip(*[part.infosets for part in parts], strict=True)
        infosets = Infosets(np.concatenate(nodes), np.concatenate(codes))
        return cls(infosets, np.concatenate([part.targets for part in parts]))


class Reservoir:
    """Samples, each with the weight of the iteration that made it."""

    def __init__(self, capacity: int, slots: int) -> None:
        self.capacity, self.offered = capacity, 0
        self._spots = Infosets(np.zeros(capacity, np.int32), np.zeros(capacity, np.int64))
        self._targets = np.zeros((capacity, slots), np.float32)
        self._weights = np.zeros(capacity, np.float32)

    def __len__(self) -> int:
        return min(self.offered, self.capacity)

    @property
    def bytes(self) -> int:
        return sum(column.nbytes for column in self._columns().values())

    def add(self, samples: Samples, weight: float, rng: np.random.Generator) -> None:
        """Vitter's algorithm R, for many samples at once."""
        arrivals = self.offered + np.arange(len(samples.targets))
        self.offered += len(arrivals)
        places = np.where(arrivals < self.capacity, arrivals, rng.integers(arrivals + 1))
        latest_first = np.flatnonzero(places < self.capacity)[::-1]
        places, winners = np.unique(places[latest_first], return_index=True)
        kept = latest_first[winners]
        self._put(places, Samples(samples.infosets.at(kept), samples.targets[kept]), weight)

    def _put(self, places: Ints, samples: Samples, weight: float) -> None:
        self._spots.nodes[places], self._spots.codes[places] = samples.infosets
        self._targets[places], self._weights[places] = samples.targets, weight

    def rows(self, most: int, rng: np.random.Generator) -> tuple[Samples, Floats]:
        """At most `most` samples to fit a network to, in random order, and their weights."""
        places = rng.choice(len(self), min(most, len(self)), replace=False)
        return Samples(self._spots.at(places), self._targets[places]), self._weights[places]

    def visits(self, nodes: int) -> Ints:
        """How many of the samples are from each node."""
        return np.bincount(self._spots.nodes[: len(self)], minlength=nodes)

    def _columns(self) -> dict[str, Array]:
        return {**self._spots._asdict(), "targets": self._targets, "weights": self._weights}

    def to_arrays(self, name: str) -> dict[str, Array]:
        arrays = {f"{name}.{key}": column[: len(self)] for key, column in self._columns().items()}
        return arrays | {f"{name}.offered": np.array([self.offered])}

    def restore(self, arrays: Mapping[str, Array], name: str) -> None:
        self.offered = int(arrays[f"{name}.offered"][0])
        for key, column in self._columns().items():
            column[: len(self)] = arrays[f"{name}.{key}"]


class MergingReservoir(Reservoir):
    """For small games: gives one row for all the samples that it holds of an information set.

    The row has their weighted mean and their total weight. That changes a squared loss only by a
    constant, so a step on a few hundred rows has the gradient of the whole reservoir.
    """

    def __init__(self, capacity: int, slots: int, numbering: Numbering) -> None:
        super().__init__(capacity, slots)
        self._numbering = numbering
        self._totals = np.zeros((1 + slots, numbering.size))  # of weight, then of weighted targets

    def _put(self, places: Ints, samples: Samples, weight: float) -> None:
        self._count(places, -1)  # an empty place has no weight
        super()._put(places, samples, weight)
        self._count(places, +1)

    def _count(self, places: Ints, sign: int) -> None:
        numbers = self._numbering.numbers(self._spots.at(places))
        weights = self._weights[places].astype(np.float64)
        for total, values in zip(self._totals, (1, *self._targets[places].T), strict=True):
            total += sign * np.bincount(numbers, weights * values, len(total))

    def rows(self, most: int, rng: np.random.Generator) -> tuple[Samples, Floats]:
        numbers = rng.permutation(np.flatnonzero(self._totals[0]))[:most]
        weights = self._totals[0, numbers]
        means = (self._totals[1:, numbers] / weights).T
        return Samples(self._numbering.infosets(numbers), means), weights

    def to_arrays(self, name: str) -> dict[str, Array]:
        return super().to_arrays(name) | {f"{name}.totals": self._totals}

    def restore(self, arrays: Mapping[str, Array], name: str) -> None:
        super().restore(arrays, name)
        self._totals[:] = arrays[f"{name}.totals"]
