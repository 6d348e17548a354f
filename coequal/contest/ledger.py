"""What has been dealt in a hosted contest, and how it ended: an SQLite file beside the schedule.

A hand is entered before its cards are shown, so that no restart or second server deals it again.
"""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from regretless.coequal.contest.schedule import Schedule
from regretless.coequal.documents import keep_private
from regretless.games.support.errors import BadInput, RegretlessError

VERSION = 1
_KEY_BYTES = 16
_TABLES = (
    "contest (version INTEGER, schedule TEXT)",
    "contestants (name TEXT PRIMARY KEY, key TEXT)",
    "hands (name TEXT, number INTEGER, big_blinds REAL, PRIMARY KEY (name, number))",
)


def ledger_path(schedule_path: Path) -> Path:
    path = schedule_path.resolve()
    return path.with_name(f"{path.stem}.results.sqlite")


class Ledger:
    def __init__(self, schedule_path: Path, schedule: Schedule) -> None:
        self.path, self._names = ledger_path(schedule_path), list(schedule.contestants)
        contest = (VERSION, schedule.fingerprint())
        with self._transaction() as base:
            if not base.execute("SELECT 1 FROM sqlite_master").fetchone():
                self._create(base, contest)
            found = base.execute("SELECT version, schedule FROM contest").fetchone()
        if not found or found[0] != VERSION:
            raise BadInput(f"{self.path} is not of version {VERSION}, which this regretless reads")
        if found != contest:
            raise BadInput(f"{self.path} holds the results of another schedule")

    def keys(self) -> dict[str, str]:
        """The secret by which each contestant claims their seat."""
        with self._transaction() as base:
            keys = dict(base.execute("SELECT name, key FROM contestants"))
        return {name: keys[name] for name in self._names}

    def results(self) -> dict[str, dict[int, float | None]]:
        """By name and hand number. None is a hand that was dealt and has not ended."""
        results: dict[str, dict[int, float | None]] = {name: {} for name in self._names}
        with self._transaction() as base:
            for name, number, won in base.execute("SELECT * FROM hands ORDER BY number"):
                results[name][number] = won
        return results

    def hands_dealt(self, name: str) -> int:
        with self._transaction() as base:
            count = base.execute("SELECT count(*) FROM hands WHERE name = ?", (name,))
            return int(count.fetchone()[0])

    def begin_hand(self, name: str, number: int) -> None:
        with self._transaction() as base:
            added = base.execute("INSERT OR IGNORE INTO hands VALUES (?, ?, NULL)", (name, number))
            if not added.rowcount:
                raise RegretlessError(f"another server has dealt {name} hand {number} already")

    def end_hand(self, name: str, number: int, big_blinds: float) -> None:
        with self._transaction() as base:
            change = "UPDATE hands SET big_blinds = ? WHERE name = ? AND number = ?"
            base.execute(change, (big_blinds, name, number))

    def _create(self, base: sqlite3.Connection, contest: tuple[int, str]) -> None:
        keep_private(self.path)
        for table in _TABLES:
            base.execute(f"CREATE TABLE {table}")
        base.execute("INSERT INTO contest VALUES (?, ?)", contest)
        keys = [(name, secrets.token_hex(_KEY_BYTES)) for name in self._names]
        base.executemany("INSERT INTO contestants VALUES (?, ?)", keys)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            base = sqlite3.connect(self.path, isolation_level=None)
            try:
                base.execute("BEGIN")
                yield base
                base.execute("COMMIT")
            finally:
                base.close()
        except sqlite3.Error as error:
            raise RegretlessError(f"cannot keep the results in {self.path}: {error}") from error
