"""`regretless opponents`: how each player in some logs plays."""

from collections import Counter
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
from regretless.cli.output import print_json, print_table, progress_bar, results, status
from regretless.cli.overwriting import check_outputs
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import printable
from regretless.games.tendencies import Tendencies
from regretless.replays.statistics.players import (
    LEAST_HANDS,
    RATES,
    PlayerStatistics,
    Reference,
    counts_of,
)

app = new_app()

_PLAYERS_SHOWN = 20
_TABLES_WATCHED = 3
_SEED = 0  # so that the blueprint's figures are the same every time
_HEADINGS = (
    {"vpip": "VPIP", "pfr": "PFR"},
    {"three_bet": "3-bet", "fold_to_three_bet": "Fold to 3-bet", "four_bet": "4-bet"},
    {"steal": "Steal", "fold_to_steal": "Fold to steal", "check_raise": "Check-raise"},
    {"cbet": "C-bet", "fold_to_cbet": "Fold to c-bet", "fold_to_bet": "Fold to bet"},
    {"aggression": "Aggression", "went_to_showdown": "Showdown", "won_at_showdown": "Won showdown"},
)

Players = Mapping[str, Mapping[str, Any]]


@app.command()
def opponents(
    logs: LogsArgument = None,
    player: Annotated[list[str] | None, typer.Option(help="Only this player. May repeat.")] = None,
    min_hands: Annotated[int, typer.Option(min=1, help="Leave out players with fewer hands.")] = 1,
    by_position: Annotated[bool, typer.Option("--by-position", help="Add each position.")] = False,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write the result to this CSV file.")] = None,
    blueprint_hands: Annotated[
        int, typer.Option(min=0, help="Hands of self-play behind the blueprint's figures. 0: none.")
    ] = 3_000,
    game: LoggedGameOption = None,
    stack: StackOption = None,
    strict: StrictOption = False,
    keep_duplicates: KeepDuplicatesOption = False,
    jobs: JobsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Profile the players in logs: a tracker's statistics, each beside the blueprint's.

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
    if unknown := [name for name in player or () if name not in profiles.hands]:
        raise no_such_player(unknown[0], profiles.hands)
    everyone = player or profiles.most_seen()
    if not (names := [name for name in everyone if profiles.hands[name] >= min_hands]):
        most = max(profiles.hands[name] for name in everyone)
        raise BadInput(f"no player has {min_hands:,} hands: the most is {most:,}")
    listed = names if as_json or as_csv or out or player else names[:_PLAYERS_SHOWN]
    reference = _watch_blueprint(profiles.tables(names), blueprint_hands)
    players = {it: profiles.to_json(it, _type_of, reference, by_position) for it in listed}
    if as_csv or out:
        _write_csv(players, out)
    if as_json:
        print_json({"hands": report.hands, "players": players, **report.to_json()})
    elif as_csv or out:
        status.print(reading_summary(report))
    else:
        results.print(reading_summary(report) + "\n")
        _print_players(players)
        if len(names) > len(listed):
            shown = f"the {len(players)} most seen of {len(names):,} players"
            results.print(f"These are {shown}: see --player, --csv or --json.")


def _watch_blueprint(tables: Counter[Game], hands: int) -> Reference:
    """The blueprint plays itself at the commonest of the tables that it fits."""
    if not tables or not hands:
        return {}
    from regretless.bot.dealing import play_hands
    from regretless.bot.seat import Seat
    from regretless.policies.blueprint.policy import BlueprintPolicy
    from regretless.replays.statistics.players import by_position

    blueprint, reference = BlueprintPolicy(), {}
    common = [game for game, count in tables.most_common() if 10 * count >= tables.total()]
    with progress_bar("watching the blueprint"):
        for game in [*filter(blueprint.fits, common)][:_TABLES_WATCHED]:
            seats = [Seat(str(at), blueprint, _SEED + at) for at in range(game.players)]
            reference[game] = by_position(play_hands(game, seats, hands, _SEED))
    return reference


def _type_of(counts: Tendencies, seats: int) -> str:
    from regretless.policies.opponents.types import UNKNOWN, name_type

    if counts.hands < LEAST_HANDS:
        return UNKNOWN
    return name_type(counts.vpip, counts.pfr, counts.three_bet, seats)


def _rows(players: Players) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
    for name, profile in players.items():
        yield name, "all", profile
        for position, rates in profile.get("positions", {}).items():
            yield name, position, rates


def _print_players(players: Players) -> None:
    def cell(rates: Mapping[str, Any], rate: str) -> str:
        if rates[rate] is None:
            return "-"
        mark, theirs = "*" * (rate in rates["stands_out"]), rates["blueprint"][rate]
        beside = "" if theirs is None else f" vs {theirs:.0f}"
        return f"{mark}{rates[rate]:.0f}{beside} ({rates['samples'][rate]:,})"

    for headings in _HEADINGS:
        about, rows = ["Type", "Hands"] if headings is _HEADINGS[0] else [], []
        for name, position, rates in _rows(players):
            facts = [rates.get("type", ""), f"{rates['hands']:,}"] if about else []
            label = name if position == "all" else f"  {position}"
            rows.append([label, *facts, *(cell(rates, rate) for rate in headings)])
        print_table(["Player", *about, *headings.values()], rows, text=2 if about else 1)
        results.print()
    if any(it["blueprint"]["vpip"] is not None for it in players.values()):
        results.print("Percent vs the blueprint's (opportunities). * is too far off to be chance.")
    else:
        results.print("Percent (opportunities).")


def _write_csv(players: Players, out: Path | None) -> None:
    from regretless.replays.formats.csv_rows import as_text, csv_text
    from regretless.replays.writing import text_output

    def percent(value: float | None) -> str:
        return "" if value is None else f"{value:.2f}"

    columns = [column for rate in RATES for column in (rate, f"{rate}_sample")]
    columns += [f"{rate}_blueprint" for rate in RATES]
    rows: list[list[object]] = [["player", "position", "type", "hands", *columns]]
    for name, position, rates in _rows(players):
        rows.append([as_text(name), position, rates.get("type", ""), rates["hands"]])
        rows[-1] += [it for rate in RATES for it in (percent(rates[rate]), rates["samples"][rate])]
        rows[-1] += map(percent, rates["blueprint"].values())
    with text_output(out) as write:
        write(csv_text(rows))
    if out:
        status.print(printable(f"Wrote {out}"))
