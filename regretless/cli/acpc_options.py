"""The ACPC time limits, spelt as the reference dealer spells them, for `dealer` and `play`."""

from typing import Annotated, Any

import typer


def _limit(flag: str, meaning: str) -> Any:
    return typer.Option(flag, metavar="MS", min=1, help=meaning, rich_help_panel="The ACPC clock")


ResponseLimitOption = Annotated[int, _limit("--t_response", "The limit for one reply.")]
HandLimitOption = Annotated[int, _limit("--t_hand", "The limit for one seat in one hand.")]
PoolOption = Annotated[int, _limit("--t_per_hand", "Times the hands: a seat's pool for the match.")]
