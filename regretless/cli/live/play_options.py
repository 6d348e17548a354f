"""The options that only `play` has."""

from typing import Annotated, Any

import typer


def _stop(flag: str, metavar: str, meaning: str, **settings: Any) -> Any:
    return typer.Option(
        flag, metavar=metavar, help=meaning, rich_help_panel="When to leave", **settings
    )


TablesArgument = Annotated[
    list[str],
    typer.Argument(
        metavar="TABLE...",
        help="acpc://HOST:PORT, ws://..., wss://..., terminal, chipzen, openpoker or slumbot. "
        "Several addresses are played at once.",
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
