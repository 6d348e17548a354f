"""The dealer's `.log`, and its `.tlog`: every action, from which a match can be resumed."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from regretless.adapters.acpc.clock import TimeLimits
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.files import move_aside, read_lines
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


def log_header(match: str, game: str, hands: int, seed: int, limits: TimeLimits) -> str:
    return "\n".join(
        [
            f"# name/game/hands/seed {match} {game} {hands} {seed}",
            f"#--t_response {round(1000 * limits.response)}",
            f"#--t_hand {round(1000 * limits.hand)}",
            f"#--t_per_hand {round(1000 * limits.per_hand)}",
        ]
    )


class MatchFile:
    """Each line is on disk as soon as it is written, and is whole or absent."""

    def __init__(self, path: Path, append: bool) -> None:
        self._path = path
        try:
            if not append and path.is_file():
                move_aside(path)
            self._file = path.open("a+b" if append else "wb", buffering=0)
            if append and path.is_file() and self._file.tell():
                self._file.seek(-1, os.SEEK_END)
                self._file.write(b"" if self._file.read(1) == b"\n" else b"\n")
        except OSError as error:
            raise self._failure(error) from error

    def write_line(self, line: object) -> None:
        data, written = f"{line}\n".encode(errors="surrogateescape"), 0
        try:
            while written < len(data):
                written += self._file.write(data[written:])
        except OSError as error:
            with suppress(OSError):  # half a transaction would spoil a later resumption
                self._file.truncate(self._file.tell() - written)
            raise self._failure(error) from error

    def _failure(self, error: OSError) -> RegretlessError:
        return RegretlessError(f"cannot write {self._path}: {error.strerror or error}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
