"""An entry's process, started bare and watched, and what came of it."""

import json
import os
import re
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

from regretless.games.support.errors import RegretlessError
from regretless.games.support.text import quoted

_SAMPLE_EVERY = 0.02
_KEPT = ("SYSTEMROOT", "LD_LIBRARY_PATH")  # without which some Pythons do not start
_TAIL_BYTES = 2**16
LONGEST_START = 600.0  # seconds that the trial waits, which is more than any venue will
LONGEST_REPLY = 60.0
LONGEST_EXIT = 10.0


class EntryProcess:
    """It gets an empty home in `scratch`, and of our environment no key and no path."""

    def __init__(
        self, command: Sequence[str], folder: Path, scratch: Path, variables: Mapping[str, str]
    ) -> None:
        self._out, self._err, self.home = scratch / "out", scratch / "err", scratch / "home"
        self.home.mkdir()
        environment = {name: os.environ[name] for name in _KEPT if name in os.environ}
        environment |= {"PATH": os.defpath, "HOME": str(self.home), "TMPDIR": str(scratch)}
        self.started, self.peak_bytes = time.monotonic(), 0
        try:
            with self._out.open("wb") as out, self._err.open("wb") as err:
                self._process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env=environment | dict(variables),
                    stdin=subprocess.DEVNULL,
                    stdout=out,
                    stderr=err,
                )
        except OSError as error:
            raise RegretlessError(f"cannot start {command[0]}: {error.strerror}") from error
        threading.Thread(target=self._watch_memory, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if it is still running."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def logs(self) -> str:
        return _tail(self._err)

    def report(self) -> dict[str, Any]:
        """Its closing report, or nothing if it gave none."""
        last_line = _tail(self._out).rstrip().rpartition("\n")[2]
        with suppress(ValueError, TypeError):
            return dict(json.loads(last_line))
        return {}

    def _watch_memory(self) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            while self.running:
                self.peak_bytes = max(self.peak_bytes, _peak_of(process))
                time.sleep(_SAMPLE_EVERY)


def _peak_of(process: psutil.Process) -> int:
    """Linux keeps the high-water mark, which catches a peak between two samples."""
    with suppress(OSError):
        status = Path(f"/proc/{process.pid}/status").read_text()
        if mark := re.search(r"VmHWM:\s*(\d+) kB", status):
            return 1024 * int(mark[1])
    return int(process.memory_info().rss)


def _tail(path: Path) -> str:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        return file.read().decode(errors="replace")


@dataclass(slots=True)
class Trial:
    hands: int = 0
    fallbacks: int = 0
    ready_seconds: float | None = None  # from launch to its first word
    slowest_decision_ms: float | None = None
    peak_memory_mb: float = 0.0
    size_mb: float = 0.0
    forbidden_imports: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)  # the venue would fail it, or it plays blind
    warnings: list[str] = field(default_factory=list)
    logs: str = ""

    def hear_out(self, entry: EntryProcess) -> None:
        """The dealer has hung up. Wait for the entry to end, and take in its own account."""
        status, report = entry.wait(LONGEST_EXIT), entry.report()
        self.logs, self.peak_memory_mb = entry.logs(), round(entry.peak_bytes / 1e6, 1)
        self.fallbacks = report.get("fallbacks", 0)
        self.slowest_decision_ms = report.get("slowest_decision_ms")
        last_words = quoted(self.logs.rstrip().rpartition("\n")[2], 300)
        if status is None:
            self.problems.append(f"it was still running {LONGEST_EXIT:g} s after the match")
        elif self.fallbacks:
            self.problems.append(f"the policy failed in {self.fallbacks} turns: {last_words}")
        elif status:
            self.problems.append(f"it exited with status {status}: {last_words}")
        elif self.logs.strip():
            self.warnings.append(f"it logged {last_words}")
