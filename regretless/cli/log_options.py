"""What the commands that read hand logs share."""

import logging
from collections.abc import Callable, Generator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from games.notation.gamefile import load_game
from games.record import HandRecord
from games.support.errors import BadInput
from regretless.cli.options import GAME_HELP
from regretless.cli.output import progress_bar

if TYPE_CHECKING:
    from replays.reading import ReadReport

log = logging.getLogger(__name__)

_PROGRESS_EVERY = 2_000

Extract = TypeVar("Extract")

LogsArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="Logs, or folders of them: ACPC, PHH, PokerStars or JSON Lines, plain or gzipped.",
    ),
]
LoggedGameOption = Annotated[
    str | None,
    typer.Option("--game", help=f"The game of ACPC logs, if it is not a standard one: {GAME_HELP}"),
]
StrictOption = Annotated[bool, typer.Option("--strict", help="Stop at the first broken hand.")]
KeepDuplicatesOption = Annotated[
    bool, typer.Option("--keep-duplicates", help="Count a hand again if two files have it.")
]


def read_with_progress(
    logs: Sequence[Path],
    extract: Callable[[HandRecord], Extract],
    report: "ReadReport",
    *,
    game: str | None,
    stack: float | None,
    strict: bool,
    jobs: int | None,
    keep_duplicates: bool,
    quiet: bool = False,
) -> Generator[Extract, None, None]:
    """`quiet` is for when hands go to the terminal, where a progress bar would be in the way."""
    from replays.reading import read_extracts

    rules = None if game is None and stack is None else load_game(game or "hunl", stack)
    extracts = read_extracts(
        logs,
        extract,
        rules,
        strict=strict,
        report=report,
        jobs=jobs or 1,
        keep_duplicates=keep_duplicates,
    )
    if quiet:
        yield from extracts
    else:
        with progress_bar("Reading", None) as update:
            for count, item in enumerate(extracts):
                if count % _PROGRESS_EVERY == 0:
                    update(count, f"{count:,} hands")
                yield item
    if report.repeats:
        log.warning("%s hands repeat within a file, and are counted each time", report.repeats)


def refuse_to_overwrite(logs: Sequence[Path], *outputs: Path | None) -> None:
    """Skipped and filtered hands would be lost, or a whole log under a page."""
    written = [path.resolve() for path in outputs if path is not None]
    if len(set(written)) < len(written):
        raise BadInput(f"{written[0]} is named for two outputs")
    for path in written:
        if path.is_dir():
            raise BadInput(f"{path} is a folder: name a file to write")
        if path in [source.resolve() for source in logs]:
            raise BadInput(f"{path} is one of the logs being read: write to another file")
        if path.is_file() and any(source.resolve() in path.parents for source in logs):
            _refuse_if_a_log(path, "is one of the logs being read: write to another file")


def refuse_to_replace_a_log(option: str, path: Path | None) -> None:
    """For outputs that are not logs: `--html *.log` would put the page over the first of them."""
    if path is not None and path.is_file():
        _refuse_if_a_log(path, f"is a hand log: {option} takes the name of the file to write")


def _refuse_if_a_log(path: Path, complaint: str) -> None:
    from replays.files import NotALog, read_file

    try:
        next(read_file(path), None)
    except NotALog:
        return
    except BadInput:
        pass  # a log of an unknown game, or a damaged one
    raise BadInput(f"{path} {complaint}")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reading_summary(report: "ReadReport", selected: int | None = None) -> str:
    parts = [f"{counted(report.hands, 'hand')} from {counted(report.files, 'file')}"]
    if selected not in (None, report.hands):
        parts.append(f"{selected:,} selected")
    parts.append(f"{report.skipped:,} skipped")
    if report.duplicates:
        parts.append(f"{counted(report.duplicates, 'duplicate')} left out")
    if report.other_files:
        parts.append(f"{counted(len(report.other_files), 'other file')} passed over")
    return ", ".join(parts)
