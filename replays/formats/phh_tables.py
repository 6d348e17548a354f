"""Cutting a `.phh` or `.phhs` file into one TOML table per hand, so that it can be streamed."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from typing import Any

from regretless.games.support.errors import BadInput
from regretless.games.support.parsing import TooDeep, parse_json, parse_toml
from regretless.replays.formats.entries import Block, Broken, Lines

_HEADING = re.compile(r"""\[\s*[\w."' /-]{1,200}\]\s*(?:#.*)?$""")
_SETTING = re.compile(r"[\w-]{1,100}\s*=")
_VARIANT = re.compile(r"variant\s*=")
_DECODER = json.JSONDecoder(parse_float=Decimal)
_CACHED_LINE = 200


def blocks(lines: Lines) -> Iterator[Block | Broken]:
    """A hand starts at a heading or, where `.phh` files were joined, at a second `variant`."""
    block, has_variant = None, False
    for number, line in lines:
        text = line.strip()
        if not text or text.startswith(("#", "```")):
            continue
        is_variant = text[0] == "v" and _VARIANT.match(text) is not None
        is_heading = text[0] == "[" and (_HEADING.match(text) is not None or line[-1] != "\n")
        if is_heading or (is_variant and has_variant):
            if block is not None:
                yield block
            block, has_variant = None, False
            if is_heading and line[-1] != "\n":
                yield Broken(number, "the hand is cut off")
        if block is None and _SETTING.match(text):  # anything above is a title
            block = Block(number)
        if block is not None:
            block.add(line)
            has_variant |= is_variant
    if block is not None:
        block.ends_file = True
        yield block


def parse_table(lines: list[str]) -> dict[str, Any]:
    """Fractions come as Decimals. The values may be shared, so they must not be changed."""
    try:
        table = dict([(_cached if len(it) < _CACHED_LINE else _plain)(it) for it in lines])
        if len(table) == len(lines):
            return table
    except (ValueError, ArithmeticError):
        pass
    try:
        return parse_toml("".join(lines), Decimal)
    except TooDeep:
        raise
    except (ValueError, ArithmeticError) as error:
        reason = str(error).partition(" (at ")[0]
        raise BadInput(f"the hand is cut off, or is not valid TOML: {reason}") from None


def _plain(line: str) -> tuple[str, Any]:
    """Most lines are JSON but for their quotes, and that parses ten times as fast as TOML."""
    key, _, value = line.partition(" = ")
    if not key.isidentifier() or "\\" in value or ('"' in value and "'" in value):
        raise ValueError("needs a TOML parser")
    return key, parse_json(value.replace("'", '"'), _DECODER.decode)


_cached = lru_cache(maxsize=256)(_plain)
