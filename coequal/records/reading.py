"""Reading a file of records, and grouping them into patterns: those with the same cards."""

import logging
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from regretless.coequal.records.rows import CsvRows, DoudizhuRows, rows_like
from regretless.coequal.records.source import Source
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.files import read_lines
from regretless.games.support.parsing import parse_object

log = logging.getLogger(__name__)

MAX_RECORDS = 20_000_000
MAX_PATTERNS = 500_000
SOURCE_MARK = "# regretless simulated records 1: "
_SAMPLE_LINES = 50
_SKIPS_LOGGED, _SKIPS_NAMED = 20, 1000
_SPELLINGS_KEPT = 500_000
_BLANK = ' \t\n,;"\x1a'


class Skip(NamedTuple):
    line: int
    reason: str


@dataclass(frozen=True)
class Records:
    keys: Sequence[str]  # by pattern, in order of first appearance
    patterns: Ints  # by record
    scores: Floats  # by record
    source: Source = field(default_factory=Source)
    skipped: int = 0
    first_skips: Sequence[Skip] = ()


def read_records(path: Path) -> Records:
    """Doudizhu records or a CSV of keys and scores. A bad line is skipped, counted and logged."""
    lines = read_lines(path)
    sample = list(islice(lines, _SAMPLE_LINES))
    reader = _Reader(path, rows_like([line for line in sample if not _is_remark(line)]))
    for number, line in enumerate(chain(sample, lines), start=1):
        reader.read(number, line)
    return reader.records(_stated_source(sample))


def _is_remark(line: str) -> bool:
    return line.startswith(("# ", '"# ')) or not line.strip(_BLANK)


def _stated_source(sample: Sequence[str]) -> Source:
    """What `simulate` wrote in the first line, even once a spreadsheet has quoted it."""
    for line in sample:
        if SOURCE_MARK in line:
            text = line.partition(SOURCE_MARK)[2].strip(_BLANK).replace('""', '"')
            try:
                return Source.from_json(parse_object(text, "it"))
            except BadInput:
                log.warning("the line that names the records' game is damaged, and is ignored")
    return Source()


class _Reader:
    def __init__(self, path: Path, rows: DoudizhuRows | CsvRows) -> None:
        self._path, self._rows = path, rows
        self._by_key: dict[str, int] = {}
        self._by_spelling: dict[str, int] = {}  # spares parsing the same cards again
        self._patterns, self._scores = array("i"), array("d")
        self._skips: list[Skip] = []
        self._skipped = 0

    def read(self, number: int, line: str) -> None:
        try:
            if _is_remark(line) or (row := self._rows.split(line)) is None:
                return
            pattern = self._by_spelling.get(row[0])
            self._patterns.append(self._pattern_of(row[0]) if pattern is None else pattern)
            self._scores.append(row[1])
        except BadInput as error:
            self._skip(Skip(number, str(error)))
        if len(self._scores) + self._skipped > MAX_RECORDS:
            raise BadInput(f"{self._path} has over {MAX_RECORDS:,} records")
        if len(self._by_key) > MAX_PATTERNS:
            raise BadInput(f"{self._path} has over {MAX_PATTERNS:,} patterns")

    def records(self, stated: Source) -> Records:
        if not self._scores:
            why = "; line {}: {}".format(*self._skips[0]) if self._skips else ""
            raise BadInput(f"{self._path} has no Doudizhu record, nor a key and a score{why}")
        keys, kind = list(self._by_key), self._rows.kind
        source = stated if stated.kind == kind else Source(kind)
        patterns, scores = np.array(self._patterns), np.array(self._scores)
        return Records(keys, patterns, scores, source, self._skipped, self._skips)

    def _pattern_of(self, spelling: str) -> int:
        pattern = self._by_key.setdefault(self._rows.key(spelling), len(self._by_key))
        if len(self._by_spelling) < _SPELLINGS_KEPT:
            self._by_spelling[spelling] = pattern
        return pattern

    def _skip(self, skip: Skip) -> None:
        self._skipped += 1
        if self._skipped <= _SKIPS_NAMED:
            self._skips.append(skip)
        if self._skipped <= _SKIPS_LOGGED:
            log.warning(f"skipped line {skip.line}", extra={"reason": skip.reason})
