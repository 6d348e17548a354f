"""Splitting a line of records into its deal and its score."""

import csv
import re
from collections.abc import Sequence
from unicodedata import normalize

from regretless.coequal.records import doudizhu, holdem
from regretless.coequal.records.source import Kind
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

MAX_SCORE = 1e12
MAX_KEY_CHARACTERS = 400

_KEY_HEADINGS = ("key", "deal", "pattern")
_NEGATIVE = re.compile(r"^(?:[-−]\s*(.+)|\((.+)\)|(.+)-)$")  # as typed, or as in accounts
_DIGIT_GROUPS = str.maketrans("", "", "\xa0\u202f")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+,\d+")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def parse_score(text: str) -> float:
    try:
        score = float(text)
    except ValueError:
        score = _typed_score(text.strip())
    if not abs(score) <= MAX_SCORE:
        raise BadInput(f"a score must lie within ±{MAX_SCORE:,.0f}, not {quoted(text.strip())}")
    return score


def _typed_score(text: str) -> float:
    plain = _NEGATIVE.sub(r"-\1\2\3", text).translate(_DIGIT_GROUPS)
    if _MAYBE_THOUSANDS.fullmatch(plain):
        raise BadInput(f"the comma in {quoted(text)} is ambiguous: use a point, or leave it out")
    if _DECIMAL_COMMA.fullmatch(plain):
        plain = plain.replace(",", ".")
    try:
        return float(plain)
    except ValueError:
        raise BadInput(f"{quoted(text)} is not a score" if text else "it has no score") from None


class DoudizhuRows:
    kind: Kind = "doudizhu"

    def split(self, line: str) -> tuple[str, float] | None:
        cards, bracket, score = line.rpartition("]")
        if not bracket:
            raise BadInput("a record is four [groups] of cards and a score")
        return cards + bracket, parse_score(score.strip(' \t\n,;"'))

    def key(self, text: str) -> str:
        return doudizhu.deal_key(text)


class CsvRows:
    """Two columns, a key and a score; or any number, under a heading that names those two."""

    def __init__(self, sample: Sequence[str]) -> None:
        self._delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in sample))
        self._key_at, self._score_at, self._width = 0, 1, 2
        self._begun = False
        deals = sum(map(holdem.holds_a_deal, sample))
        self.kind: Kind = "holdem" if 2 * deals >= len(sample) else "plain"

    def split(self, line: str) -> tuple[str, float] | None:
        """None for a heading."""
        cells = self._cells(line)
        try:
            if len(cells) < self._width or "".join(cells[self._width :]).strip():
                raise BadInput(f"it should have {self._width} columns, not {len(cells)}")
            row = cells[self._key_at], parse_score(cells[self._score_at])
        except BadInput:
            if self._take_heading([cell.strip().lower() for cell in cells]):
                return None
            raise
        self._begun = True
        return row

    def key(self, text: str) -> str:
        key = " ".join(normalize("NFC", text).split())
        if not 0 < len(key) <= MAX_KEY_CHARACTERS:
            raise BadInput(f"a key has 1 to {MAX_KEY_CHARACTERS} characters, not {len(key):,}")
        return holdem.deal_key(holdem.parse_deal(key)) if self.kind == "holdem" else key

    def _cells(self, line: str) -> list[str]:
        if '"' not in line:
            return line.split(self._delimiter)
        try:
            return next(csv.reader([line], delimiter=self._delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise BadInput(str(error)) from None

    def _take_heading(self, names: list[str]) -> bool:
        key = next((name for name in _KEY_HEADINGS if name in names), None)
        if key and "score" in names:
            self._key_at, self._score_at = names.index(key), names.index("score")
            self._width = max(at for at, name in enumerate(names) if name) + 1
        elif self._begun or len(names) != 2 or not all(names):
            return False
        elif names[0] == "score":
            self._key_at, self._score_at = 1, 0
        self._begun = True
        return True


def rows_like(sample: Sequence[str]) -> DoudizhuRows | CsvRows:
    """The reader for a file that starts with these lines."""
    if any(line.count("[") >= len(doudizhu.GROUP_SIZES) for line in sample):
        return DoudizhuRows()
    return CsvRows(sample)
