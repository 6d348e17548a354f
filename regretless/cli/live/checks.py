"""Reading and checking the options of `play` before anything connects."""

import math
import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

from regretless.adapters.venues.settings import YARDSTICKS
from regretless.cli.config import was_typed
from regretless.cli.live.tables import ACPC, TERMINAL, VENUE, WEBSOCKET
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

_SECONDS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86_400}
_AMOUNT = r"(\d{1,9}(?:\.\d+)?)"
_DURATION = re.compile(rf"{_AMOUNT}|(?:{_AMOUNT}[smhd])+")

_BOT_SEATS = (ACPC, WEBSOCKET, VENUE)
# The options that only some kinds of table have a use for.
_MEANT_FOR: dict[str, Collection[str]] = {
    **dict.fromkeys(("opponent", "t_response", "t_hand", "t_per_hand"), (ACPC,)),
    **dict.fromkeys(("url", "trace", "trace_mb", "buy_in", "rebuy", "queue", "matches"), (VENUE,)),
    **dict.fromkeys(("stop_loss", "duration", "idle", "patience", "mqtt"), _BOT_SEATS),
    **dict.fromkeys(("game", "stack", "name"), (ACPC, WEBSOCKET, TERMINAL)),
    **dict.fromkeys(("hands_at_once", "resume"), (VENUE,)),
    "join_token": (WEBSOCKET,),
    "study": (TERMINAL,),
}


def parse_duration(flag: str, text: str | None) -> float | None:
    """Seconds, from such as `90`, `45m` or `1h30m`."""
    if text is None:
        return None
    compact = "".join(str(text).lower().split())
    parts = re.findall(rf"{_AMOUNT}([smhd]?)", compact) if _DURATION.fullmatch(compact) else []
    if seconds := sum(float(amount) * _SECONDS[unit] for amount, unit in parts):
        return seconds
    raise BadInput(f"{flag} takes a time such as 90s, 45m or 1h30m, not {quoted(str(text))}")


def check_positive(flag: str, value: float | None) -> None:
    if value is not None and not 0 < value < math.inf:
        raise BadInput(f"{flag} must be a number above 0, not {value:g}")


def check_yardstick(addresses: list[str], resume: bool, log: Path | None) -> None:
    if addresses.count("gtowizard") > 1:
        raise BadInput("name gtowizard once: --hands-at-once plays several hands there")
    if resume and (log is None or len(addresses) > 1 or addresses[0] not in YARDSTICKS):
        raise BadInput(f"--resume needs --log FILE, and one table: {' or '.join(YARDSTICKS)}")


def check_options_apply(ctx: Any, kinds: Collection[str]) -> None:
    """Refuse a typed option that would do nothing."""
    for option in ctx.command.params:
        meant_for = _MEANT_FOR.get(option.name, kinds)
        if was_typed(ctx, option.name) and not set(meant_for) & set(kinds):
            raise BadInput(f"{option.opts[0]} is only for {', '.join(meant_for)}")
