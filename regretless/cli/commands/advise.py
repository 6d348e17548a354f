"""`regretless advise`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack, redirect_stdout
from typing import Annotated

import typer

from regretless.bot.study.advice import DEFAULT_THINK, Advice, advice_on, prepared
from regretless.bot.study.lines import in_big_blinds
from regretless.bot.study.questions import game_of, spot_from_parts, spot_from_state
from regretless.cli import spot_options as spot
from regretless.cli.advice_output import advice_line, print_advice
from regretless.cli.config import refuse_unused
from regretless.cli.lazy import new_app
from regretless.cli.options import JsonOption, PolicyOption, SeedOption, ThinkOption
from regretless.cli.output import print_json, progress_bar
from regretless.games.policy import Context, has_own_strategy
from regretless.games.record import Origin
from regretless.games.support.errors import BadInput
from regretless.games.support.files import read_lines
from regretless.games.support.seeds import fresh_seed
from regretless.games.support.text import printable
from regretless.games.view import View

app = new_app()


@app.command()
def advise(
    ctx: typer.Context,
    state: Annotated[
        str | None, typer.Argument(help="A MATCHSTATE line.", show_default=False)
    ] = None,
    hole: spot.Hole = "",
    board: spot.Board = "",
    line: spot.Line = "",
    actions: spot.Actions = "",
    game: spot.Game = None,
    seats: spot.Seats = None,
    stack: spot.Stack = None,
    stacks: spot.Stacks = "",
    ante: spot.Ante = "",
    from_log: spot.FromLog = None,
    hand: spot.Hand = None,
    step: spot.Step = None,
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

    Example: regretless advise --hole AsQd --board KsTh7d --line "CO raises 2.5, BB calls"
    """
    view = spot.logged_spot(ctx, from_log, hand, step, game, stack)
    if view is None:
        rules = game_of(line, game=game, seats=seats, stack=stack, stacks=stacks, ante=ante)
    else:
        refuse_unused(ctx, "with --from-log", "state", "hole", "opponent")
        rules = view.game
    if view is None and (hole or board or line or actions):
        if state is not None:
            raise BadInput("give a MATCHSTATE line or --hole, --board and --actions, not both")
        view = spot_from_parts(rules, hole, board, actions, opponent, line)
    elif state is not None:
        view = spot_from_state(rules, state, opponent)
    context = Context.seeded(fresh_seed() if seed is None else seed, think or 0.0)
    answers = sys.stdout
    with ExitStack() as opened:
        opened.enter_context(redirect_stdout(sys.stderr))  # a user's policy may print
        adviser = opened.enter_context(prepared(policy, rules))
        opened.enter_context(redirect_stdout(answers))

        def ask(asked: View, with_grid: bool) -> Advice:
            with redirect_stdout(sys.stderr):
                return advice_on(adviser, asked, context, with_grid)

        if view is None:
            gridded = bool(grid and as_json)
            _answer_lines(lambda it: ask(spot_from_state(rules, it, opponent), gridded), as_json)
            return
        quick = not as_json and rules.is_holdem and has_own_strategy(adviser)
        with progress_bar("thinking"):
            advice = ask(view, quick if grid is None else grid)
        units = in_big_blinds(rules) if line or from_log else Origin()
        print_json(advice.to_json()) if as_json else print_advice(advice, units)


def _answer_lines(ask: Callable[[str], Advice], as_json: bool) -> None:
    """A bad line gets its error for an answer, so that answers stay in step with questions."""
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
