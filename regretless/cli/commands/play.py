"""`regretless play TABLE`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from regretless.adapters.acpc.clock import TimeLimits
from regretless.adapters.venues.settings import HANDS_AT_ONCE, YARDSTICKS, VenueSettings
from regretless.bot.session.controls import Limits
from regretless.bot.session.keeping import open_hand_log, remember_opponents
from regretless.bot.session.session import Listener, Recorder, Session
from regretless.bot.session.thinker import PATIENCE
from regretless.cli import options, wire_options
from regretless.cli.keeping import KeepOption, say_what_is_kept
from regretless.cli.lazy import new_app
from regretless.cli.live import checks, play_options
from regretless.cli.live.closing import close_with
from regretless.cli.live.line import LiveLine
from regretless.cli.live.tables import TERMINAL, TableOptions, kind_of, tables_at
from regretless.cli.output import print_json
from regretless.games.notation.gamefile import load_game
from regretless.games.policy import Policy
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.seeds import fresh_seed
from regretless.policies.registry import load_policy

app = new_app()


@app.command()
def play(
    ctx: typer.Context,
    addresses: play_options.TablesArgument,
    game: options.GameOption = "hunl",
    stack: options.StackOption = None,
    policy: options.PolicyOption = "agent",
    think: options.ThinkOption = None,
    patience: play_options.PatienceOption = PATIENCE,
    seed: options.SeedOption = None,
    log: options.LogOption = None,
    keep: KeepOption = True,
    as_json: options.JsonOption = False,
    name: play_options.NameOption = None,
    opponent: play_options.OpponentOption = None,
    profiles: play_options.ProfilesOption = True,
    join_token: play_options.JoinTokenOption = None,
    study: Annotated[
        bool, typer.Option("--study", help="At the terminal: show the bot's cards and reasons.")
    ] = False,
    hands: play_options.HandsOption = None,
    stop_loss: play_options.StopLossOption = None,
    duration: play_options.DurationOption = None,
    idle: play_options.IdleOption = None,
    t_response: wire_options.ResponseLimitOption = 600_000,
    t_hand: wire_options.HandLimitOption = 600_000,
    t_per_hand: wire_options.PoolOption = 7000,
    url: play_options.UrlOption = None,
    trace: play_options.TraceOption = None,
    trace_mb: play_options.TraceSizeOption = 20,
    buy_in: play_options.BuyInOption = None,
    rebuy: play_options.RebuyOption = True,
    queue: play_options.QueueOption = "house",
    matches: play_options.MatchesOption = None,
    hands_at_once: play_options.HandsAtOnceOption = HANDS_AT_ONCE,
    resume: play_options.ResumeOption = False,
    mqtt: wire_options.MqttOption = None,
    mqtt_ca: wire_options.MqttCaOption = None,
    mqtt_cert: wire_options.MqttCertOption = None,
    mqtt_commands: wire_options.MqttCommandsOption = False,
) -> None:
    """Seat a policy at a live table, or play against it yourself at the terminal.

    Example: regretless play acpc://localhost:18791 --game hunl --log hands.jsonl
    """
    kinds = [kind_of(address) for address in addresses]
    checks.check_options_apply(ctx, kinds)
    checks.check_yardstick(addresses, resume, log)
    checks.check_positive("--stop-loss", stop_loss)
    checks.check_positive("--patience", patience)
    rules = load_game(game, stack)
    profiles = profiles and keep
    if TERMINAL in kinds:
        if len(kinds) > 1:
            raise BadInput("the terminal is one table by itself")
        from regretless.bot.hosting.terminal import play_terminal

        result = play_terminal(
            rules,
            policy,
            think=think,
            hands=hands,
            seed=seed,
            log=log,
            keep=keep,
            profiles=profiles,
            study=study,
            name=name or "Hero",
            out=sys.stderr if as_json else sys.stdout,
            on_seated=lambda kept: say_what_is_kept(hands=keep and log is None, profiles=kept),
        )
        if as_json:
            print_json(result)
        if result["error"]:
            raise RegretlessError(result["error"])
        return

    seed = fresh_seed() if seed is None else seed
    scoring, earlier_hands = _scoring(addresses, log if resume else None, policy)
    hands = hands and max(hands - earlier_hands, 0)
    seconds = checks.parse_duration("--for", duration)
    limits = Limits(hands, stop_loss, seconds, checks.parse_duration("--idle", idle))
    venue = VenueSettings(
        url=url,
        trace=trace,
        trace_mb=trace_mb,
        buy_in=buy_in,
        rebuy=rebuy,
        queue=queue,
        matches=matches,
        hands_at_once=hands_at_once,
        hands=hands,
    )
    clock = TimeLimits.from_milliseconds(t_response, t_hand, t_per_hand)
    name = name or "regretless"
    chosen = TableOptions(rules, name, hands, opponent or (), clock, join_token, venue)
    tables = [it for address in addresses if hands != 0 for it in tables_at(address, chosen)]
    keep_profiles = profiles and all(table.knows_names for table in tables)
    telemetry = _telemetry(mqtt, mqtt_ca, mqtt_cert, mqtt_commands)
    kept: list[bool] = []  # by table: whether its policy's profiles go to the user's store

    def new_policy() -> Policy:
        loaded = load_policy(policy)
        kept.append(keep_profiles and remember_opponents(loaded, policy))
        return loaded

    # A user's policy may print.
    with open_hand_log(log, keep, "play") as sink, redirect_stdout(sys.stderr):
        recorder = [Recorder(sink, policy if scoring else "")] if sink else []
        session = Session(
            tables,
            new_policy,
            name=policy,
            seed=seed,
            think=think,
            patience=patience,
            limits=limits,
            listeners=[*recorder, *telemetry, LiveLine(), *scoring],
        )
        report = session.run_blocking()
    if report.hands:
        say_what_is_kept(hands=keep and log is None, profiles=any(kept))
    close_with(report, as_json)


def _scoring(addresses: list[str], log: Path | None, policy: str) -> tuple[list[Listener], int]:
    """What takes luck out of a yardstick's result, and how many hands it has from `log`."""
    if len(set(addresses)) > 1 or addresses[0] not in YARDSTICKS:
        return [], 0
    from regretless.bot.session.reduced_score import ReducedScore

    score = ReducedScore()
    if log is not None:
        score.resume(log, YARDSTICKS[addresses[0]], policy)
    return [score], score.earlier_hands


def _telemetry(
    url: str | None, ca: Path | None, cert: Path | None, commands: bool
) -> list[Listener]:
    if url is None:
        if ca or cert or commands:
            raise BadInput("the other MQTT options need --mqtt URL")
        return []
    from regretless.adapters.mqtt.broker import Broker
    from regretless.bot.session.telemetry import Telemetry

    return [Telemetry(Broker.from_url(url, ca, cert), commands)]
