"""The options that describe a spot, for `advise` and `solve`."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.bot.study.questions import spot_from_log
from regretless.cli.config import refuse_unused
from regretless.cli.log_options import logged_hands
from regretless.cli.options import GAME_HELP, panel
from regretless.games.support.errors import BadInput
from regretless.games.view import View

_spot = panel("The spot", show_default=False)
_table = panel("The table", show_default=False)
_log = panel("A spot from a log", show_default=False)

Hole = Annotated[str, _spot("The cards of the player to act, as in AsKd.")]
Board = Annotated[str, _spot("The board so far, as in Kc8c3d.")]
Line = Annotated[
    str, _spot('The betting, in big blinds: "BTN raises 2.5, BB calls / BB bets 33%".')
]
Actions = Annotated[str, _spot("The betting in ACPC notation: r300c/c.")]
Game = Annotated[str | None, _table(f"{GAME_HELP} Default: hunl, unless --line names more seats.")]
Seats = Annotated[int | None, _table("Instead of --game: so many, 100 big blinds deep.")]
Stack = Annotated[float | None, _table("Every stack, in big blinds.")]
Stacks = Annotated[str, _table("Those that differ, as in BTN=40,BB=25.")]
Ante = Annotated[str, _table("In big blinds: 0.125 from each, or BB=1.")]
FromLog = Annotated[Path | None, _log("The log.", metavar="FILE")]
Hand = Annotated[int | None, _log("The number of the hand.")]
Step = Annotated[int | None, _log("Which action, from 0. Default: the last with known cards.")]


def logged_spot(
    ctx: typer.Context,
    log: Path | None,
    hand: int | None,
    step: int | None,
    game: str | None,
    stack: float | None,
) -> View | None:
    if log is None:
        refuse_unused(ctx, "without --from-log", "hand", "step")
        return None
    refuse_unused(ctx, "with --from-log", "board", "line", "actions", "seats", "stacks", "ante")
    if hand is None:
        raise BadInput("--from-log needs --hand NUMBER")
    return spot_from_log(logged_hands([log], game, stack), hand, step)
