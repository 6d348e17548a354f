"""`regretless advise`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Annotated

import typer

from regretless.cli.lazy import new_app
from regretless.cli.options import (
    GameOption,
    JsonOption,
    PolicyOption,
    SeedOption,
    StackOption,
    ThinkOption,
)
from regretless.cli.output import print_json, progress_bar
from regretless.games.notation.gamefile import load_game
from regretless.games.policy import Context, Policy, has_own_strategy
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, blaming
from regretless.games.support.files import read_lines
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable
from regretless.games.view import View
from regretless.policies.registry import load_policy

if TYPE_CHECKING:
    from regretless.bot.study.advice import Advice

DEFAULT_THINK = 2.0

app = new_app()


@app.command()
def advise(
    state: Annotated[
        str | None, typer.Argument(help="A MATCHSTATE line.", show_default=False)
    ] = None,
    hole: Annotated[str, typer.Option(help="The cards of the player to act, as in AsKd.")] = "",
    board: Annotated[str, typer.Option(help="The board so far.")] = "",
    actions: Annotated[str, typer.Option(help="The betting in ACPC notation: r300c/c.")] = "",
    game: GameOption = "hunl",
    stack: StackOption = None,
    policy: PolicyOption = "agent",
    think: ThinkOption = DEFAULT_THINK,
    opponent: Annotated[str, typer.Option(help="Whose stored profile to use.")] = "opponent",
    grid: Annotated[
        bool | None,
        typer.Option(help="Show the whole range, 13 by 13. Default: in text, where it is quick."),
    ] = None,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what a policy does in a spot, and why.

    With no spot, read MATCHSTATE lines from standard input and answer each with one line.

    Example: regretless advise --hole AsQd --board KsTh7d4c2s --actions r300c/cc/cr900c/
    """
    from regretless.bot.study.advice import advice_on
    from regretless.bot.study.questions import spot_from_parts, spot_from_state
    from regretless.cli.advice_output import print_advice

    rules, view = load_game(game, stack), None
    if hole or board or actions:
        if state is not None:
            raise BadInput("give a MATCHSTATE line or --hole, --board and --actions, not both")
        view = spot_from_parts(rules, hole, board, actions, opponent)
    elif state is not None:
        view = spot_from_state(rules, state, opponent)
    context = Context.seeded(fresh_seed() if seed is None else seed, think or 0.0)
    with _prepared(policy, rules) as adviser:

        def ask(spot: View, with_grid: bool) -> "Advice":
            with redirect_stdout(sys.stderr):
                return advice_on(adviser, spot, context, with_grid)

        if view is None:
            gridded = bool(grid and as_json)
            _answer_lines(
                lambda line: ask(spot_from_state(rules, line, opponent), gridded), as_json
            )
            return
        quick = not as_json and rules.is_holdem and has_own_strategy(adviser)
        with progress_bar("thinking"):
            advice = ask(view, quick if grid is None else grid)
        print_json(advice.to_json()) if as_json else print_advice(advice)


@contextmanager
def _prepared(spec: str, game: Game) -> Iterator[Policy]:
    """A user's policy may print, which must not get among the answers."""
    with redirect_stdout(sys.stderr):
        policy = load_policy(spec)
    try:
        with redirect_stdout(sys.stderr), blaming(spec, "prepare"):
            policy.prepare(game)
        yield policy
    finally:
        with redirect_stdout(sys.stderr), blaming(spec, "close"):
            policy.close()


def _answer_lines(ask: Callable[[str], "Advice"], as_json: bool) -> None:
    """A bad line gets its error for an answer, so that answers stay in step with questions."""
    from regretless.cli.advice_output import advice_line

    refused = []
    for number, line in enumerate(read_lines(None), 1):
        if not (line := line.strip()) or line.startswith(("#", ";")):
            continue
        try:
            advice = ask(line)
        except BadInput as error:
            refused.append(number)
            if as_json:
                print_json({"error": str(error), "line": number})
            else:
                print(f"error: line {number}: {printable(str(error))}", flush=True)
        else:
            if as_json:
                print_json(advice.to_json())
            else:
                print(advice_line(advice), flush=True)
    if refused:
        raise BadInput(
            f"{len(refused):,} of the states got no advice, the first on line {refused[0]}"
        )
