"""Reading the JSON that a venue sends, none of which is taken on trust."""

from typing import Any

from regretless.games.cards import Cards, parse_cards
from regretless.games.rules.game import MAX_CHIPS
from regretless.games.support.errors import Malformed
from regretless.games.support.parsing import parse_object

Frame = dict[str, Any]

MAX_FRAME_BYTES = 4 * 2**20
MAX_NAME = 64
# What reading a frame raises if a field is absent, or is not what the protocol says.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError)


def decode(text: str | bytes) -> Frame | None:
    """The JSON object in `text`, or None if it holds anything else."""
    try:
        return parse_object(text, "a frame")
    except Malformed:
        return None


def chips(amount: Any) -> int:
    """An amount, which may come as a float, or as null for nothing."""
    if amount is None:
        return 0
    if not abs(amount) <= MAX_CHIPS:
        raise ValueError(f"{amount} is not a number of chips")
    return int(round(amount))  # noqa: RUF046


def cards(names: Any) -> Cards:
    return parse_cards("".join(names or ()))


def player_name(name: Any) -> str:
    return str(name or "")[:MAX_NAME]
