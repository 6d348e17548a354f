"""JSON and TOML from outside, within limits that keep a refusal quick."""

import json
import re
import tomllib
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Any

from regretless.games.support.errors import BadInput, Malformed
from regretless.games.support.fields import checked
from regretless.games.support.files import read_lines

MAX_NESTING = 64
_CONTAINERS = {dict, list}
MAX_SETTINGS_CHARACTERS = 100_000
# tomllib takes time quadratic in the parts of a dotted key, so those are counted before it runs.
_KEY_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])(?:{_KEY_PART}\.){{{MAX_NESTING}}}", re.MULTILINE)


class TooDeep(Malformed):
    def __init__(self, words: str = f"it is nested over {MAX_NESTING} levels deep") -> None:
        super().__init__(words)


def parse_json(text: str | bytes, decode: Callable[[str], Any] = json.loads) -> Any:
    """Raises ValueError, of which TooDeep is a kind."""
    return _within_limit(decode, text if isinstance(text, str) else text.decode("utf-8-sig"))


def parse_object(text: str | bytes, what: str) -> dict[str, Any]:
    """Raises Malformed unless `text` is a JSON object."""
    try:
        value = parse_json(text)
    except TooDeep as error:
        raise Malformed(f"{what} is refused: {error}") from None
    except ValueError as error:
        raise Malformed(f"{what} is not JSON: {error}") from None
    return checked(value, dict, what)


def parse_toml(text: str, parse_float: Callable[[str], Any] = float) -> dict[str, Any]:
    """Raises ValueError, of which TooDeep is a kind."""
    if _DEEP_KEY.search(text):
        raise TooDeep
    table: dict[str, Any] = _within_limit(
        lambda it: tomllib.loads(it, parse_float=parse_float), text
    )
    return table


def read_settings(path: Path) -> dict[str, Any]:
    """A TOML file that a person wrote."""
    text = ""
    for line in read_lines(path):
        if len(text := text + line) > MAX_SETTINGS_CHARACTERS:
            raise BadInput(f"{path} is over the limit of {MAX_SETTINGS_CHARACTERS:,} characters")
    try:
        return parse_toml(text)
    except TooDeep as error:
        raise BadInput(f"{path}: {error}") from error
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML: {error}") from error


def _within_limit(parse: Callable[[str], Any], text: str) -> Any:
    try:
        value = parse(text)
    except RecursionError:
        raise TooDeep from None
    if text.count("[") + text.count("{") > MAX_NESTING and _is_too_deep(value):
        raise TooDeep
    return value


def _is_too_deep(value: Any) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_NESTING + 1):
        items = chain.from_iterable([it.values() if type(it) is dict else it for it in level])
        if not (level := [item for item in items if type(item) in _CONTAINERS]):
            return False
    return True
