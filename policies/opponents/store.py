"""Profiles between runs: each player's latest hands, as rows in SQLite.

Rows are only ever added or aged out, so bots that share a store merge what they saw.
"""

import json
import logging
import math
import os
import sqlite3
import sys
import threading
from collections import deque
from pathlib import Path

from regretless.games.rules.game import MAX_SEATS
from regretless.games.support.parsing import parse_json
from regretless.games.tendencies import Tendencies
from regretless.policies.opponents.levels import LEVELS, STREETS
from regretless.policies.opponents.profile import MEMORY, Observation, Scores
from regretless.policies.opponents.spots import CHOICES, Setting, Sighting, Spot, Turn

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
_APPLICATION_ID = 0x52474C53  # "RGLS"
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS hands (
        id INTEGER PRIMARY KEY, player TEXT NOT NULL, game TEXT NOT NULL, digest TEXT NOT NULL,
        observation TEXT NOT NULL, UNIQUE (player, game, digest));
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT;
"""
_INSERT = "INSERT OR IGNORE INTO hands (player, game, digest, observation) VALUES (?, ?, ?, ?)"
_LATEST = "FROM hands WHERE player = ? AND game = ? ORDER BY id DESC"
_AGE_OUT = f"DELETE FROM hands WHERE id IN (SELECT id {_LATEST} LIMIT -1 OFFSET {MEMORY})"
_WAIT_IN_PLAY, _WAIT_AT_THE_ENDS = 50, 5000  # milliseconds, for another bot's write
_MOST_UNSAVED = 100_000
_HANDS_BETWEEN_TRIES = 50


class _Unusable(sqlite3.DatabaseError):
    """A database, but not one that we may write to."""


def default_path() -> Path:
    """Where live play keeps profiles: REGRETLESS_PROFILES, or the user's folder for data."""
    if chosen := os.environ.get("REGRETLESS_PROFILES"):
        return Path(chosen)
    usual = {"win32": "AppData/Local", "darwin": "Library/Application Support"}
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home fails where there is no home)
    folder = os.environ.get("XDG_DATA_HOME") or home / usual.get(sys.platform, ".local/share")
    return Path(folder, "regretless", "profiles.sqlite")


class ProfileStore:
    """Never raises: play goes on, with a warning, and unsaved hands wait for the next try.

    A damaged or foreign file is left as it is, and a second file beside it takes its place.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.problem = path, ""
        self.unsaved: deque[tuple[str, str, str, str]] = deque(maxlen=_MOST_UNSAVED)
        self._spare = path.with_name(f"{path.name}.spare") if path.name else path
        self._connection: sqlite3.Connection | None = None
        self._players: set[tuple[str, str]] = set()
        self._lock = threading.Lock()

    def load(self, player: str, game: str, rounds: int) -> list[Observation]:
        """Oldest first. A row that cannot be read is passed over."""
        query, key = f"SELECT observation {_LATEST} LIMIT {MEMORY}", (_storable(player), game)
        with self._lock:
            rows = self._try(query, key)
        read = [_decode(text, rounds) for (text,) in reversed(rows)]
        if None in read:
            log.warning("some stored hands are damaged", extra={"path": str(self.path)})
        return [observation for observation in read if observation is not None]

    def add(self, player: str, game: str, digest: str, observation: Observation) -> None:
        """Keep a hand until `save`. One whose digest is stored already is left out."""
        with self._lock:
            self._players.add((_storable(player), game))
            self.unsaved.append((_storable(player), game, digest, json.dumps(observation)))

    def save(self) -> None:
        with self._lock:
            if self.unsaved and (not self.problem or len(self.unsaved) % _HANDS_BETWEEN_TRIES == 0):
                self._write(_WAIT_IN_PLAY, age_out=False)

    def close(self) -> None:
        with self._lock:
            if self._players:
                self._write(_WAIT_AT_THE_ENDS, age_out=True)
            if self.unsaved:
                details = {"path": str(self.path), "hands": len(self.unsaved)}
                log.warning("hands were not added to the profiles", extra=details)
            self._disconnect()

    def _try(self, query: str, key: tuple[str, str]) -> list[tuple[str]]:
        try:
            return self._connect().execute(query, key).fetchall()
        except (sqlite3.Error, OSError) as error:
            return self._try(query, key) if self._moved_on(error) else []

    def _write(self, wait: int, age_out: bool) -> None:
        try:
            connection = self._connect()
            connection.execute(f"PRAGMA busy_timeout = {wait}")
            with connection:
                connection.executemany(_INSERT, self.unsaved)
                connection.executemany(_AGE_OUT, self._players if age_out else ())
        except (sqlite3.Error, OSError) as error:
            if self._moved_on(error):
                self._write(wait, age_out)
        else:
            self.unsaved.clear()
            self.problem = ""

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            wait = _WAIT_AT_THE_ENDS / 1000
            opened = sqlite3.connect(self.path, timeout=wait, check_same_thread=False)
            self._connection = opened
            owner, version, tables = opened.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master) "
                "FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if not tables:
                opened.executescript(_SCHEMA)
            elif (owner, version) != (_APPLICATION_ID, FORMAT_VERSION):
                raise _Unusable(f"not a profile store of format {FORMAT_VERSION}")
        return self._connection

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None

    def _moved_on(self, error: Exception) -> bool:
        """Deal with a failure. True if it is worth trying again, in the spare file."""
        self._disconnect()
        damaged = type(error) in (sqlite3.DatabaseError, _Unusable)
        if damaged and self.path != self._spare:
            details = {"path": str(self.path), "reason": str(error), "using": str(self._spare)}
            log.warning("the profile store is unusable, and is left as it is", extra=details)
            self.path = self._spare
            return True
        busy = getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
        if not busy and not self.problem:
            details = {"path": str(self.path), "reason": str(error)}
            log.warning("profiles cannot be saved; play goes on", extra=details)
        self.problem = self.problem if busy else str(error)
        return False


def _storable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _decode(text: str, rounds: int) -> Observation | None:
    try:
        (rows, shown), counts, seats, scores = parse_json(text)
        turns = tuple(
            Turn(_index(round_, rounds), _spot(*spot), _index(choice, CHOICES))
            for round_, spot, choice in rows
        )
        sighting = Sighting(turns, tuple(_index(level, LEVELS) for level in shown[:rounds]))
        tendencies = Tendencies(*(_index(count, 2**16) for count in counts))
        players = _index(seats - 2, MAX_SEATS - 1) + 2
        return Observation(sighting, tendencies, players, Scores(*map(_finite, scores)))
    except (ValueError, TypeError, OverflowError):
        return None


def _spot(setting: list[int], bet: float, raises: int, pot: float, can_raise: bool) -> Spot:
    street, opening, last, initiative, rivals = setting
    where = Setting(
        _index(street, len(STREETS)),
        bool(opening),
        bool(last),
        _index(initiative + 1, 3) - 1,
        _index(rivals - 1, MAX_SEATS) + 1,
    )
    return Spot(where, _finite(bet), _index(raises, 256), max(_finite(pot), 1e-9), bool(can_raise))


def _index(value: int, count: int) -> int:
    return range(count).index(value)


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(value)
    return float(value)
