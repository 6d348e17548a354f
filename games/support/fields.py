"""Checking the values in JSON or TOML that came from outside."""

import math
from collections.abc import Mapping
from typing import Any, TypeVar

from regretless.games.support.errors import Malformed

Kind = TypeVar("Kind")

_KINDS = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "a JSON object",
}


def checked(value: Any, kind: type[Kind], what: str) -> Kind:
    """`value`, if it is of exactly this kind. A number is finite, and 300.0 is the same as 300.

    >>> checked(300.0, int, "'to'"), checked(2, float, "'seconds'")
    (300, 2)
    """
    found = type(value)
    if found is float and kind is int and value.is_integer():
        value, found = int(value), int
    if kind is float:
        fits = (found is float and math.isfinite(value)) or (found is int and abs(value) < 2**63)
    else:
        fits = found is kind
    if not fits:
        raise Malformed(f"{what} must be {_KINDS[kind]}")
    return value  # type: ignore[no-any-return]


def required(data: Mapping[str, Any], key: str, kind: type[Kind]) -> Kind:
    if type(value := data.get(key)) is kind and kind is not float:
        return value
    if value is None:
        raise Malformed(f"'{key}' is missing")
    return checked(value, kind, f"'{key}'")


def optional(data: Mapping[str, Any], key: str, kind: type[Kind]) -> Kind | None:
    """None if the key is missing or null."""
    return None if data.get(key) is None else required(data, key, kind)


def list_of(
    data: Mapping[str, Any], key: str, kind: type[Kind], default: tuple[Kind, ...] | None = None
) -> tuple[Kind, ...]:
    """Required, unless there is a default."""
    if default is not None and data.get(key) is None:
        return default
    items = required(data, key, list)
    if kind is not float and {*map(type, items)} <= {kind}:
        return tuple(items)
    return tuple([checked(item, kind, f"each item of '{key}'") for item in items])
