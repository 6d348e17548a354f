"""The way in: any files or folders, as one stream of checked hands, each counted once."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.replays.duplicates import Fingerprint, Seen, fingerprint
from regretless.replays.files import LogFile, NotALog, find_files, read_file
from regretless.replays.formats.parsing import Broken
from regretless.replays.spooling import streams_of

log = logging.getLogger(__name__)

PROBLEMS_KEPT = 1_000
_PROBLEMS_LOGGED = 20

Extract = TypeVar("Extract")


class Problem(NamedTuple):
    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.reason}"


@dataclass(slots=True)
class ReadReport:
    """What reading has met so far."""

    files: int = 0
    hands: int = 0
    duplicates: int = 0  # left out, since an earlier file had them
    repeats: int = 0  # counted, since a file that has a hand twice is taken at its word
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)  # the first of the skipped hands
    other_files: list[str] = field(default_factory=list)  # found in folders, and not logs

    def skip(self, problem: Problem) -> None:
        self.skipped += 1
        if self.skipped <= PROBLEMS_KEPT:
            self.problems.append(problem)

    def to_json(self) -> dict[str, Any]:
        counts = {key: getattr(self, key) for key in ("files", "skipped", "duplicates", "repeats")}
        problems = [problem._asdict() for problem in self.problems]
        return counts | {"problems": problems, "other_files": self.other_files}


def read_hands(
    paths: Iterable[Path | str],
    game: Game | None = None,
    *,
    strict: bool = False,
    report: ReadReport | None = None,
) -> Iterator[HandRecord]:
    """Stream the hands of files and folders. `game` is for ACPC logs, which do not state theirs.

    A broken hand is skipped, unless `strict`. A path with no readable hand raises `BadInput`.
    """
    return read_extracts(paths, _itself, game, strict=strict, report=report)


def read_extracts(
    paths: Iterable[Path | str],
    extract: Callable[[HandRecord], Extract],
    game: Game | None = None,
    *,
    strict: bool = False,
    report: ReadReport | None = None,
    jobs: int = 1,
    keep_duplicates: bool = False,
) -> Iterator[Extract]:
    """As `read_hands`, giving `extract(hand)` for each, in the same order for any `jobs`.

    Other processes do the extracting, since sending a whole hand back costs as much as reading it.
    """
    sources, report = find_files(paths), report or ReadReport()
    work = partial(_extracts, extract=extract, game=game, marked=not keep_duplicates)
    readable = dict.fromkeys([source.given for source in sources], False)
    first_problem: dict[Path, Problem] = {}
    with closing(Seen()) as seen, closing(streams_of(work, sources, jobs)) as streams:
        for file, ((path, given), stream) in enumerate(zip(sources, streams, strict=True)):
            for item in _unless_not_a_log(stream, LogFile(path, given), report):
                if isinstance(item, Broken):
                    first_problem.setdefault(given, problem := Problem(str(path), *item))
                    _skip(problem, report, strict)
                    continue
                readable[given] = True
                if (earlier := seen.earlier_file(item[0], file)) in (None, file):
                    report.repeats += earlier == file
                    report.hands += 1
                    yield item[1]
                else:
                    report.duplicates += 1
    for given, found in readable.items():
        if not found:
            raise BadInput(_nothing_readable(given, first_problem.get(given)))


def _nothing_readable(given: Path, first: Problem | None) -> str:
    if first is None:
        return f"{given} holds no log"
    place = f"line {first.line}: {first.reason}" if first.file == str(given) else first
    return f"{given} holds no readable hand; {place}"


def _itself(hand: HandRecord) -> HandRecord:
    return hand


def _extracts(
    source: LogFile, extract: Callable[[HandRecord], Extract], game: Game | None, marked: bool
) -> Iterator[tuple[Fingerprint | None, Extract] | Broken]:
    for entry in read_file(source.path, game):
        if isinstance(entry, Broken):
            yield entry
        else:
            yield fingerprint(entry) if marked else None, extract(entry)


def _unless_not_a_log(
    stream: Iterator[Extract], source: LogFile, report: ReadReport
) -> Iterator[Extract]:
    """A folder may hold a README, but a file that was asked for by name must be a log."""
    try:
        yield from stream
        report.files += 1
    except NotALog:
        if source.path == source.given:
            raise
        report.other_files.append(str(source.path))


def _skip(problem: Problem, report: ReadReport, strict: bool) -> None:
    if strict:
        raise BadInput(str(problem))
    report.skip(problem)
    level = logging.WARNING if report.skipped <= _PROBLEMS_LOGGED else logging.DEBUG
    log.log(level, "skipped a hand: %s", problem)
