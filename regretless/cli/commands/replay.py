"""`regretless replay`: check, total, show, review or convert logs."""

import math
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from regretless.cli import log_reports
from regretless.cli.config import refuse_unused
from regretless.cli.keeping import logs_or_kept
from regretless.cli.lazy import new_app
from regretless.cli.log_options import (
    KeepDuplicatesOption,
    LoggedGameOption,
    LogsArgument,
    StrictOption,
    read_with_progress,
    reading_summary,
)
from regretless.cli.options import (
    JobsOption,
    JsonOption,
    SeedOption,
    StackOption,
    ThinkOption,
    panel,
)
from regretless.cli.output import print_json, results, status
from regretless.cli.overwriting import check_outputs, files_named
from regretless.games.record import HandRecord, HandSink
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable, quoted
from regretless.replays.formats.registry import OUTPUTS
from regretless.replays.writing import format_of, open_writer, text_output

app = new_app()

_PAGE_HANDS = 500
_REVIEW_SPOTS = 20


_filter = panel("Filters", show_default=False)
_output = panel("Output", show_default=False)

PlayerOption = Annotated[str | None, _filter("Only this player's hands.")]
HandOption = Annotated[
    str | None,
    _filter("Only these hands, as in 7 or 10-20,35. Shows them.", metavar="NUMBERS"),
]
MinPotOption = Annotated[float, _filter("The least pot, in big blinds.", min=0)]
MaxPotOption = Annotated[float, _filter("The largest pot, in big blinds.", min=0)]
ShowOption = Annotated[bool, _output("Print each hand.", "--show")]
StepOption = Annotated[bool, _output("Print an action for each Enter.", "--step")]
ToOption = Annotated[str | None, _output("Convert the hands to this.", metavar="|".join(OUTPUTS))]
OutOption = Annotated[Path | None, _output("Where converted hands go. Default: standard output.")]
HtmlOption = Annotated[Path | None, _output("Write a page that replays the hands.")]
ReviewOption = Annotated[bool, _output("List the mistakes of --player, with reasons.", "--review")]
_JUDGE_HELP = "Who judges a review. Default: search, which is sound play. agent adds its read."
JudgeOption = Annotated[str, _output(_JUDGE_HELP, "--policy")]
_TOP_HELP = f"The largest pots on the page ({_PAGE_HANDS}), or spots in a review ({_REVIEW_SPOTS})."
TopOption = Annotated[int | None, _output(_TOP_HELP, min=1, max=20_000)]


@app.command()
def replay(
    ctx: typer.Context,
    logs: LogsArgument = None,
    player: PlayerOption = None,
    hand: HandOption = None,
    min_pot: MinPotOption = 0,
    max_pot: MaxPotOption = math.inf,
    show: ShowOption = False,
    step: StepOption = False,
    to: ToOption = None,
    out: OutOption = None,
    html: HtmlOption = None,
    review: ReviewOption = False,
    top: TopOption = None,
    policy: JudgeOption = "search",
    think: ThinkOption = None,
    seed: SeedOption = None,
    game: LoggedGameOption = None,
    stack: StackOption = None,
    strict: StrictOption = False,
    keep_duplicates: KeepDuplicatesOption = False,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check logged hands against the rules, and total, show, review or convert them.

    Example: regretless replay match.jsonl --html match.html
    """
    from regretless.cli.review_output import print_review, run_review
    from regretless.replays.reading import ReadReport
    from regretless.replays.survey import Selection, Surveyor, parse_numbers, survey
    from regretless.replays.viewer.page import Page

    if not review:
        refuse_unused(ctx, "without --review", "policy", "think")
    elif player is None:
        raise BadInput("--review needs --player NAME")
    if to not in (None, *OUTPUTS):
        raise BadInput(f"--to must be one of {', '.join(OUTPUTS)}, not {quoted(str(to))}")
    to = to or (format_of(out) if out else None)
    hands_to_stdout = to is not None and out is None
    if sum([hands_to_stdout, as_json, show or step]) > 1 or (hands_to_stdout and review):
        raise BadInput("--json, --show and --to without --out each need standard output alone")
    table, converted = (out, None) if to == "csv" else (None, out)
    logs = logs_or_kept(logs)
    check_outputs([*logs, *files_named(game, policy)], table, html, converted_log=converted)
    selection = Selection(player, parse_numbers(hand) if hand is not None else (), min_pot, max_pot)
    show = show or step or (hand is not None and not (as_json or to or html or review))
    report, seed = ReadReport(), fresh_seed() if seed is None else seed
    page = Page(_title(logs), top or _PAGE_HANDS, player) if html else None
    sinks: list[HandSink] = [page.add_hand] if page else []
    sinks += [log_reports.step_through if step else log_reports.print_hand] if show else []
    played: list[HandRecord] = []
    sinks += [played.append] if review else []
    with ExitStack() as opened:
        surveyed = read_with_progress(
            logs,
            Surveyor(selection, to, keep_hand=bool(sinks)),
            report,
            game=game,
            stack=stack,
            strict=strict,
            jobs=jobs,
            keep_duplicates=keep_duplicates,
            quiet=show or hands_to_stdout,
        )
        opened.enter_context(closing(surveyed))
        writer = opened.enter_context(open_writer(to, out)) if to else None
        totals = survey(surveyed, selection, writer, sinks, page.add_result if page else None)
    summary, spots = totals.to_json() | report.to_json(), []
    if review and player:
        worst = top or _REVIEW_SPOTS
        findings = run_review(played, player, policy, jobs, think=think, seed=seed, top=worst)
        summary["review"] = findings.to_json() | {"policy": policy, "seed": seed}
        spots = findings.spots
    if page:
        with text_output(html) as write:
            write(page.html(summary, [spot.hand for spot in spots]))
    for path in filter(None, (out, html)):
        status.print(printable(f"Wrote {path}"))
    if as_json:
        print_json(summary)
    elif hands_to_stdout or (show and totals.hands == 1 and not review):
        status.print(reading_summary(report, totals.hands))
    else:
        results.print(reading_summary(report, totals.hands) + "\n")
        log_reports.print_totals(summary, player)
        if review:
            print_review(summary["review"])


def _title(logs: list[Path]) -> str:
    return printable(logs[0].resolve().name) + (f" and {len(logs) - 1:,} more" if logs[1:] else "")
