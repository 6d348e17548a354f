"""Reading text as people save it, and writing files that are whole and destroy nothing."""

import codecs
import filecmp
import gzip
import io
import itertools
import json
import logging
import os
import re
import secrets
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from regretless.games.support.errors import BadInput, RegretlessError

if TYPE_CHECKING:
    import zipfile

log = logging.getLogger(__name__)

MAX_LINE_CHARACTERS = 1_000_000
MOVED_ASIDE = re.compile(r"\.old-\d+$")
_GZIP_MAGIC = b"\x1f\x8b"
_WINDOWS_FALLBACK = "regretless-cp1252"


class LineTooLong(BadInput):
    """Over `MAX_LINE_CHARACTERS`."""


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


# A library that guesses from the head of a stream would misread an accent that first comes later.
codecs.register_error(_WINDOWS_FALLBACK, _as_windows_text)


def with_home(text: str) -> str:
    """Expands a leading `~/` where no shell has, which would make a folder called `~`."""
    return os.path.expanduser(text) if text.startswith("~/") else text  # noqa: PTH111 (never raises)


def read_lines(path: "Path | zipfile.Path | None") -> Iterator[str]:
    """Stream a text file's lines, each ending in a newline unless the file was cut off there.

    Takes gzip, UTF-8, UTF-16, Latin-1, byte-order marks (also in mid-file) and any line ending.
    With no path, reads standard input.
    """
    name = path or "standard input"
    try:
        with ExitStack() as stack:
            raw: Any = stack.enter_context(
                path.open("rb") if path else open(0, "rb", closefd=False)  # noqa: SIM115
            )
            if raw.peek(2).startswith(_GZIP_MAGIC):
                raw = stack.enter_context(gzip.GzipFile(fileobj=raw))
            text = io.TextIOWrapper(
                raw, json.detect_encoding(raw.peek(4)), errors=_WINDOWS_FALLBACK
            )
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise LineTooLong(f"{name}: a line is over {MAX_LINE_CHARACTERS:,} characters")
                yield line.replace("\ufeff", "")
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise BadInput(f"{name}: the gzip data is damaged or cut off") from error
    except OSError as error:
        raise BadInput(f"cannot read {name}: {error.strerror or error}") from error


def move_aside(path: Path) -> None:
    """Rename a file or folder that holds anything to the first free `NAME.old-N`, and say so.

    The mark comes last, so that a script's `*.log` finds what it found the first time.
    """
    if any(path.iterdir()) if path.is_dir() else path.is_file() and path.stat().st_size:
        names = (path.with_name(f"{path.name}.old-{number}") for number in itertools.count(1))
        aside = next(name for name in names if not os.path.lexists(name))
        path.rename(aside)
        log.warning("moved the earlier %s aside, to %s", path, aside)


@contextmanager
def atomic_write(path: Path, keep_old: bool = True) -> Iterator[BinaryIO]:
    """Write beside `path`, then rename: after any failure the old file is still whole.

    After success it has been moved aside, unless it had the same bytes or `keep_old` is off.
    """
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            if keep_old and path.is_file() and not filecmp.cmp(path, draft, shallow=False):
                move_aside(path)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise RegretlessError(f"cannot write {path}: {error.strerror or error}") from error
