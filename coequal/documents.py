"""Versioned JSON files. They hold cards yet to be dealt, so only their owner may read them."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

from regretless.games.support.errors import BadInput
from regretless.games.support.files import atomic_write, read_lines
from regretless.games.support.parsing import parse_json

VERSION = 1
MAX_CHARACTERS, MAX_LINES = 300_000_000, 5_000_000


@contextmanager
def private_write(path: Path) -> Iterator[BinaryIO]:
    with atomic_write(path) as file:
        keep_private(Path(file.name))
        yield file


def keep_private(path: Path) -> None:
    with suppress(OSError):  # some file systems have no permissions
        path.chmod(0o600)


def save_document(path: Path, kind: str, content: Mapping[str, Any]) -> None:
    text = json.dumps({"format": f"regretless {kind}", "version": VERSION, **content}, indent=1)
    with private_write(path) as file:
        file.write(f"{text}\n".encode())


@contextmanager
def loaded_document(path: Path, kind: str, maker: str) -> Iterator[dict[str, Any]]:
    """Yields the content. Whatever the caller finds wrong with it is said of the file."""
    stranger = BadInput(f"{path} is not a {kind} file, as `regretless coequal {maker}` writes")
    lines, size = list[str](), 0
    for line in read_lines(path):
        if (size := size + len(line)) > MAX_CHARACTERS or len(lines) == MAX_LINES:
            raise BadInput(f"{path} is over {MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines")
        if not lines and line.strip() and not line.lstrip().startswith("{"):
            raise stranger
        lines.append(line)
    try:
        content = parse_json("".join(lines))
    except ValueError as error:
        raise BadInput(f"{path} is damaged or cut off: {error}") from error
    if not isinstance(content, dict) or content.get("format") != f"regretless {kind}":
        raise stranger
    if content.get("version") != VERSION:
        raise BadInput(f"{path} is not of version {VERSION}, the one that this regretless reads")
    try:
        yield content
    except ValueError as error:
        raise BadInput(f"{path} is damaged: {error}") from error
