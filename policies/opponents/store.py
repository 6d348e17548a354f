"""Profiles between runs: each player's latest hands, as rows in SQLite.

Rows are only ever added or aged out, so bots that share a store merge what they saw.
"""

import hashlib
import json
import logging
import math
import sqlite3
import threading
from collections import deque
from collections.abc import Collection
from pathlib import Path
from typing import Any, NamedTuple

from regretless.games.cards import format_cards
from regretless.games.notation.betting import format_betting
from regretless.games.positions import STREETS
from regretless.games.record import HandRecord
from regretless.games.rules.game import MAX_SEATS
from regretless.games.support.parsing import parse_json
from regretless.games.tendencies import Tendencies
from regretless.policies.opponents.levels import LEVELS
from regretless.policies.opponents.profile import MEMORY, Observation
from regretless.policies.opponents.spots import CHOICES, Setting, Sighting, Spot, Turn

log = logging.getLogger(__name__)

FORMAT_VERSION = 2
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
_ALIKE = "SELECT id, digest FROM hands WHERE player = ? AND game = ? AND digest BETWEEN ? AND ?"
_INSERT = "INSERT INTO hands (player, game, digest, observation) VALUES (?, ?, ?, ?)"
_LATEST = "FROM hands WHERE player = ? AND game = ? ORDER BY id DESC"
_AGE_OUT = f"DELETE FROM hands WHERE id IN (SELECT id {_LATEST} LIMIT -1 OFFSET {MEMORY})"
_WAIT_IN_PLAY, _WAIT_AT_THE_ENDS = 50, 5000  # milliseconds, for another bot's write
_MOST_UNSAVED = 100_000
_HANDS_BETWEEN_TRIES = 50


class _Unusable(sqlite3.DatabaseError):
    """A database, but not one that we may write to."""


class Account(NamedTuple):
    """What tells a hand from others. Its public play alone cannot: every sitting has its folds."""

    play: str  # a digest of what every witness saw
    witness: str  # the position that saw it live, or nothing for a hand from a log
    marks: tuple[str, ...]  # its id, its date and each holding: empty where unknown

    @classmethod
    def of(cls, hand: HandRecord, witness: int | None) -> "Account":
        play = _digest(hand.number, hand.names, hand.board, format_betting(hand.betting))
        known = hand.origin.id, hand.origin.date, *[format_cards(sorted(it)) for it in hand.holes]
        marks = tuple([it and _digest(it) for it in known])
        return cls(play, "" if witness is None else str(witness), marks)

    @classmethod
    def parse(cls, digest: str) -> "Account":
        play, _serial, witness, *marks = f"{digest}:".split(":")  # a damaged one too
        return cls(play, witness, tuple(marks))

    def digest(self, serial: int) -> str:
        return ":".join([self.play, str(serial), self.witness, *self.marks])

    def retells(self, stored: "Account") -> bool:
        """A seat sees each hand once, and before any log has it."""
        if self.witness and stored.witness in ("", self.witness):
            return False
        pairs = zip(self.marks, stored.marks, strict=False)
        return all(ours == theirs for ours, theirs in pairs if ours and theirs)


