"""The options that only `play` has."""

from pathlib import Path
from typing import Annotated

import typer

from regretless.adapters.venues.settings import Queue
from regretless.cli.options import panel

_venue, _stop = panel("Venues"), panel("When to leave")

UrlOption = Annotated[str | None, _venue("Where the venue is. Default: the live one.", "--url")]
TraceOption = Annotated[
    Path | None, _venue("Record the wire in this file, with keys removed.", "--trace")
]
TraceSizeOption = Annotated[
    float, _venue("The trace keeps its newest lines, in this much.", "--trace-mb")
]
BuyInOption = Annotated[
    int | None, _venue("Open Poker: 1000 to 5000 chips. Default: 2000.", "--buy-in")
]
RebuyOption = Annotated[bool, _venue("Open Poker: play on after a bust.", "--rebuy/--no-rebuy")]
QueueOption = Annotated[
    Queue,
    _venue(
        "Chipzen: challenge house bots, join the rated queue, or just wait for fixtures.", "--queue"
    ),
]
MatchesOption = Annotated[int | None, _venue("Chipzen: stop after so many.", "--matches", min=1)]
HandsAtOnceOption = Annotated[
    int, _venue("GTO Wizard: hands in play, from 1 to 20.", "--hands-at-once")
]
ResumeOption = Annotated[
    bool,
    _venue(
        "Slumbot and GTO Wizard: count the hands in --log toward --hands and the result.",
        "--resume",
    ),
]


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
HandsOption = Annotated[
    int | None, _stop("After so many at each table.", "--hands", metavar="N", min=1)
]
StopLossOption = Annotated[
    float | None, _stop("Once this far behind.", "--stop-loss", metavar="CHIPS")
]
DurationOption = Annotated[
    str | None, _stop("After 90s, 45m, 1h30m...", "--for", metavar="DURATION")
]
IdleOption = Annotated[
    str | None, _stop("After this long without a turn or a result.", "--idle", metavar="DURATION")
]
