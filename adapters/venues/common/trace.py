"""A record of the wire, for finding out what a venue really said."""

import json
import logging
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO, Literal

from regretless.adapters.venues.common.keys import Secrets
from regretless.games.support.errors import BadInput

log = logging.getLogger(__name__)

TRACE_FORMAT = 1


class WireTrace:
    """JSON lines with no keys in them. The file and its predecessor, `NAME.1`, share the cap."""

    def __init__(self, path: Path | None, megabytes: float, secrets: Secrets) -> None:
        if not 0.001 <= megabytes <= 1e6:
            raise BadInput(f"--trace-mb must be from 0.001 to 1,000,000, not {megabytes:g}")
        self._path, self._room, self._secrets = path, int(megabytes * 1e6 / 2), secrets
        self._file: BinaryIO | None = None

    def open(self) -> None:
        if self._path is None:
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if self._path.is_file() and self._path.stat().st_size:
                _check_is_trace(self._path)
            self._file = self._path.open("ab", buffering=0)
        except OSError as error:
            raise BadInput(f"cannot write {self._path}: {error.strerror or error}") from error

    def write(self, way: Literal["in", "out", "note"], channel: str, data: Any) -> None:
        if self._file is None or self._path is None:
            return
        entry = {"trace": TRACE_FORMAT, "time": round(time.time(), 3), "way": way, "on": channel}
        line = json.dumps(entry | {"data": self._secrets.strike_all(data)}) + "\n"
        if len(line) > self._room:
            line = json.dumps(entry | {"data": f"{len(line)} bytes left out"}) + "\n"
        try:
            if self._path.is_file() and self._file.tell() + len(line) > self._room:
                self._file.close()
                self._path.replace(self._path.with_name(f"{self._path.name}.1"))
                self._file = self._path.open("ab", buffering=0)
            self._file.write(line.encode())
        except OSError as error:  # a full disk must not cost the seat
            log.warning("the trace stops here", extra={"file": str(self._path), "why": str(error)})
            self.close()

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):
                self._file.close()
            self._file = None


def _check_is_trace(path: Path) -> None:
    """Old lines are dropped in time, so a file of anything else must be left alone."""
    mark = b'{"trace":'
    with path.open("rb") as file:
        if file.read(len(mark)) != mark:
            raise BadInput(f"{path} exists and is not a trace: give --trace another name")
