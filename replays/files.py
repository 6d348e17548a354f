"""Finding log files, and reading each in whichever formats its content shows."""

import lzma
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.files import MOVED_ASIDE, LineTooLong, read_lines
from regretless.replays.formats.parsing import Broken, Line, Parsed
from regretless.replays.formats.registry import READ_FORMATS, Input, find_signature, input_of

TITLE_LINES = 1_000
TITLE_CHARACTERS = 2_000_000
# A password is a RuntimeError, and so is an unknown compression.
_ZIP_FAULTS = (zipfile.BadZipFile, lzma.LZMAError, RuntimeError, UnicodeError)


class NotALog(BadInput):
    """Nothing in the file looks like a hand."""


class LogFile(NamedTuple):
    path: Path
    given: Path  # the file itself, or the folder in which it was found
    member: str = ""  # where `path` is a zip archive

    def __str__(self) -> str:
        return str(self.path / self.member.lstrip("/"))

    @property
    def named(self) -> bool:
        """Whether the user asked for this very file."""
        return self.path == self.given and not self.member


def find_files(paths: Iterable[Path | str]) -> list[LogFile]:
    """Folders and zip archives are searched by name, without hidden files or those moved aside."""
    files = []
    for given in map(Path, paths):
        if not os.path.exists(given):  # noqa: PTH110 (Path.exists can raise)
            raise BadInput(f"cannot read {given}: no such file or folder")
        inside = _files_under(given) if given.is_dir() else [given]
        found = [LogFile(path, given, member) for path in inside for member in _members(path)]
        if not found:
            raise BadInput(
                f"the {'folder' if given.is_dir() else 'archive'} {given} holds no files"
            )
        files += found
    return files


def _members(path: Path) -> list[str]:
    if path.suffix.lower() != ".zip":
        return [""]
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (OSError, ValueError, *_ZIP_FAULTS) as error:
        raise BadInput(f"cannot read the zip archive {path}: {error}") from error
    return _visible_in_order([it for it in {*names} if it and "/." not in it and it[-1] != "/"])


@lru_cache(maxsize=1)
def _archive(path: Path, version: int) -> zipfile.ZipFile:
    """Kept open from member to member, since opening reads the list of them all."""
    return zipfile.ZipFile(path)


close_archives = _archive.cache_clear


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

    visible = (name for name in names if not name.startswith(".") and not MOVED_ASIDE.search(name))
    return sorted(visible, key=padded)


def read_file(file: LogFile, game: Game | None = None) -> Iterator[Parsed]:
    """Each hand of one file, played through the rules, or else why it could not be."""
    sections = _Sections(file)
    while kind := sections.next_format:
        try:
            yield from kind.read(sections.lines(), game)
        except BadInput as error:
            raise BadInput(f"{file}: {error}") from error
    if sections.damage:
        yield sections.damage


def is_a_log(path: Path) -> bool:
    """Even a damaged one, or an archive with one inside."""

    def has_hands(file: LogFile) -> bool:
        try:
            return _Sections(file).next_format is not None
        except NotALog:
            return False

    try:
        return any(map(has_hands, find_files([path])))
    except BadInput:
        return True
    finally:
        close_archives()


class _Sections:
    """A file's numbered lines, a format at a time: people join one site's log to another's."""

    def __init__(self, file: LogFile) -> None:
        self.next_format: Input | None = None
        self.damage: Broken | None = None
        self._file = file
        self._held: list[Line] = []
        path, _, member = file
        try:
            inside = member and zipfile.Path(_archive(path, path.stat().st_mtime_ns), member)
            self._lines = enumerate(read_lines(inside or path), 1)
            self._find_first_hand()
        except LineTooLong as error:
            raise NotALog(str(error)) from error
        except (OSError, *_ZIP_FAULTS) as error:
            raise BadInput(f"cannot read {file}: {error}") from error

    def _find_first_hand(self) -> None:
        characters = 0
        for number, line in self._lines:
            characters += len(line)
            if len(self._held) > TITLE_LINES or characters > TITLE_CHARACTERS:
                break
            if not line.isspace():
                self._held.append((number, line))
                if signature := find_signature(line):
                    self.next_format = input_of(signature)
                    return
        problem = f"holds no hand in {READ_FORMATS} format" if self._held else "is empty"
        raise NotALog(f"{self._file} {problem}")

    def lines(self) -> Iterator[Line]:
        """Up to the next format. Damage ends them quietly, so that a reader gives what it holds."""
        kind, self.next_format, number = self.next_format, None, self._held[-1][0]
        yield from self._held
        try:
            for number, line in self._lines:
                if (sign := find_signature(line)) and (found := input_of(sign)) is not kind:
                    self.next_format, self._held = found, [(number, line)]
                    return
                yield number, line
        except (BadInput, *_ZIP_FAULTS) as error:
            reason = str(error).removeprefix(f"{self._file}: ")
            self.damage = Broken(number + 1, f"{reason}, so the rest of the file is not read")
