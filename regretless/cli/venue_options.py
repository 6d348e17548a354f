"""The options of `play` that are about venues."""

from pathlib import Path
from typing import Annotated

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
