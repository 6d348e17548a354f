"""Writing hands in any format. A file appears only once it is whole."""

import gzip
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Any

from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.files import atomic_write
from regretless.replays.formats.acpc import acpc_text
from regretless.replays.formats.csv_rows import COLUMNS, csv_text, hand_rows
from regretless.replays.formats.phh_writer import phh_text
from regretless.replays.hand_log import json_line


class Format(StrEnum):
    ACPC = "acpc"
    PHH = "phh"
    JSONL = "jsonl"
    CSV = "csv"


# The slow part of writing a hand, which any process may do; a Writer takes what it returns.
RENDER: dict[Format, Callable[[HandRecord], Any]] = {
    Format.ACPC: acpc_text,
    Format.PHH: phh_text,
    Format.JSONL: json_line,
    Format.CSV: hand_rows,
}
_BY_SUFFIX = {f".{it}": it for it in Format} | {".log": Format.ACPC, ".phhs": Format.PHH}


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def format_of(path: Path) -> Format:
    if _suffix(path) not in _BY_SUFFIX:
        raise BadInput(f"the name {path} does not show a format: give --to {'|'.join(Format)}")
    return _BY_SUFFIX[_suffix(path)]


@contextmanager
def text_output(path: Path | None) -> Iterator[Callable[[str], object]]:
    """Yields a function that writes UTF-8 to standard output or to `path`, gzipped if so named."""
    with ExitStack() as stack:
        file: Any = sys.stdout.buffer if path is None else stack.enter_context(atomic_write(path))
        if path is not None and path.suffix.lower() == ".gz":
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        try:
            yield lambda text: file.write(text.encode(errors="replace"))
            file.flush()
        except OSError as error:
            if path is not None or isinstance(error, BrokenPipeError):
                raise
            raise RegretlessError(f"cannot write the output: {error.strerror}") from error


@contextmanager
def open_writer(kind: Format, path: Path | None) -> Iterator["Writer"]:
    with text_output(path) as write:
        yield Writer(kind, path, write)


class Writer:
    def __init__(self, kind: Format, path: Path | None, write: Callable[[str], object]) -> None:
        self._kind, self._path, self._write = kind, path, write
        self._count = 0
        self._previous: Any = None

    def add_rendered(self, rendered: Any) -> None:
        self._count += 1
        text = rendered.after(self._previous) if self._kind is Format.ACPC else rendered
        self._previous = rendered
        self._write(self._heading() + text)

    def _heading(self) -> str:
        first = self._count == 1
        if self._kind is Format.CSV and first:
            return csv_text([COLUMNS])
        if self._kind is not Format.PHH:
            return ""
        if self._path is None or _suffix(self._path) != ".phh":
            return ("" if first else "\n") + f"[{self._count}]\n"
        if not first:
            raise BadInput(f"a .phh file holds one hand: call {self._path} .phhs, or give --hand")
        return ""
