"""The way in: any files or folders, as one stream of checked hands, each counted once."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.replays.duplicates import Fingerprint, Seen, fingerprint
from regretless.replays.files import LogFile, NotALog, close_archives, find_files, read_file
from regretless.replays.formats.parsing import Broken, Irregular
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
    duplicates: int = 0  # left out, as copies of hands that were read before
    repeats: int = 0  # counted, since a seed can really play one hand twice into a file
    skipped: int = 0
    problems: list[Problem] = field(default_factory=list)  # the first of the skipped hands
    other_variants: int = 0  # those of the skipped hands that are not hold'em
    irregular: int = 0  # counted, though they needed looser rules than their format's
    irregularities: list[Problem] = field(default_factory=list)  # the first of them
    other_files: list[str] = field(default_factory=list)  # found in folders, and not logs

    @property
    def may_be_biased(self) -> bool:
        """Odd hands are often big ones, so those that are skipped are no fair sample."""
        return self.skipped > self.other_variants

    def to_json(self) -> dict[str, Any]:
        keys = ("files", "skipped", "may_be_biased", "irregular", "duplicates", "repeats")
        return {key: getattr(self, key) for key in keys} | {
            "problems": [problem._asdict() for problem in self.problems],
            "irregularities": [problem._asdict() for problem in self.irregularities],
            "other_files": self.other_files,
        }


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
    files, report = find_files(paths), report or ReadReport()
    work = partial(_extracts, extract=extract, game=game, marked=not keep_duplicates)
    readable = dict.fromkeys([file.given for file in files], False)
    first_problem: dict[Path, Problem] = {}
    with ExitStack() as stack:
        stack.callback(close_archives)
        seen = stack.enter_context(closing(Seen()))
        streams = stack.enter_context(closing(streams_of(work, files, jobs)))
        for index, (file, stream) in enumerate(zip(files, streams, strict=True)):
            for item in _unless_not_a_log(stream, file, report):
                if isinstance(item, Broken):
                    problem = Problem(str(file), item.line, item.reason)
                    first_problem.setdefault(file.given, problem)
                    if strict:
                        raise BadInput(str(problem))
                    report.skipped += 1
                    report.other_variants += item.other_variant
                    _note("skipped a hand", problem, report.problems)
                    continue
                mark, extracted, irregularity = item
                readable[file.given] = True
                earlier = seen.earlier_file(mark, index)
                if mark and earlier is not None and (earlier != index or mark.dealt_once):
                    report.duplicates += 1
                    continue
                report.repeats += earlier == index
                report.hands += 1
                if irregularity:
                    report.irregular += 1
                    _note("read a hand by looser rules", irregularity, report.irregularities)
                yield extracted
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
    file: LogFile, extract: Callable[[HandRecord], Extract], game: Game | None, marked: bool
) -> Iterator[tuple[Fingerprint | None, Extract, Problem | None] | Broken]:
    for parsed in read_file(file, game):
        if isinstance(parsed, Broken):
            yield parsed
            continue
        line, hand = parsed if isinstance(parsed, Irregular) else (0, parsed)
        irregularity = Problem(str(file), line, hand.irregularity) if line else None
        yield fingerprint(hand) if marked else None, extract(hand), irregularity


def _unless_not_a_log(
    stream: Iterator[Extract], file: LogFile, report: ReadReport
) -> Iterator[Extract]:
    """A folder may hold a README, but a file that was asked for by name must be a log."""
    try:
        yield from stream
        report.files += 1
    except NotALog:
        if file.named:
            raise
        report.other_files.append(str(file))


def _note(what: str, problem: Problem, kept: list[Problem]) -> None:
    log.log(
        logging.WARNING if len(kept) < _PROBLEMS_LOGGED else logging.DEBUG, "%s: %s", what, problem
    )
    if len(kept) < PROBLEMS_KEPT:
        kept.append(problem)
