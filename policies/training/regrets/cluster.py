"""Sampled training on a Dask cluster.

In each round every worker takes its share of the regrets and trains on its own deals, and the
results are added up. With the whole regrets, each would correct the same error, and the sum would
overshoot.
"""

import copy
import logging
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from typing import Any

import numpy as np

from regretless.games.support.arrays import Array
from regretless.games.support.errors import RegretlessError, import_extra
from regretless.policies.training.regrets.trainers import (
    DEALS_AT_ONCE,
    RegretTrainer,
    SampledTrainer,
)

log = logging.getLogger(__name__)

_ATTEMPTS = 4
_ENTRIES_PER_ITERATION = 16  # a round walks for several times as long as the table takes to send
_MOST_LAG = 0.25  # of the iterations so far, since early strategies change fast


def _walk_share(
    shell: SampledTrainer, tables: Array, first: int, end: int, threads: int, share: float
) -> Array:
    trainer = copy.copy(shell)
    trainer.tables, trainer.jobs = tables.copy(), threads
    for name in ("total", "weight", "average"):
        trainer.tables[name] *= share
    trainer.walk(first, end)
    return trainer.tables


def merge(results: Iterator[Array]) -> Array:
    """Sums are added. The TD states, which are running means, take the mean."""
    merged, count = next(results).copy(), 1
    for count, result in enumerate(results, 2):
        for name in ("total", "average"):
            merged[name] += result[name]
        for name in ("smoothed", "learned"):
            merged[name] += (result[name] - merged[name]) / count
    if count > 1:
        merged["weight"] = np.maximum(merged["total"] + merged["learned"], 0)
    return merged


class ClusterTrainer:
    def __init__(self, trainer: RegretTrainer, client: Any) -> None:
        """`client` is Dask's."""
        assert isinstance(trainer, SampledTrainer)
        self._trainer, self._client = trainer, client
        self._shell: Any = None

    @property
    def iterations(self) -> int:
        return self._trainer.iterations

    @iterations.setter
    def iterations(self, count: int) -> None:
        self._trainer.iterations = count

    @property
    def settings(self) -> Mapping[str, Any]:
        return self._trainer.settings

    def convergence(self) -> Mapping[str, float]:
        return self._trainer.convergence()

    def state(self) -> Mapping[str, Array]:
        return self._trainer.state()

    def restore(self, arrays: Mapping[str, Array]) -> None:
        self._trainer.restore(arrays)

    def advance(self, most: int) -> None:
        lost = (CancelledError, OSError, import_extra("distributed", "cluster").KilledWorker)
        for _ in range(_ATTEMPTS):
            try:
                return self._round(most)
            except lost:
                self._shell = None
                log.warning("a worker was lost; its round will be done again")
        raise RegretlessError("the cluster keeps losing work; the last checkpoint is safe")

    def _round(self, most: int) -> None:
        trainer, client, done = self._trainer, self._client, self.iterations
        threads: dict[str, int] = client.nthreads()
        if not threads:
            raise RegretlessError("the Dask cluster has no workers")
        if self._shell is None:
            shell = copy.copy(trainer)
            shell.tables = trainer.tables[:, :0]
            [self._shell] = client.scatter([shell], broadcast=True, hash=False)
        cores = sum(threads.values())
        each = max(trainer.layout.entries // _ENTRIES_PER_ITERATION, DEALS_AT_ONCE)
        count = min(most, each * cores, max(int(_MOST_LAG * done), 64 * cores))
        edges = (done + np.cumsum([0, *threads.values()]) * count // cores).tolist()
        [tables] = client.scatter([trainer.tables], broadcast=True, hash=False)
        futures = [
            client.submit(
                *(_walk_share, self._shell, tables, first, end, threads[worker]),
                share=threads[worker] / cores,
                workers=[worker],
                allow_other_workers=True,
                pure=False,
            )
            for worker, first, end in zip(threads, edges, edges[1:], strict=False)
        ]
        trainer.tables = merge(future.result() for future in futures)
        trainer.iterations += count
