"""Options that mean the same in every command."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from regretless.games.support.errors import BadInput

GAME_HELP = "hunl, limit, 6max, kuhn, leduc, or the path of an ACPC .game file."
POLICY_HELP = (
    "agent, blueprint, search, thresholds, a baseline, an opponent type, an artefact or "
    "file.py:Class. Options follow commas."
)


def panel(title: str, **shared: Any) -> Callable[..., Any]:
    """Makes the options that `--help` lists under this title."""

    def option(words: str, *flags: str, **more: Any) -> Any:
        return typer.Option(*flags, help=words, rich_help_panel=title, **shared | more)

    return option


def _finite(seconds: float | None) -> float | None:
    if not math.isfinite(seconds or 0):
        raise BadInput(f"--think must be a number of seconds, not {seconds}")
    return seconds


GameOption = Annotated[str, typer.Option("--game", help=GAME_HELP)]
StackOption = Annotated[float | None, typer.Option("--stack", help="Every stack, in big blinds.")]
PolicyOption = Annotated[str, typer.Option("--policy", help=POLICY_HELP)]
SeedOption = Annotated[
    int | None, typer.Option("--seed", min=0, help="Makes the run repeatable. Default: a new one.")
]
ThinkOption = Annotated[
    float | None,
    typer.Option(
        "--think", min=0, callback=_finite, help="Seconds for one decision. 0 turns search off."
    ),
]
LogOption = Annotated[
    Path | None, typer.Option("--log", help="Append each hand to this JSON Lines file.")
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", min=1, help="How many cores to use.", show_default=False)
]
ClusterOption = Annotated[
    str | None, typer.Option("--cluster", metavar="ADDRESS", help="A Dask scheduler to work on.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")]
