"""When a session stops, and the switches that a signal or a remote command may throw."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import FrameType

_CTRL_C_WAIT = 2.0  # seconds for the hand to end: someone is at the keyboard


@dataclass(frozen=True, slots=True)
class Limits:
    """Reasons to leave. None is no limit."""

    hands: int | None = None  # at each table
    stop_loss: float | None = None  # chips, over all tables
    seconds: float | None = None
    idle: float | None = None  # seconds without a turn or a result; None is the table's default


class Controls:
    """Plain flags that the session polls, so any thread or signal handler may set them."""

    def __init__(self) -> None:
        self.paused = False
        self.leaving: str | None = None  # why
        self.leave_by = math.inf  # on `time.monotonic`, even in mid-hand

    def leave(self, reason: str, within: float = math.inf) -> None:
        """Leave each table when its hand ends, or after `within` seconds if that is sooner."""
        self.leaving = self.leaving or reason
        self.leave_by = min(self.leave_by, time.monotonic() + within)


@contextmanager
def leaving_on_signals(controls: Controls) -> Iterator[None]:
    """SIGTERM leaves after the hand, Ctrl-C waits for it only briefly, and a repeat not at all."""

    def on_signal(number: int, _frame: FrameType | None) -> None:
        reason, wait = (
            ("Ctrl-C", _CTRL_C_WAIT) if number == signal.SIGINT else ("SIGTERM", math.inf)
        )
        controls.leave(reason, 0 if controls.leaving else wait)

    in_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
    before = {number: signal.signal(number, on_signal) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
