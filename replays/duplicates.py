"""Telling whether a hand has been read before."""

import hashlib
import sqlite3

from games.record import HandRecord
from games.support.errors import RegretlessError

_CACHE_KIB = 8_000
_DISTINCTIVE_CARDS = 4


def fingerprint(hand: HandRecord) -> int | None:
    """64 bits that two exports of one hand share; None where two hands could look alike."""
    betting, origin = hand.betting, hand.origin
    if origin.id:  # each player's export shows different cards
        marks: object = origin.id, hand.board
    elif not hand.game.is_holdem:
        return None
    elif hand.notes and sum(map(len, hand.holes)) + len(hand.board) < _DISTINCTIVE_CARDS:
        marks = hand.holes, [note.seconds for note in hand.notes]  # two cards alone do repeat
    else:
        marks = hand.holes, hand.board
    text = repr(
        (hand.number, hand.names, marks, [act.to for act in betting.actions()], betting.put)
    )
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)


class Seen:
    """Where each fingerprint was first met. It spills to a temporary file: memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            f"PRAGMA cache_size = -{_CACHE_KIB}; PRAGMA journal_mode = OFF;"
            "CREATE TABLE seen (fingerprint INTEGER PRIMARY KEY, file INTEGER)"
        )
        self._cursor = self._database.cursor()

    def earlier_file(self, mark: int | None, file: int) -> int | None:
        """The file in which this hand was met before, if any. It is remembered from now on."""
        if mark is None:
            return None
        run = self._cursor.execute
        try:
            if run("INSERT OR IGNORE INTO seen VALUES (?, ?)", (mark, file)).rowcount:
                return None
            return int(run("SELECT file FROM seen WHERE fingerprint = ?", (mark,)).fetchone()[0])
        except sqlite3.Error as error:
            raise RegretlessError(f"cannot keep a temporary list of hands: {error}") from error

    def close(self) -> None:
        self._database.close()
