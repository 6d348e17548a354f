"""Reading our own log, which `replays.hand_log` writes."""

import json
from collections.abc import Iterator
from typing import Any

from regretless.games.notation.json_hands import VERSION_KEY, hand_from_json
from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.parsing import parse_json
from regretless.replays.formats.parsing import Lines, Parsed, attempt
from regretless.replays.payouts import check_payout

# A tool may have sorted the keys. A report has that key too, for a player of the default name.
SIGNATURE = rf'\{{(?:\s*|(?=.*"holes"\s*:).*)"{VERSION_KEY}"\s*:'
# A tool that has passed the log through floats writes whole numbers with a point.
_DECODER = json.JSONDecoder(parse_float=lambda it: int(it[:-2]) if it[-2:] == ".0" else float(it))


def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
    begun = False
    for number, line in lines:
        text = line.strip()
        begun = begun or text.startswith("{")  # anything above is a title
        if begun and text and not text.startswith(("#", "//", "```")):
            yield attempt(number, _parse, text)


def _parse(text: str) -> HandRecord:
    return check_payout(hand_from_json(parse_json_line(text)))


def parse_json_line(text: str) -> Any:
    """One JSON value, which a comment may follow."""
    try:
        return parse_json(text, _decode_before_comment)
    except BadInput:
        raise
    except ValueError:
        raise BadInput("the line is cut off, or is not JSON") from None


def _decode_before_comment(text: str) -> Any:
    value, end = _DECODER.raw_decode(text)
    if (rest := text[end:].lstrip()) and not rest.startswith(("#", "//")):
        raise BadInput("there is more on the line after its JSON")
    return value
