"""Our own log: one JSON object a line, each a whole hand, written as it ends."""

import codecs
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from regretless.games.notation.json_hands import VERSION_KEY, hand_to_json
from regretless.games.record import HandRecord, HandSink
from regretless.games.support.errors import BadInput, RegretlessError

_LINE_START = f'{{"{VERSION_KEY}":'.encode()
_HEAD_BYTES = 4096


def json_line(hand: HandRecord) -> str:
    return json.dumps(hand_to_json(hand), separators=(",", ":")) + "\n"


class HandLog:
    """Appends hands to a file. If the process dies, at most the line being written is lost."""

    def __init__(self, path: Path | str) -> None:
        self.path = path = Path(path)
        if path.suffix == ".gz":
            raise BadInput(f"cannot log to {path}: a log is plain text, to be gzipped afterwards")
        try:
            self._mid_line = path.is_file() and _ends_mid_line(path)
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("ab", buffering=0)
        except OSError as error:
            raise self._failure(error) from error

    def append(self, hand: HandRecord) -> None:
        line = json_line(hand).encode()
        # A line that was cut off stays, for readers to skip; this one must not be joined to it.
        unwritten = b"\n" + line if self._mid_line else line
        try:
            while unwritten:
                unwritten = unwritten[self._file.write(unwritten) :]
                self._mid_line = bool(unwritten)
        except OSError as error:
            raise self._failure(error) from error

    def close(self) -> None:
        try:
            self._file.close()
        except OSError as error:
            raise self._failure(error) from error

    def _failure(self, error: OSError) -> RegretlessError:
        return RegretlessError(f"cannot write the log {self.path}: {error.strerror or error}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


@contextmanager
def open_log(path: Path | None) -> Iterator[HandSink | None]:
    """The sink for a `--log` option, or None where it was not given."""
    if path is None:
        yield None
    else:
        with HandLog(path) as log:
            yield log.append


def _ends_mid_line(path: Path) -> bool:
    """Also refuses a file that is something other than our log."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES).removeprefix(codecs.BOM_UTF8)
        if not head:
            return False
        first = head.lstrip().partition(b"\n")[0].rstrip()
        if not (first.startswith(_LINE_START) or _LINE_START.startswith(first)):
            raise BadInput(f"{path} is not a regretless hand log, so nothing was added to it")
        file.seek(-1, os.SEEK_END)
        return file.read(1) != b"\n"
