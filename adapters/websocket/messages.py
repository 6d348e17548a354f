"""What every message shares: its JSON, its limits and how one is refused."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from regretless.games.support.errors import BadInput
from regretless.games.support.parsing import TooDeep, parse_json

VERSION = 1
DEFAULT_TABLE = "main"
MAX_REQUEST_BYTES = 4096
MAX_SERVER_MESSAGE_BYTES = 2**20
HEARTBEAT_SECONDS = 10.0

Message = Mapping[str, Any]
Value = TypeVar("Value")

_KINDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}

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
        raise Refusal("malformed", "a message must be a text frame, not a binary one")
    try:
        message = parse_json(frame)
    except TooDeep as error:
        raise Refusal("malformed", f"the message is refused: {error}") from None
    except ValueError as error:
        raise Refusal("malformed", f"the message is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise Refusal("malformed", "a message must be a JSON object")
    required(message, "type", str)
    return message


def required(message: Message, key: str, kind: type[Value]) -> Value:
    value = optional(message, key, kind)
    if value is None:
        raise Refusal("malformed", f"'{key}' is missing")
    return value


def optional(message: Message, key: str, kind: type[Value]) -> Value | None:
    """A field of exactly this kind, or None. As in JSON, 300 and 300.0 are the same number."""
    value: Any = message.get(key)
    if kind is int and type(value) is float and value.is_integer():
        value = int(value)
    elif kind is float and type(value) is int and abs(value) < 2**63:
        value = float(value)
    if value is None or type(value) is kind:
        return value
    raise Refusal("malformed", f"'{key}' must be {_KINDS[kind]}")
