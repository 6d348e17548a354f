"""Checking the files that a command will write, before it does any work."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from games.support.errors import BadInput


def check_outputs(inputs: Sequence[Path], *outputs: Path | None) -> None:
    """Refuse outputs that cannot be written, or that would replace what is being read."""
    written = [path for path in outputs if path is not None]
    read = [source.resolve() for source in inputs]
    if len({path.resolve() for path in written}) < len(written):
        raise BadInput(f"{written[0]} is named for two outputs")
    for path in written:
        _require_writable(path)
        in_a_read_folder = path.is_file() and any(it in path.resolve().parents for it in read)
        if path.resolve() in read or (in_a_read_folder and _is_a_log(path)):
            raise BadInput(f"{path} is one of the files being read: write to another")


def refuse_to_replace_a_log(option: str, path: Path | None) -> None:
    """For outputs that are not logs: `--html *.log` would put the page over the first of them."""
    if path is not None and path.is_file() and _is_a_log(path):
        raise BadInput(f"{path} is a hand log: {option} takes the name of the file to write")


def _require_writable(path: Path) -> None:
    """Tries the nearest folder that exists, so that a refused command leaves no new one."""
    try:
        if path.is_dir():
            raise BadInput(f"{path} is a folder: name a file to write")
        folder = next(it for it in path.absolute().parents if it.exists())
        with tempfile.NamedTemporaryFile(dir=folder, prefix=".", suffix=".part"):
            pass
    except OSError as error:
        raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _is_a_log(path: Path) -> bool:
    from replays.files import NotALog, read_file

    try:
        next(read_file(path), None)
    except NotALog:
        return False
    except BadInput:
        pass  # a log of an unknown game, or a damaged one
    return True
