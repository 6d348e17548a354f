"""Finding log files, and reading one in whichever format its content shows."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.files import LineTooLong, read_lines
from regretless.replays.formats.parsing import Broken, Line, Parsed
from regretless.replays.formats.registry import INPUTS

TITLE_LINES = 1_000
TITLE_CHARACTERS = 2_000_000


class NotALog(BadInput):
    """Nothing in the file looks like a hand."""


class LogFile(NamedTuple):
    path: Path
    given: Path  # the file itself, or the folder in which it was found


def find_files(paths: Iterable[Path | str]) -> list[LogFile]:
    """Folders are searched in order of name, without hidden files."""
    sources = []
    for given in map(Path, paths):
        if not os.path.exists(given):  # noqa: PTH110 (Path.exists can raise)
            raise BadInput(f"cannot read {given}: no such file or folder")
        found = list(_files_under(given)) if given.is_dir() else [given]
        if not found:
            raise BadInput(f"the folder {given} holds no files")
        sources += [LogFile(path, given) for path in found]
    return sources


def _files_under(top: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BadInput(f"cannot read {error.filename}: {error.strerror}")

    for folder, subfolders, names in os.walk(top, onerror=refuse):
        subfolders[:] = _visible_in_order(subfolders)
        yield from filter(Path.is_file, [Path(folder, name) for name in _visible_in_order(names)])


def _visible_in_order(names: list[str]) -> list[str]:
    """Numbers go by value, so that 2.phh comes before 10.phh."""

    def padded(name: str) -> tuple[str, str]:
        return re.sub(r"\d+", lambda digits: digits[0].zfill(40), name), name

    return sorted((name for name in names if not name.startswith(".")), key=padded)


class _Lines:
    """A file's numbered lines. Damage ends them quietly, so that a reader gives what it holds."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damage: Broken | None = None

    def __iter__(self) -> Iterator[Line]:
        number = 0
        try:
            for number, line in enumerate(read_lines(self.path), 1):
                yield number, line
        except BadInput as error:
            if not number and isinstance(error, LineTooLong):
                raise NotALog(str(error)) from error
            if not number:
                raise
            reason = str(error).removeprefix(f"{self.path}: ")
            self.damage = Broken(number + 1, f"{reason}, so the rest of the file is not read")


def read_file(path: Path, game: Game | None = None) -> Iterator[Parsed]:
    """Each hand of one file, played through the rules, or else why it could not be."""
    source = _Lines(path)
    lines = iter(source)
    entries = _choose_reader(path, lines, game)
    try:
        yield from entries
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error
    if source.damage:
        yield source.damage


def _choose_reader(path: Path, rest: Iterator[Line], game: Game | None) -> Iterator[Parsed]:
    head: list[Line] = []
    lines, characters = chain(head, rest), 0
    for number, line in rest:
        if len(head) > TITLE_LINES or characters > TITLE_CHARACTERS:
            break
        characters += len(line)
        if line.isspace():
            continue
        head.append((number, line))
        for signature, read in INPUTS.values():
            if signature.match(line):
                return read(lines, game)
    if not head:
        raise NotALog(f"{path} is empty")
    raise NotALog(f"{path} holds no hand in a format that is read: {', '.join(INPUTS)}")
