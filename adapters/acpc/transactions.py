"""The dealer's `.tlog`: every action as it was played, from which a match can be resumed."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from regretless.games.support.errors import BadInput
from regretless.games.support.files import read_lines
from regretless.games.support.text import quoted

_LINE = re.compile(r"(\S+)\s+(\d{1,10})\s+(\d{1,12}\.\d+)\s+(\d{1,12}\.\d+)", re.ASCII)


class Transaction(NamedTuple):
    action: str
    hand: int
    sent: float  # Unix seconds
    received: float

    def __str__(self) -> str:
        return f"{self.action} {self.hand} {self.sent:.6f} {self.received:.6f}"


def read_transactions(path: Path) -> Iterator[Transaction]:
    for number, line in enumerate(read_lines(path), 1):
        if fields := _LINE.fullmatch(line.strip()):
            yield Transaction(fields[1], int(fields[2]), float(fields[3]), float(fields[4]))
        elif line.strip():
            raise BadInput(f"{path}, line {number}: {quoted(line.strip())} is not a transaction")
