"""Running tasks in this process, on several cores or on a Dask cluster."""

import logging
import threading
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from regretless.adapters.cluster import connect_cluster
from regretless.games.support.errors import BadInput, RegretlessError, import_extra
from regretless.games.support.text import quoted

log = logging.getLogger(__name__)

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_JOBS = 256
_ATTEMPTS = 4
_AHEAD = 32  # tasks for each worker, which bounds the results that wait their turn
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class Workers:
    jobs: int = 1
    cluster: str | None = None  # the address of a Dask scheduler

    def __post_init__(self) -> None:
        if not 1 <= self.jobs <= MAX_JOBS:
            raise BadInput(f"the number of jobs must be from 1 to {MAX_JOBS}, not {self.jobs}")

    @property
    def in_process(self) -> bool:
        return self.jobs == 1 and self.cluster is None

    def map(self, work: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
        """Each item's result, in order. The work of a lost worker is done again."""
        if self.cluster is not None:
            return _on_cluster(self.cluster, work, items)
        if self.jobs > 1:
            return _on_cores(self.jobs, work, items)
        return (work(item) for item in items)


def _on_cores(
    jobs: int, work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result]:
    from joblib import Parallel, delayed

    coming, waiting, losses = iter(items), deque[Item](), 0
    while waiting := waiting or deque(islice(coming, jobs * _AHEAD)):
        parallel = Parallel(jobs, return_as="generator", batch_size=1, max_nbytes=None)
        results = None
        try:
            results = parallel([delayed(work)(item) for item in waiting])
            for result in results:
                waiting.popleft()
                losses = 0
                yield result
        except BrokenExecutor as error:
            losses += 1
            if losses == _ATTEMPTS:
                raise _keeps_dying() from error
            log.warning("a worker was lost; its hands will be played again")
        finally:
            if results is not None:
                with warnings.catch_warnings(action="ignore"):  # that work is being cancelled
                    results.close()


def _on_cluster(
    address: str, work: Callable[[Item], Result], items: Iterable[Item]
) -> Generator[Result]:
    distributed = import_extra("distributed", "cluster")
    with connect_cluster(address) as client:
        if not client.nthreads():
            log.warning("waiting for the cluster to have a worker", extra={"cluster": address})
        coming, running = iter(items), deque[Any]()
        while True:
            room = _AHEAD * max(sum(client.nthreads().values()), 1) - len(running)
            for item in islice(coming, max(room, 0)):
                running.append(client.submit(_alone, work, item, pure=False))
            if not running:
                return
            try:  # the scheduler itself moves the work of a lost worker to another
                yield running.popleft().result()
            except distributed.KilledWorker as error:
                raise _keeps_dying() from error
            except distributed.client.FutureCancelledError as error:
                raise RegretlessError(f"lost the Dask scheduler at {quoted(address)}") from error


def _alone(work: Callable[[Item], Result], item: Item) -> Result:
    """One task at a time in a process: a user's policy need not be safe for threads."""
    with _ONE_AT_A_TIME:
        return work(item)


def _keeps_dying() -> RegretlessError:
    return RegretlessError("workers keep dying on the same hands: try without --jobs or --cluster")
