"""The options that describe a spot, for `advise` and `solve`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.bot.study.questions import spot_from_log
from regretless.cli.config import refuse_unused
from regretless.cli.log_options import logged_hands
from regretless.cli.options import GAME_HELP
from regretless.games.support.errors import BadInput
from regretless.games.view import View


def _option(text: str, panel: str = "The spot", **settings: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, show_default=False, **settings)


_TABLE, _LOG = "The table", "A spot from a log"

Hole = Annotated[str, _option("The cards of the player to act, as in AsKd.")]
Board = Annotated[str, _option("The board so far, as in Kc8c3d.")]
Line = Annotated[
    str, _option('The betting, in big blinds: "BTN raises 2.5, BB calls / BB bets 33%".')
]
Actions = Annotated[str, _option("The betting in ACPC notation: r300c/c.")]
Game = Annotated[
    str | None, _option(f"{GAME_HELP} Default: hunl, unless --line names more seats.", _TABLE)
]
Seats = Annotated[int | None, _option("Instead of --game: so many, 100 big blinds deep.", _TABLE)]
Stack = Annotated[float | None, _option("Every stack, in big blinds.", _TABLE)]
Stacks = Annotated[str, _option("Those that differ, as in BTN=40,BB=25.", _TABLE)]
Ante = Annotated[str, _option("In big blinds: 0.125 from each, or BB=1.", _TABLE)]
FromLog = Annotated[Path | None, _option("The log.", _LOG, metavar="FILE")]
Hand = Annotated[int | None, _option("The number of the hand.", _LOG)]
Step = Annotated[
    int | None, _option("Which action, from 0. Default: the last with known cards.", _LOG)
]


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
