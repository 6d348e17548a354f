"""`regretless opponents`: how each player in some logs plays."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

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
from regretless.cli.options import JobsOption, JsonOption, StackOption
from regretless.cli.output import print_json, print_table, results, status
from regretless.cli.overwriting import check_outputs
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable
from regretless.games.tendencies import Tendencies
from regretless.replays.statistics.players import RATES, PlayerStatistics, counts_of

app = new_app()

_LEAST_HANDS_FOR_A_TYPE = 20
_ENTERING = {"vpip": "VPIP", "pfr": "PFR", "three_bet": "3-bet"}
_CONTINUING = {
    "fold_to_three_bet": "Fold to 3-bet",
    "aggression": "Aggression",
    "fold_to_bet": "Fold to bet",
    "went_to_showdown": "Showdown",
}

Players = Mapping[str, Mapping[str, Any]]


@app.command()
def opponents(
    logs: LogsArgument = None,
    player: Annotated[list[str] | None, typer.Option(help="Only this player. May repeat.")] = None,
    min_hands: Annotated[int, typer.Option(min=1, help="Leave out players with fewer hands.")] = 1,
    by_position: Annotated[bool, typer.Option("--by-position", help="Add each position.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write the result to this CSV file.")] = None,
    game: LoggedGameOption = None,
    stack: StackOption = None,
    strict: StrictOption = False,
    keep_duplicates: KeepDuplicatesOption = False,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Profile the players in logs: VPIP, PFR, 3-bet, aggression, fold rates and type.

    Example: regretless opponents match.jsonl --by-position
    """
    from regretless.replays.reading import ReadReport
    from regretless.replays.survey import no_such_player

    if as_json and as_csv and out is None:
        raise BadInput("--json and --csv each need standard output alone: give --out for the CSV")
    logs = logs_or_kept(logs)
    check_outputs(logs, out)
    report, profiles = ReadReport(), PlayerStatistics()
    for hand_counts in read_with_progress(
        logs,
        counts_of,
        report,
        game=game,
        stack=stack,
        strict=strict,
        jobs=jobs,
        keep_duplicates=keep_duplicates,
    ):
        profiles.add(hand_counts)
    everyone = profiles.to_json(_type_of, by_position)
    if unknown := [name for name in player or () if name not in everyone]:
        raise no_such_player(unknown[0], everyone)
    players = {it: everyone[it] for it in player or everyone if everyone[it]["hands"] >= min_hands}
    if not players:
        most = max(everyone[name]["hands"] for name in player or everyone)
        raise BadInput(f"no player has {min_hands:,} hands: the most is {most:,}")
    if as_csv or out:
        _write_csv(players, out)
    if as_json:
        print_json({"hands": report.hands, "players": players, **report.to_json()})
    elif as_csv or out:
        status.print(reading_summary(report))
    else:
        results.print(reading_summary(report) + "\nRates in percent (opportunities)\n")
        _print_players(players)


def _type_of(counts: Tendencies, seats: int) -> str:
    from regretless.policies.opponents.types import UNKNOWN, name_type

    if counts.hands < _LEAST_HANDS_FOR_A_TYPE:
        return UNKNOWN
    return name_type(counts.vpip, counts.pfr, counts.three_bet, seats)


def _rows(players: Players) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    for name, profile in players.items():
        yield name, "all", profile
        for position, rates in profile.get("positions", {}).items():
            yield name, position, rates


def _print_players(players: Players) -> None:
    def cell(rates: Mapping[str, Any], rate: str) -> str:
        return "-" if rates[rate] is None else f"{rates[rate]:.0f} ({rates['samples'][rate]})"

    entering, continuing = [], []
    for name, position, rates in _rows(players):
        label = name if position == "all" else f"  {position}"
        about = [label, rates.get("type", ""), rates["hands"]]
        entering.append([*about, *(cell(rates, rate) for rate in _ENTERING)])
        continuing.append([label, *(cell(rates, rate) for rate in _CONTINUING)])
    print_table(["Player", "Type", "Hands", *_ENTERING.values()], entering, text=2)
    results.print()
    print_table(["Player", *_CONTINUING.values()], continuing)


def _write_csv(players: Players, out: Path | None) -> None:
    from regretless.replays.formats.csv_rows import as_text, csv_text
    from regretless.replays.writing import text_output

    columns = [column for rate in RATES for column in (rate, f"{rate}_sample")]
    rows: list[list[object]] = [["player", "position", "type", "hands", *columns]]
    for name, position, rates in _rows(players):
        rows.append([as_text(name), position, rates.get("type", ""), rates["hands"]])
        for rate in RATES:
            rows[-1] += [
                "" if rates[rate] is None else f"{rates[rate]:.2f}",
                rates["samples"][rate],
            ]
    with text_output(out) as write:
        write(csv_text(rows))
    if out:
        status.print(printable(f"Wrote {out}"))
