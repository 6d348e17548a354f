"""A thread that runs calls in order, and that can be left behind when one of them hangs."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

Result = TypeVar("Result")
_Job = tuple[Callable[[], Any], asyncio.Future[Any]]

MAX_THREADS = 4


class Worker:
    """Unlike an executor's, its threads are daemons: a hung call cannot keep the process alive."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._threads: list[threading.Thread] = []
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()

    def submit(self, call: Callable[[], Result]) -> asyncio.Future[Result]:
        """Queue `call`. It is skipped if the future is cancelled before it starts."""
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._jobs.put((call, future))
        if not self._threads:
            self._start_thread()
        return future

    @property
    def replaceable(self) -> bool:
        return sum(thread.is_alive() for thread in self._threads) < MAX_THREADS

    def replace(self) -> None:
        """Hand the waiting calls to a new thread. The old one ends if its call ever returns."""
        old, self._jobs = self._jobs, SimpleQueue()
        with suppress(Empty):
            while True:
                self._jobs.put(old.get_nowait())
        old.put(None)
        self._start_thread()

    def stop(self) -> None:
        self._jobs.put(None)

    def _start_thread(self) -> None:
        thread = threading.Thread(target=_serve, args=(self._jobs,), name=self._name, daemon=True)
        thread.start()
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]


def _serve(jobs: SimpleQueue[_Job | None]) -> None:
    while job := jobs.get():
        call, future = job
        if future.cancelled():
            continue
        result, failure = None, None
        try:
            result = call()
        except BaseException as error:
            failure = _fit_for_a_future(error)
        with suppress(RuntimeError):  # the event loop has closed, so nobody is waiting
            future.get_loop().call_soon_threadsafe(_settle, future, result, failure)


def _fit_for_a_future(error: BaseException) -> Exception:
    """`sys.exit()` in a policy must not end the session, and a future refuses StopIteration."""
    if isinstance(error, Exception) and not isinstance(error, StopIteration):
        return error
    return RuntimeError(f"the call raised {error!r}")


def _settle(future: asyncio.Future[Any], result: Any, failure: Exception | None) -> None:
    if future.cancelled():
        return
    if failure is None:
        future.set_result(result)
    else:
        future.set_exception(failure)
