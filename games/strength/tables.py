"""The evaluator's tables, which Python, numpy and numba all index. They build in 0.2 s.

A hand's key is the sum of its cards' keys. It holds the count of each low rank and of each high
rank as two base-5 numbers, and the count of each suit in four bits. The two numbers give a perfect
hash of the ranks; a flush is looked up by the ranks of its suit instead.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from regretless.games.cards import DECK_SIZE, card_mask
from regretless.games.support.arrays import Bools, Ints

MAX_CARDS = 7
LOW_RANKS = 7
HIGH_SHIFT, SUIT_SHIFT = 17, 32
LOW_BITS, HIGH_BITS, RANK_BITS = (1 << HIGH_SHIFT) - 1, (1 << 15) - 1, (1 << 13) - 1
# Adding three to each suit's count sets its top bit exactly when it has five cards or more.
FLUSH_BIAS, FLUSH_BITS = 0x3333 << SUIT_SHIFT, 0x8888 << SUIT_SHIFT

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
_CATEGORY_SHIFT = 26


def _card_key(card: int) -> int:
    rank, suit = divmod(card, 4)
    rank_key: int = 5**rank if rank < LOW_RANKS else 5 ** (rank - LOW_RANKS) << HIGH_SHIFT
    return rank_key + (1 << (SUIT_SHIFT + 4 * suit))


CARD_KEYS = np.array([_card_key(card) for card in range(DECK_SIZE)], dtype=np.int64)
CARD_MASKS = np.array([card_mask([card]) for card in range(DECK_SIZE)], dtype=np.int64)


class Tables(NamedTuple):
    card_keys: Ints
    card_masks: Ints
    low_column: Ints  # by the low ranks' number
    high_row: Ints  # by the high ranks' number
    by_ranks: Ints  # strength, by row + column
    by_flush: Ints  # strength, by the ranks of the suit
    category: Ints  # by strength


def _rank_sets(ranks: int) -> tuple[Ints, Ints]:
    """The base-5 number and the counts of each way to hold these ranks, fewest cards first."""
    counts = np.indices((5,) * ranks, dtype=np.int8).reshape(ranks, -1)[::-1].T
    sizes = counts.sum(axis=1)
    numbers = np.argsort(sizes, kind="stable")[: np.count_nonzero(sizes <= MAX_CARDS)]
    return numbers, counts[numbers]


def _highest(masks: Ints, count: int) -> Ints:
    """Keep the `count` highest bits of each mask."""
    kept = np.arange(RANK_BITS + 1)
    for _ in range(13 - count):
        kept = np.where(np.bitwise_count(kept) > count, kept & (kept - 1), kept)
    return kept[masks]


def _straight_tops(ranks: Ints) -> Ints:
    """One bit for the best straight in each mask, or 0."""
    wrapped = ranks << 1 | ranks >> 12  # the ace also plays low
    return _highest(wrapped & wrapped >> 1 & wrapped >> 2 & wrapped >> 3 & wrapped >> 4, 1)


def _score(category: str, main: Ints, kickers: Ints | int = 0) -> Ints:
    return np.asarray(CATEGORIES.index(category) << _CATEGORY_SHIFT | main << 13 | kickers)


def _rank_scores(counts: Ints) -> Ints:
    """Scores that order hands without a flush."""
    bits = (1 << np.arange(13)).astype(np.float32)
    held, pairs, trips, quads = (((counts > n) @ bits).astype(np.int64) for n in range(4))
    trip, two_pairs, straight = _highest(trips, 1), _highest(pairs, 2), _straight_tops(held)
    filler = _highest(pairs & ~trip, 1)
    best_first: list[tuple[Bools, Ints]] = [
        (quads > 0, _score("four of a kind", quads, _highest(held & ~quads, 1))),
        ((trip > 0) & (filler > 0), _score("full house", trip, filler)),
        (straight > 0, _score("straight", straight)),
        (trip > 0, _score("three of a kind", trip, _highest(held & ~trip, 2))),
        (pairs & (pairs - 1) > 0, _score("two pair", two_pairs, _highest(held & ~two_pairs, 1))),
        (pairs > 0, _score("pair", pairs, _highest(held & ~pairs, 3))),
    ]
    applies, scores = zip(*best_first, strict=True)
    return np.asarray(np.select(applies, scores, _score("high card", _highest(held, 5))))


def _flush_scores() -> Ints:
    ranks = np.arange(RANK_BITS + 1)
    straight = _straight_tops(ranks)
    flush = _score("flush", _highest(ranks, 5))
    scores = np.where(straight > 0, _score("straight flush", straight), flush)
    return np.where(np.bitwise_count(ranks) >= 5, scores, 0)


@cache
def tables() -> Tables:
    low_numbers, low_counts = _rank_sets(LOW_RANKS)
    high_numbers, high_counts = _rank_sets(13 - LOW_RANKS)
    # A row of high ranks holds the low sets that still fit in a hand: a prefix of their list.
    widths = np.searchsorted(low_counts.sum(axis=1), MAX_CARDS - high_counts.sum(axis=1), "right")
    starts = np.cumsum(widths) - widths
    rows = np.repeat(np.arange(len(widths)), widths)
    counts = np.hstack([low_counts[np.arange(len(rows)) - starts[rows]], high_counts[rows]])
    scores = np.concatenate([_rank_scores(counts), _flush_scores()])
    distinct, strengths = np.unique(scores, return_inverse=True)

    low_column = np.zeros(LOW_BITS + 1, dtype=np.uint16)
    low_column[low_numbers] = np.arange(len(low_numbers))
    high_row = np.zeros(HIGH_BITS + 1, dtype=np.uint32)
    high_row[high_numbers] = starts
    by_ranks, by_flush = np.split(strengths.astype(np.uint16), [len(rows)])
    category = (distinct >> _CATEGORY_SHIFT).astype(np.uint8)
    return Tables(CARD_KEYS, CARD_MASKS, low_column, high_row, by_ranks, by_flush, category)
