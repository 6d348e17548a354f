"""What `match`, `serve` and `coequal` share for contests that are dealt from a schedule."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from regretless.bot.fallbacks import check_fallbacks
from regretless.cli.output import plus_minus, print_json, print_table, progress_bar, results
from regretless.games.support.text import printable

if TYPE_CHECKING:
    from regretless.bot.arena.workers import Workers
    from regretless.coequal.contest.in_process import Contest
    from regretless.coequal.contest.ranking import Standing

DEFAULT_HOUSE = "blueprint"
_PANEL = "Coequal contest"

ScheduleOption = Annotated[
    Path | None,
    typer.Option(
        "--schedule",
        help="From `coequal deal`: each contestant plays the house on deals of their own.",
        rich_help_panel=_PANEL,
    ),
]


def play_contest(contest: "Contest", workers: "Workers", log: Path | None, as_json: bool) -> None:
    from regretless.replays.hand_log import open_log

    with progress_bar("contestants", len(contest.policies)) as progress, open_log(log) as sink:
        result = contest.run(workers, sink, progress)
    report = result.to_json()
    if as_json:
        print_json(report)
    else:
        named = zip(result.standings, contest.policies, strict=True)
        _print_standings([it._replace(name=f"{policy} as {it.name}") for it, policy in named])
        results.print(
            f"{report['hands']:,} hands of {contest.game.describe()}, against "
            f"{printable(contest.house)}; seed {contest.seed}; {report['fallbacks']:,} fallbacks."
        )
    check_fallbacks(result.fallback_counts)


def report_standings(standings: Sequence["Standing"], as_json: bool) -> None:
    from regretless.coequal.contest.ranking import standings_to_json

    if as_json:
        print_json(standings_to_json(standings))
    else:
        _print_standings(standings)


def _print_standings(standings: Sequence["Standing"]) -> None:
    rows = [
        (
            it.rank or "-",
            it.name,
            f"{it.hands:,}",
            _figure(it.mbb_per_hand, it.ci95),
            _figure(it.raw_mbb_per_hand, it.raw_ci95),
            _figure(it.behind, it.behind_ci95),
        )
        for it in sorted(standings, key=lambda it: (it.rank or math.inf, -it.hands))
    ]
    print_table(("rank", "contestant", "hands", "above par", "won", "behind first"), rows, text=2)
    results.print("\nIn mbb/hand, with 95% intervals. Par is what such deals won in the records.")
    if any(it.rank is None for it in standings):
        results.print("Those who have not finished are not ranked.")


def _figure(mean: float, ci95: float) -> str:
    return "" if math.isnan(mean) else plus_minus(mean, ci95)
