"""What the commands that read hand logs share."""

import logging
from collections.abc import Callable, Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from regretless.cli.options import GAME_HELP
from regretless.cli.output import progress_bar
from regretless.games.notation.gamefile import load_game
from regretless.games.record import HandRecord

if TYPE_CHECKING:
    from regretless.replays.reading import ReadReport

log = logging.getLogger(__name__)

_PROGRESS_EVERY = 2_000

Extract = TypeVar("Extract")

LogsArgument = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[FILE...]",
        show_default=False,
        help="Logs, plain or gzipped, or folders or zip archives of them: ACPC, PHH, PokerStars, "
        "GGPoker, PokerNow, Open Hand History or JSON Lines. "
        "Default: the hands that `serve` and `play` have kept.",
    ),
]
LoggedGameOption = Annotated[
    str | None,
    typer.Option("--game", help=f"The game of ACPC logs, if it is not a standard one: {GAME_HELP}"),
]
StrictOption = Annotated[bool, typer.Option("--strict", help="Stop at the first broken hand.")]
KeepDuplicatesOption = Annotated[
    bool, typer.Option("--keep-duplicates", help="Count a hand each time that it appears.")
]


def read_with_progress(
    logs: Sequence[Path],
    extract: Callable[[HandRecord], Extract],
    report: "ReadReport",
    *,
    game: str | None,
    stack: float | None = None,
    strict: bool = False,
    jobs: int | None = None,
    keep_duplicates: bool = False,
    quiet: bool = False,
) -> Generator[Extract, None, None]:
    """`quiet` is for when hands go to the terminal, where a progress bar would be in the way."""
    from regretless.replays.reading import read_extracts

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


def logged_hands(
    logs: Sequence[Path], game: str | None, stack: float | None
) -> Iterator[HandRecord]:
    """For the trainers, which take whole hands and have none of the other options."""
    from regretless.replays.reading import ReadReport

    hands = read_with_progress(logs, lambda hand: hand, ReadReport(), game=game, stack=stack)
    return (hand for hand in hands if not hand.origin.hides_board)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def reading_summary(report: "ReadReport", selected: int | None = None) -> str:
    parts = [f"{counted(report.hands, 'hand')} from {counted(report.files, 'file')}"]
    if selected not in (None, report.hands):
        parts.append(f"{selected:,} selected")
    parts.append(f"{report.skipped:,} skipped")
    if report.irregular:
        parts.append(f"{report.irregular:,} read by looser rules")
    if report.duplicates:
        parts.append(f"{counted(report.duplicates, 'duplicate')} left out")
    if report.other_files:
        parts.append(f"{counted(len(report.other_files), 'other file')} passed over")
    bias = "\nSkipped hands are seldom a fair sample, so these figures may be biased."
    return ", ".join(parts) + bias * report.may_be_biased
