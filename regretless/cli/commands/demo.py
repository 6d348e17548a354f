"""`regretless demo`."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from regretless.bot.session.controls import Limits
from regretless.bot.session.local_match import LOCAL_PATIENCE, local_match
from regretless.bot.session.session import Listener, Recorder, Session
from regretless.cli import options
from regretless.cli.lazy import new_app
from regretless.cli.live.closing import close_with
from regretless.cli.live.commentary import Commentary
from regretless.cli.output import status
from regretless.games.notation.gamefile import load_game
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable
from regretless.policies.registry import load_policy
from regretless.replays.hand_log import open_log

app = new_app()

_SECONDS = 30.0
_HANDS = 2000  # at most in that time, so that the eye can follow


@app.command()
def demo(
    hands: Annotated[
        int | None, typer.Option("--hands", min=1, help="Play so many, not for half a minute.")
    ] = None,
    opponent: Annotated[
        str, typer.Option("--opponent", help="The policy in the other seats.")
    ] = "loose-aggressive",
    game: options.GameOption = "hunl",
    stack: options.StackOption = None,
    policy: options.PolicyOption = "agent",
    think: options.ThinkOption = 0,
    seed: options.SeedOption = None,
    log: options.LogOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Watch the agent play a built-in opponent at an ACPC dealer on this machine.

    Example: regretless demo --opponent tight-passive --hands 500
    """
    rules = load_game(game, stack)
    seed = fresh_seed() if seed is None else seed
    seats = [""] if rules.players == 2 else [f"-{at}" for at in range(1, rules.players)]
    with redirect_stdout(sys.stderr):  # a user's policy may print
        ours = load_policy(policy)
        others = {f"opponent{seat}": load_policy(opponent) for seat in seats}
    watched = status.is_terminal and not as_json
    hands, seconds = (_HANDS, _SECONDS) if hands is None else (hands, None)
    pace = _SECONDS / max(hands, _HANDS) if watched else 0.0
    with (
        redirect_stdout(sys.stderr),
        open_log(log) as sink,
        local_match(rules, "regretless", others, hands, seed, pace) as table,
    ):
        listeners: list[Listener] = [Recorder(sink)] if sink else []
        if not as_json:
            listeners.append(Commentary(hands, seconds))
            status.print(f"Dealing {rules.describe()}, over TCP.", style="bold")
            status.print(
                f"The opponent is {printable(opponent)}, which regretless is not told.\n"
                "Some of the longest hands follow, with the odds that it gave each choice.\n"
            )
        session = Session(
            [table],
            lambda: ours,
            name=policy,
            seed=seed,
            think=think,
            patience=LOCAL_PATIENCE,
            limits=Limits(seconds=seconds),
            listeners=listeners,
        )
        report = session.run_blocking()
    close_with(report, as_json)
    if watched:
        status.print("\nTo play it yourself: regretless serve", style="dim")
