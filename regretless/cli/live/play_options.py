"""The options that only `play` has."""

from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.adapters.venues.settings import Queue

_PANEL = "Venues"

UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url", help="Where the venue is. Default: the live one.", rich_help_panel=_PANEL
    ),
]
TraceOption = Annotated[
    Path | None,
    typer.Option(
        "--trace", help="Record the wire in this file, with keys removed.", rich_help_panel=_PANEL
    ),
]
TraceSizeOption = Annotated[
    float,
    typer.Option(
        "--trace-mb", help="The trace keeps its newest lines, in this much.", rich_help_panel=_PANEL
    ),
]
BuyInOption = Annotated[
    int | None,
    typer.Option(
        "--buy-in", help="Open Poker: 1000 to 5000 chips. Default: 2000.", rich_help_panel=_PANEL
    ),
]
RebuyOption = Annotated[
    bool,
    typer.Option(
        "--rebuy/--no-rebuy", help="Open Poker: play on after a bust.", rich_help_panel=_PANEL
    ),
]
QueueOption = Annotated[
    Queue,
    typer.Option(
        "--queue",
        help="Chipzen: challenge house bots, join the rated queue, or just wait for fixtures.",
        rich_help_panel=_PANEL,
    ),
]
MatchesOption = Annotated[
    int | None,
    typer.Option("--matches", min=1, help="Chipzen: stop after so many.", rich_help_panel=_PANEL),
]
HandsAtOnceOption = Annotated[
    int,
    typer.Option(
        "--hands-at-once", help="GTO Wizard: hands in play, from 1 to 20.", rich_help_panel=_PANEL
    ),
]
ResumeOption = Annotated[
    bool,
    typer.Option(
        "--resume",
        help="Slumbot and GTO Wizard: count the hands in --log toward --hands and the result.",
        rich_help_panel=_PANEL,
    ),
]


def _stop(flag: str, metavar: str, meaning: str, **settings: Any) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=meaning, rich_help_panel="When to leave", **settings
    )


TablesArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="TABLE...",
        help="acpc://HOST:PORT, ws://..., wss://..., terminal, chipzen, openpoker, slumbot or "
        "gtowizard. Several addresses are played at once.",
    ),
]
PatienceOption = Annotated[
    float,
    typer.Option("--patience", help="Seconds past twice --think before a fallback is played."),
]
NameOption = Annotated[
    str | None, typer.Option("--name", help="Our name at the table and in logs.")
]
OpponentOption = Annotated[
    list[str] | None,
    typer.Option(
        "--opponent",
        metavar="NAME",
        help="Who the opponent is, where the wire has no names. Repeat it, from our left.",
    ),
]
ProfilesOption = Annotated[
    bool,
    typer.Option("--profiles/--no-profiles", help="Remember named opponents between sessions."),
]
JoinTokenOption = Annotated[
    str | None,
    typer.Option(
        "--join-token", envvar="REGRETLESS_JOIN_TOKEN", help="For a WebSocket table that wants one."
    ),
]
HandsOption = Annotated[int | None, _stop("--hands", "N", "After so many at each table.", min=1)]
StopLossOption = Annotated[float | None, _stop("--stop-loss", "CHIPS", "Once this far behind.")]
DurationOption = Annotated[str | None, _stop("--for", "DURATION", "After 90s, 45m, 1h30m...")]
IdleOption = Annotated[
    str | None, _stop("--idle", "DURATION", "After this long without a turn or a result.")
]
