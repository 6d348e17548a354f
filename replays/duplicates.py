"""Telling whether a hand has been read before."""

import hashlib
import sqlite3
from typing import NamedTuple

from regretless.games.record import HandRecord
from regretless.games.support.errors import RegretlessError

_CACHE_KIB = 8_000
_DISTINCTIVE_CARDS = 4


class Fingerprint(NamedTuple):
    play: int  # what every export of the hand shares
    timing: int  # tells apart hands that look alike, where a log has our notes; else 0
    dealt_once: bool = False  # it has an id and a date, which no rerun of a seed repeats


def fingerprint(hand: HandRecord) -> Fingerprint | None:
    """None where two hands could look alike, and nothing would tell them apart."""
    betting, origin, seconds = hand.betting, hand.origin, list[float]()
    if origin.id:  # each player's export shows different cards
        marks: object = origin.id, hand.board
    elif not hand.game.is_holdem:
        return None
    elif sum(map(len, hand.holes)) + len(hand.board) < _DISTINCTIVE_CARDS:
        marks = hand.holes, hand.board, origin.date, hand.game.stacks  # so few cards do repeat
        seconds = [note.seconds for note in hand.notes]
    else:
        marks = hand.holes, hand.board
    play = _digest(
        hand.number, hand.names, marks, [act.to for act in betting.actions()], betting.put
    )
    timing = _digest(play, seconds) if seconds else 0
    return Fingerprint(play, timing, bool(origin.id and origin.date))


def _digest(*values: object) -> int:
    digest = hashlib.blake2b(repr(values).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Seen:
    """Where each fingerprint was first met. It spills to a temporary file: memory stays flat."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.executescript(
            f"PRAGMA cache_size = -{_CACHE_KIB}; PRAGMA journal_mode = OFF;"
            "CREATE TABLE seen (play INTEGER PRIMARY KEY, timing INTEGER, file INTEGER)"
        )
        self._cursor = self._database.cursor()

    def earlier_file(self, mark: Fingerprint | None, file: int) -> int | None:
        """The file in which this hand was met before, if any. It is remembered from now on."""
        if mark is None:
            return None
        run = self._cursor.execute
        try:
            if run("INSERT OR IGNORE INTO seen VALUES (?, ?, ?)", (*mark[:2], file)).rowcount:
                return None
            row = run("SELECT timing, file FROM seen WHERE play = ?", (mark.play,)).fetchone()
        except sqlite3.Error as error:
            raise RegretlessError(f"cannot keep a temporary list of hands: {error}") from error
        timing, earlier = row
        if timing and mark.timing and timing != mark.timing:
            return self.earlier_file(Fingerprint(mark.timing, 0), file)
        return int(earlier)

    def close(self) -> None:
        self._database.close()
