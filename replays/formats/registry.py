"""Every log format: how it is recognised, read and written."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.replays.formats import (
    acpc,
    csv_rows,
    jsonl,
    lbr,
    ohh,
    ohh_writer,
    phh,
    phh_writer,
    pokernow,
    pokerstars,
)
from regretless.replays.formats.parsing import Broken, Lines, Parsed
from regretless.replays.hand_log import json_line

READ_FORMATS = "ACPC, PHH, PokerStars, GGPoker, PokerNow, Open Hand History or JSON Lines"


class Input(NamedTuple):
    signature: str  # a pattern for a line that no other format has, less its indent
    read: Callable[[Lines, Game | None], Iterator[Parsed]]  # the game is for logs that state none


class Output(NamedTuple):
    suffixes: tuple[str, ...]
    render: Callable[[HandRecord], Any]  # the slow part, which any process may do
    # The text of a rendered hand, given the one before it and its place in the file, from 1.
    join: Callable[[Any, Any, int], str] = lambda text, *_: text


def _refused(site: str, heading: str) -> Input:
    """A site whose hands are counted and named, but not read."""
    reason = (
        f"the hand is from {site}, whose format is not read: "
        "convert it to PokerStars text or Open Hand History"
    )

    def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
        for number, line in lines:
            yield from (Broken(number, reason) for _ in re.finditer(heading, line))

    return Input(heading, read)


# The first that fits a line has it. Some sites' headings would pass for PokerStars'.
INPUTS = (
    Input(acpc.SIGNATURE, acpc.read),
    Input(lbr.SIGNATURE, lbr.read),
    Input(ohh.SIGNATURE, ohh.read),
    Input(jsonl.SIGNATURE, jsonl.read),
    Input(phh.SIGNATURE, phh.read),
    Input(pokernow.SIGNATURE, pokernow.read),
    _refused("888poker", r"\*{5} (?:888|Pacific|Cassava)\S* Hand History"),
    _refused("PartyPoker", r"\*{5} Hand [Hh]istory [Ff]or [Gg]ame"),
    _refused("ACR (the Winning Poker Network)", r"(?:Hand #\d+ - [\w/]+\(|Game started at: )"),
    _refused("CoinPoker", r"CoinPoker Hand #"),
    _refused("Ignition (or Bovada, or Bodog)", r"(?:Ignition|Bovada|Bodog\S*) Hand #\w+ "),
    _refused("iPoker", r"<(?:[^>]*+>\s*+<)*?game gamecode="),
    _refused("Winamax", r"Winamax Poker - .{0,300}?HandId"),
    _refused("BetOnline", r"BetOnline Poker Game #"),
    _refused("Unibet", r"(?:Unibet Hand #|Game #\d+: Table )"),
    _refused("Full Tilt", r"Full Tilt Poker Game #"),
    Input(pokerstars.SIGNATURE, pokerstars.read),
)
OUTPUTS = {
    "acpc": Output((".log", ".acpc"), acpc.acpc_text, lambda it, before, _: it.after(before)),
    "phh": Output((".phhs", ".phh"), phh_writer.phh_text, phh_writer.under_heading),
    "ohh": Output((".ohh",), ohh_writer.ohh_text),
    "jsonl": Output((".jsonl",), json_line),
    "csv": Output((".csv",), csv_rows.hand_rows, csv_rows.under_columns),
}

# Each signature ends in an empty group, whose name tells which one fitted.
_BY_GROUP: dict[str | None, Input] = {f"_{index}": it for index, it in enumerate(INPUTS)}
_MARKED = [f"(?:{it.signature})(?P<{group}>)" for group, it in _BY_GROUP.items()]
find_signature = re.compile(rf"\s*+(?:{'|'.join(_MARKED)})").match


def input_of(signature: re.Match[str]) -> Input:
    return _BY_GROUP[signature.lastgroup]
