"""Running generators in other processes, with their output in order and in flat memory."""

import pickle
import tempfile
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

from regretless.games.support.errors import RegretlessError

_BATCH = 2_000

Task = TypeVar("Task")
Item = TypeVar("Item")


def streams_of(
    work: Callable[[Task], Iterator[Item]], tasks: Sequence[Task], jobs: int
) -> Generator[Iterator[Item], None, None]:
    """`work(task)` for each task. An error arrives where it would with one job."""
    if jobs == 1 or len(tasks) == 1:
        yield from map(work, tasks)
        return
    from joblib import Parallel, delayed

    try:
        with tempfile.TemporaryDirectory(
            prefix="regretless-", ignore_cleanup_errors=True
        ) as folder:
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
    except OSError as error:
        raise RegretlessError(
            f"cannot write a temporary file: {error.strerror or error}"
        ) from error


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
