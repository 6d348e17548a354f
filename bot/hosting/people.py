"""What the house keeps for each person: their names, the hands as they saw them, and its read.

A person is known by a secret key, of which only a digest is stored. A name opens nothing.
"""

import hashlib
import json
import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from regretless.adapters.websocket.messages import Message, encode
from regretless.adapters.websocket.requests import name_key
from regretless.games.notation.json_hands import hand_from_json, hand_to_json
from regretless.games.record import HandRecord

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS names (name TEXT PRIMARY KEY, person TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS reads (person TEXT PRIMARY KEY, reads TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS sittings (
        person TEXT, sitting TEXT, about TEXT NOT NULL, hands INTEGER NOT NULL, net NOT NULL,
        PRIMARY KEY (person, sitting));
    CREATE TABLE IF NOT EXISTS hands (
        person TEXT, sitting TEXT, number INTEGER, position INTEGER NOT NULL, hand TEXT NOT NULL,
        PRIMARY KEY (person, sitting, number));
    PRAGMA user_version = {FORMAT_VERSION};
"""
_COUNT_HAND = """
    INSERT INTO sittings VALUES (?, ?, ?, 1, ?)
    ON CONFLICT DO UPDATE SET hands = hands + 1, net = net + excluded.net
"""
_WAIT = 1.0  # seconds, for another server's write

Played = tuple[HandRecord, int]  # with the person's position


def person_of(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()[:32]


class People:
    """Never stops play. With no `path`, or one that cannot be used, it lasts until it is closed."""

    def __init__(self, path: Path | None, reserved: Callable[[str], bool] = lambda _: False):
        """No new person gets a name that is `reserved`."""
        self._reserved, self._warned = reserved, False
        try:
            self._database = _connect(path)
        except (sqlite3.Error, OSError) as error:
            self._warn(error)
            self._database = _connect(None)

    def close(self) -> None:
        self._database.close()

    def may_use(self, name: str, person: str | None) -> bool:
        """`person` is None for a program, which is sent nothing that is kept under its name."""
        owners = self._run("SELECT person FROM names WHERE name = ?", name_key(name))
        return owners[0][0] == person if owners else not (person and self._reserved(name))

    def claim(self, name: str, person: str) -> None:
        self._run("INSERT OR IGNORE INTO names VALUES (?, ?)", name_key(name), person)

    def add_hand(self, person: str, sitting: str, about: Message, played: Played) -> None:
        hand, position = played
        row = person, sitting, hand.number, position, encode(hand_to_json(hand))
        try:
            with self._database as database:
                database.execute("INSERT INTO hands VALUES (?, ?, ?, ?, ?)", row)
                database.execute(_COUNT_HAND, (person, sitting, encode(about), hand.net[position]))
        except sqlite3.Error as error:
            self._warn(error)

    def sittings(self, person: str) -> list[dict[str, Any]]:
        """The latest first."""
        query = "SELECT sitting, about, hands, net FROM sittings WHERE person = ? ORDER BY rowid"
        return [
            json.loads(about) | {"id": sitting, "hands": hands, "net": net}
            for sitting, about, hands, net in reversed(self._run(query, person))
        ]

    def hands(self, person: str, sitting: str, last: int | None, most: int) -> list[Played]:
        """From the hand numbered `last`, or else the latest, backward."""
        query = (
            "SELECT hand, position FROM hands WHERE person = ? AND sitting = ? "
            "AND number <= coalesce(?, number) ORDER BY number DESC LIMIT ?"
        )
        rows = self._run(query, person, sitting, last, most)
        return [(hand_from_json(json.loads(hand)), position) for hand, position in rows]

    def keep_reads(self, person: str, reads: list[Message]) -> None:
        self._run("REPLACE INTO reads VALUES (?, ?)", person, encode(reads))

    def reads(self, person: str) -> list[Message]:
        rows = self._run("SELECT reads FROM reads WHERE person = ?", person)
        return json.loads(rows[0][0]) if rows else []

    def _run(self, query: str, *values: object) -> list[Any]:
        try:
            with self._database as database:
                return database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            self._warn(error)
            return []

    def _warn(self, error: Exception) -> None:
        if not self._warned:
            log.warning("histories cannot be kept; play goes on", extra={"reason": str(error)})
        self._warned = True


def _connect(path: Path | None) -> sqlite3.Connection:
    if path is not None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
    database = sqlite3.connect(path or "", timeout=_WAIT)
    try:
        if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT_VERSION:
            raise sqlite3.DatabaseError("it was written by a later regretless")
        database.executescript(_SCHEMA)
    except sqlite3.Error as error:
        database.close()
        raise sqlite3.DatabaseError(f"{path}: {error}") from error
    return database
