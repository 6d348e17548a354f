"""Every log format: how it is recognised, read and written."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.replays.formats import acpc, csv_rows, jsonl, lbr, phh, phh_writer, pokerstars
from regretless.replays.formats.parsing import Lines, Parsed
from regretless.replays.hand_log import json_line


class Input(NamedTuple):
    signature: re.Pattern[str]  # matches a line near the top of a file
    read: Callable[[Lines, Game | None], Iterator[Parsed]]  # the game is for logs that state none


class Output(NamedTuple):
    suffixes: tuple[str, ...]
    render: Callable[[HandRecord], Any]  # the slow part, which any process may do
    # The text of a rendered hand, given the one before it and its place in the file, from 1.
    join: Callable[[Any, Any, int], str] = lambda text, *_: text


INPUTS = {
    "ACPC": Input(acpc.SIGNATURE, acpc.read),
    "LBR": Input(lbr.SIGNATURE, lbr.read),
    "JSON Lines": Input(jsonl.SIGNATURE, jsonl.read),
    "PHH": Input(phh.SIGNATURE, phh.read),
    "PokerStars": Input(pokerstars.SIGNATURE, pokerstars.read),
}
OUTPUTS = {
    "acpc": Output((".log", ".acpc"), acpc.acpc_text, lambda it, before, _: it.after(before)),
    "phh": Output((".phhs", ".phh"), phh_writer.phh_text, phh_writer.under_heading),
    "jsonl": Output((".jsonl",), json_line),
    "csv": Output((".csv",), csv_rows.hand_rows, csv_rows.under_columns),
}
