"""`regretless solve`."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.bot.study.solve.sizes import BETS, RAISES
from regretless.cli import spot_options as spot
from regretless.cli.config import refuse_unused
from regretless.cli.lazy import new_app
from regretless.cli.options import JobsOption, JsonOption, panel
from regretless.cli.output import print_json, progress_bar, status
from regretless.cli.overwriting import check_outputs, files_named
from regretless.games.support.text import printable
from regretless.replays.writing import text_output

app = new_app()


_spot, _tree = panel("The spot"), panel("The tree")
_LOCK_HELP = 'Fix one decision, as in "check > bet 75%: QQ+,AK; check". May be repeated.'

Oop = Annotated[str | None, _spot("The range out of position: QQ+,AJs+,A5s:0.5,76s-54s.")]
Ip = Annotated[str | None, _spot("The range in position.")]
Pot = Annotated[float | None, _spot("The pot, in chips or big blinds.")]
Behind = Annotated[float | None, _spot("What each player has left.")]
After = Annotated[str, _spot('Show the decision after these: "check, bet 33%" or cr182.')]
Hole = Annotated[str, _spot("Show these hands one by one, as in AsKd or AK,QQ.")]
Bets = Annotated[str, _tree("In percent of the pot. Later streets follow a slash.")]
Raises = Annotated[str, _tree("In percent of the pot after a call.")]
Lock = Annotated[list[str] | None, _tree(_LOCK_HELP, "--lock")]
Follow = Annotated[str, _tree("Hold a player to a stored profile, as in ip=Alice.")]
Profiles = Annotated[Path | None, _tree("The store of profiles. Default: your own.")]


@app.command()
def solve(
    ctx: typer.Context,
    board: spot.Board = "",
    oop: Oop = None,
    ip: Ip = None,
    pot: Pot = None,
    behind: Behind = None,
    line: spot.Line = "",
    actions: spot.Actions = "",
    after: After = "",
    hole: Hole = "",
    bets: Bets = BETS,
    raises: Raises = RAISES,
    locks: Lock = None,
    follow: Follow = "",
    profiles: Profiles = None,
    game: spot.Game = None,
    seats: spot.Seats = None,
    stack: spot.Stack = None,
    stacks: spot.Stacks = "",
    ante: spot.Ante = "",
    from_log: spot.FromLog = None,
    hand: spot.Hand = None,
    step: spot.Step = None,
    think: Annotated[float | None, typer.Option(help="Solve for so many seconds.")] = None,
    target: Annotated[
        float | None, typer.Option(help="Or to this exploitability, in percent of the pot (0.5).")
    ] = None,
    jobs: JobsOption = None,
    html: Annotated[Path | None, typer.Option(help="Write a page that walks the tree.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Solve a flop, turn or river, for your own ranges or those that a line implies.

    Example: regretless solve --board Kc8c3d --line "BTN raises 2.5, BB calls" --seats 6 --think 3
    """
    from regretless.bot.study.solve import solving
    from regretless.bot.study.solve.tree_page import tree_page
    from regretless.cli.solve_output import print_solved
    from regretless.games.notation.ranges import parse_range

    if not (line or actions or from_log):
        refuse_unused(ctx, "without --line", "game", "seats", "stack", "stacks", "ante")
    if not follow:
        refuse_unused(ctx, "without --follow", "profiles")
    if as_json:
        refuse_unused(ctx, "with --json, which has every hand", "hole")
    check_outputs(files_named(from_log, game, profiles), html)
    view, shown = spot.logged_spot(ctx, from_log, hand, step, game, stack), parse_range(hole)
    with progress_bar("solving") as update:
        solved = solving.solve(
            view,
            board=board,
            oop=oop,
            ip=ip,
            pot=pot,
            behind=behind,
            line=line,
            actions=actions,
            bets=bets,
            raises=raises,
            after=after,
            locks=locks or (),
            follow=follow,
            profiles=profiles,
            think=think,
            target=target,
            jobs=jobs,
            report=lambda it: update(0, f"exploitability {it.exploitability:.2%} of the pot"),
            game=game,
            seats=seats,
            stack=stack,
            stacks=stacks,
            ante=ante,
        )
    if view and view.hole and not (hole or after):
        shown[view.game.holdings.index(view.hole)] = 1
    if html:  # first, so that a closed pipe does not cost the page
        with progress_bar("writing the page"), text_output(html) as write:
            write(tree_page(solved))
        status.print(printable(f"Wrote {html}"))
    print_json(solved.to_json()) if as_json else print_solved(solved, shown)
