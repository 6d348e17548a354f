"""Streams that wait in temporary files: from other processes, or to be read backwards."""

import pickle
import tempfile
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Generic, TypeVar

from regretless.games.support.errors import RegretlessError

_BATCH, _SMALL_BATCH = 2_000, 200

Task = TypeVar("Task")
Item = TypeVar("Item")


class Spool(Generic[Item]):
    def __init__(self, file: IO[bytes], items: Iterator[Item]) -> None:
        self._file, self._starts = file, list[int]()
        while batch := list(islice(items, _SMALL_BATCH)):
            self._starts.append(file.tell())
            pickle.dump(batch, file)

    def _batch(self, start: int) -> list[Item]:
        self._file.seek(start)
        return list(pickle.load(self._file))  # ours, from a file that only this user can open

    def __iter__(self) -> Iterator[Item]:
        return (item for start in self._starts for item in self._batch(start))

    def __reversed__(self) -> Iterator[Item]:
        return (item for start in self._starts[::-1] for item in self._batch(start)[::-1])


@contextmanager
def spooled(items: Iterable[Item]) -> Iterator[Spool[Item]]:
    with _temporary_files(), tempfile.TemporaryFile() as file:
        yield Spool(file, iter(items))


@contextmanager
def _temporary_files() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = error.strerror or error
        raise RegretlessError(f"cannot write a temporary file: {reason}") from error


def streams_of(
    work: Callable[[Task], Iterator[Item]], tasks: Sequence[Task], jobs: int
) -> Generator[Iterator[Item], None, None]:
    """`work(task)` for each task. An error arrives where it would with one job."""
    if jobs == 1 or len(tasks) == 1:
        yield from map(work, tasks)
        return
    from joblib import Parallel, delayed

    with (
        _temporary_files(),
        tempfile.TemporaryDirectory(prefix="regretless-", ignore_cleanup_errors=True) as folder,
    ):
        calls = (
            delayed(_spool)(work, task, Path(folder, str(index)))
            for index, task in enumerate(tasks)
        )
        finished = Parallel(min(jobs, len(tasks)), return_as="generator")(calls)
        try:
            for spool, error in finished:
                yield _unspool(spool, error)
        finally:
            with warnings.catch_warnings(action="ignore"):  # that unread work was dropped
                finished.close()


def _spool(
    work: Callable[[Task], Iterator[Item]], task: Task, path: Path
) -> tuple[Path, RegretlessError | None]:
    failure = None

    def until_failure() -> Iterator[Item]:
        nonlocal failure
        try:
            yield from work(task)
        except RegretlessError as error:
            failure = error

    items = until_failure()
    with path.open("wb") as file:
        while batch := list(islice(items, _BATCH)):
            pickle.dump(batch, file)
    return path, failure


def _unspool(path: Path, failure: RegretlessError | None) -> Iterator[Item]:
    with path.open("rb") as file:
        while file.peek(1):
            yield from pickle.load(file)  # ours, from a folder that only this user can open
    path.unlink()
    if failure:
        raise failure