class ProfileStore:
    """Never raises: play goes on, with a warning, and unsaved hands wait for the next try.

    A damaged or foreign file is left as it is, and a second file beside it takes its place.
    """

    def __init__(self, path: Path, ignored: Collection[str] = (), recalls: bool = True) -> None:
        """Players who are `ignored` have no profile here. Unless it `recalls`, it only writes."""
        self.path, self.problem = path, ""
        self._ignored, self._recalls = ignored, recalls
        self._logged: set[int] = set()  # rows that a hand from a log has accounted for
        self.unsaved: deque[tuple[str, str, Account, str]] = deque(maxlen=_MOST_UNSAVED)
        self._spare = path.with_name(f"{path.name}.spare") if path.name else path
        self._connection: sqlite3.Connection | None = None
        self._players: set[tuple[str, str]] = set()
        self._lock = threading.Lock()

    def load(self, player: str, game: str, rounds: int) -> list[Observation]:
        """Oldest first. A row that cannot be read is passed over."""
        if player in self._ignored or not self._recalls:
            return []
        query, key = f"SELECT observation {_LATEST} LIMIT {MEMORY}", (_storable(player), game)
        with self._lock:
            rows = self._try(query, key)
        read = [_decode(text, rounds) for (text,) in reversed(rows)]
        if None in read:
            log.warning("some stored hands are damaged", extra={"path": str(self.path)})
        return [observation for observation in read if observation is not None]

    def knows(self, player: str) -> bool:
        with self._lock:
            return bool(self._try("SELECT id FROM hands WHERE player = ? LIMIT 1", (player,)))

    def add(self, player: str, game: str, account: Account, observation: Observation) -> None:
        """Keep a hand until `save`. One that another witness has stored is left out."""
        if player in self._ignored:
            return
        with self._lock:
            self._players.add((_storable(player), game))
            self.unsaved.append((_storable(player), game, account, json.dumps(observation)))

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

    def _try(self, query: str, key: tuple[str, ...]) -> list[tuple[str]]:
        try:
            return self._connect().execute(query, key).fetchall()
        except (sqlite3.Error, OSError) as error:
            return self._try(query, key) if self._moved_on(error) else []

    def _write(self, wait: int, age_out: bool) -> None:
        try:
            connection = self._connect()
            connection.execute(f"PRAGMA busy_timeout = {wait}")
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                logged = self._insert_unsaved(connection)
                connection.executemany(_AGE_OUT, self._players if age_out else ())
        except (sqlite3.Error, OSError) as error:
            if self._moved_on(error):
                self._write(wait, age_out)
        else:
            self.unsaved.clear()
            self._logged |= logged
            self.problem = ""

    def _insert_unsaved(self, connection: sqlite3.Connection) -> set[int]:
        """Returns the rows that hands from a log stand for. No row stands for two of them."""
        logged: set[int] = set()
        for player, game, account, observation in self.unsaved:
            bounds = f"{account.play}:", f"{account.play};"
            alike = connection.execute(_ALIKE, (player, game, *bounds)).fetchall()
            free = (it for it in alike if it[0] not in logged and it[0] not in self._logged)
            row = next((at for at, digest in free if account.retells(Account.parse(digest))), None)
            if row is None:
                digest = account.digest(serial=max(alike)[0] if alike else 0)
                row = connection.execute(_INSERT, (player, game, digest, observation)).lastrowid
            if row is not None and not account.witness:
                logged.add(row)
        return logged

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
            elif owner != _APPLICATION_ID or not 1 <= version <= FORMAT_VERSION:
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


def _digest(*facts: object) -> str:
    return hashlib.blake2b(ascii(facts).encode(), digest_size=8).hexdigest()


def _storable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()


def _decode(text: str, rounds: int) -> Observation | None:
    try:
        (rows, shown), counts, seats, *scores = parse_json(text)
        odds, sound, familiar, won = scores if scores[1:] else _from_format_1(len(rows), *scores)
        turns = tuple(
            Turn(_index(round_, rounds), _spot(*spot), _index(choice, CHOICES))
            for round_, spot, choice in rows
        )
        sighting = Sighting(turns, tuple(_index(level, LEVELS) for level in shown[:rounds]))
        tendencies = Tendencies(*(_index(count, 2**16) for count in counts))
        players = _index(seats - 2, MAX_SEATS - 1) + 2
        odds = [min(max(_finite(it), 1e-6), 1e6) for it in odds]
        sound = [[_finite(folds), _finite(raises)] for folds, raises in sound]
        scored = odds, sound, _finite(familiar), _finite(won)
        return Observation(sighting, tendencies, players, *scored)
    except (ValueError, TypeError, OverflowError):
        return None


def _from_format_1(turns: int, scores: list[float]) -> tuple[Any, ...]:
    """Its rows stay as they are. Each scored a whole hand, for a 30% share of the thresholds."""
    unlike, _, familiar = scores
    return [(math.exp(unlike / turns) - 0.7) / 0.3 for _ in range(turns)], [], familiar, 0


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
