"""`regretless serve`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.bot.fallbacks import check_fallbacks
from regretless.bot.hosting.settings import DEFAULT_THINK, Stacks
from regretless.cli.commands.coequal import contest
from regretless.cli.config import refuse_unused
from regretless.cli.keeping import KeepOption
from regretless.cli.lazy import new_app
from regretless.cli.options import (
    GameOption,
    JsonOption,
    SeedOption,
    StackOption,
    ThinkOption,
    panel,
)
from regretless.cli.output import print_json, print_table
from regretless.cli.wire_options import MqttCaOption, MqttCertOption, MqttOption
from regretless.games.support.errors import RegretlessError

app = new_app()


_rule, _network = panel("House rules"), panel("Network")
_BOTS_HELP = (
    "Who plays for the house: policies with commas between, a number of agents, or none. "
    "Default: agents in every seat but one."
)
_TABLES_HELP = "Only these tables, with commas between. Default: main, and any that is asked for."
_TOKEN_HELP = "What guests must show. Made up if needed: beyond loopback, or with --public-url."


@app.command()
def serve(
    ctx: typer.Context,
    game: GameOption = "hunl",
    seats: Annotated[
        int | None, typer.Option(min=2, max=9, help="Seats at a table. Default: the game's.")
    ] = None,
    bots: Annotated[list[str] | None, typer.Option(help=_BOTS_HELP)] = None,
    stack: StackOption = None,
    think: ThinkOption = None,
    study: Annotated[
        bool, typer.Option("--study", help="Show the bots' cards and reasons after each hand.")
    ] = False,
    log: Annotated[
        Path | None, typer.Option(help="A folder for the logs, one NAME.jsonl for each table.")
    ] = None,
    keep: KeepOption = True,
    seed: SeedOption = None,
    as_json: JsonOption = False,
    schedule: contest.ScheduleOption = None,
    stacks: Annotated[
        Stacks, _rule("Refill stacks each hand, carry them with rebuys, or play to one winner.")
    ] = Stacks.RESET,
    blinds_up: Annotated[int | None, _rule("Raise the blinds every so many hands.", min=1)] = None,
    clock: Annotated[float, _rule("Seconds for each action.")] = 60,
    pace: Annotated[float, _rule("Seconds that people get to see each bot's action.")] = 0.8,
    start_at: Annotated[int | None, _rule("Wait for this many players to begin.")] = None,
    hands: Annotated[int | None, _rule("End each table after this many hands.", min=1)] = None,
    tables: Annotated[str | None, _rule(_TABLES_HELP)] = None,
    host: Annotated[str, _network("0.0.0.0 lets other machines in.")] = "127.0.0.1",
    port: Annotated[int, _network("0 picks a free one.", min=0, max=65535)] = 8765,
    public_url: Annotated[str | None, _network("The address of your tunnel or proxy.")] = None,
    join_token: Annotated[str | None, _network(_TOKEN_HELP, envvar="REGRETLESS_JOIN_TOKEN")] = None,
    mqtt: MqttOption = None,
    mqtt_ca: MqttCaOption = None,
    mqtt_cert: MqttCertOption = None,
) -> None:
    """Host tables for browsers and bots. With no options, you play the agent heads-up.

    Example: regretless serve --game 6max --bots 2 --stacks carry --host 0.0.0.0
    """
    import asyncio

    from regretless.adapters.websocket.access import Access
    from regretless.adapters.websocket.requests import table_name
    from regretless.bot.hosting.lobby import Lobby
    from regretless.bot.hosting.settings import TableSettings, parse_bots, with_players
    from regretless.cli.serving import serve_until_stopped
    from regretless.coequal.contest.hosted import ContestLobby
    from regretless.coequal.contest.schedule import load_contest
    from regretless.games.notation.gamefile import load_game

    if schedule is None:
        chosen = load_game(game, stack)
        chosen = with_players(chosen, seats or chosen.players)
    else:
        refuse_unused(ctx, "with --schedule", "seats", "hands", "tables")
        deals, chosen = load_contest(schedule, None if game == "hunl" else game, stack)
    access = Access.for_server(host, join_token, public_url)
    settings = TableSettings(
        chosen,
        parse_bots(bots or [], chosen.players),
        think=DEFAULT_THINK if think is None else think,
        clock=clock,
        pace=pace,
        stacks=stacks,
        blinds_up=blinds_up,
        start_at=start_at,
        hands=hands if schedule is None else None,
        study=study,
        seed=seed,
        keep=keep and log is None,
        profiles=keep and schedule is None,
        shared=access.join_token is not None,
    )
    names = [table_name(name.strip()) for name in tables.split(",")] if tables else []
    broker = None
    if mqtt is not None:
        from regretless.adapters.mqtt.broker import Broker

        broker = Broker.from_url(mqtt, mqtt_ca, mqtt_cert)
    new_lobby: Callable[..., Lobby] = partial(Lobby, settings, names, log)
    if schedule is not None:
        new_lobby = partial(ContestLobby, deals, schedule, settings, log)
    lobby = asyncio.run(serve_until_stopped(new_lobby, access, host, port, broker))
    if isinstance(lobby, ContestLobby):
        contest.report_standings(lobby.standings(), as_json)
    else:
        _report(lobby.results(), as_json)
    if lobby.failure is not None:
        raise RegretlessError(lobby.failure)
    check_fallbacks(lobby.fallback_counts())


def _report(results: dict[str, Any], as_json: bool) -> None:
    rows = [
        (table, name, f"{result['hands_played'][name]:,}", f"{net:+,.0f}")
        for table, result in results.items()
        for name, net in result["net"].items()
    ]
    if as_json:
        print_json({"hands": sum(it["hands"] for it in results.values()), "tables": results})
    elif rows:
        print_table(("Table", "Player", "Hands", "Net chips"), rows, text=2)
