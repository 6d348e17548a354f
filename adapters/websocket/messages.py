"""What every message shares: its JSON, its limits and how one is refused."""

import json
from collections.abc import Mapping
from typing import Any

from regretless.games.support.errors import BadInput, Malformed
from regretless.games.support.fields import required
from regretless.games.support.parsing import parse_object

VERSION = 1
DEFAULT_TABLE = "main"
MAX_REQUEST_BYTES = 4096
MAX_SERVER_MESSAGE_BYTES = 2**20
HEARTBEAT_SECONDS = 10.0

Message = Mapping[str, Any]

encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Refusal(BadInput):
    """An `error` message: a code for programs, and words for people."""

    def __init__(self, code: str, words: str) -> None:
        super().__init__(words)
        self.code = code

    def message(self) -> Message:
        return {"type": "error", "code": self.code, "message": str(self)}


def decode(frame: str | bytes) -> Message:
    """One frame as an object that has a `type`."""
    if not isinstance(frame, str):
        raise Malformed("a message must be a text frame, not a binary one")
    message = parse_object(frame, "a message")
    required(message, "type", str)
    return message
