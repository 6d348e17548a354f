"""Checking the files that a command will write, before it does any work."""

import os
import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from regretless.games.support.errors import BadInput


def check_outputs(
    inputs: Sequence[Path], *outputs: Path | None, converted_log: Path | None = None
) -> None:
    """Refuse outputs that cannot be written, or that would displace an input or a hand log.

    Any other file is moved aside when its successor is whole. Only a `converted_log` may take
    a log's name: anything else there is a slip, as in `--html *.log`.
    """
    written = [path for path in (*outputs, converted_log) if path is not None]
    read = [source.resolve() for source in inputs]
    if len({path.resolve() for path in written}) < len(written):
        raise BadInput(f"{written[0]} is named for two outputs")
    for path in written:
        _require_writable(path)
        is_a_log, target = path.is_file() and _is_a_log(path), path.resolve()
        if target in read or (is_a_log and any(it in target.parents for it in read)):
            raise BadInput(f"{path} is one of the files being read: write to another")
        if is_a_log and path != converted_log:
            raise BadInput(f"{path} is a hand log: name a file to write")


def files_named(*options: str | Path | None) -> list[Path]:
    """The files among options that may name one, such as a game or `agent,blueprint=big.npz`."""
    texts = [str(option) for option in options if option is not None]
    words = [word for text in texts for word in (text, *re.split("[,=:]", text))]
    return [Path(word) for word in words if os.path.isfile(word)]  # noqa: PTH113 (never raises)


def _require_writable(path: Path) -> None:
    """Tries the nearest folder that exists, so that a refused command leaves no new one."""
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder: name a file to write")
        if path.exists() and not path.is_file():
            raise BadInput(f"{path} is a device or a pipe: name a file to write")
        folder = next(it for it in path.absolute().parents if it.exists())
        with tempfile.NamedTemporaryFile(dir=folder, prefix=".", suffix=".part"):
            pass
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _is_a_log(path: Path) -> bool:
    from regretless.replays.files import is_a_log

    return is_a_log(path)
