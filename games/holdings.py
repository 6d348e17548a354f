"""Every set of hole cards that a deck allows. A range is an array of weights in this order."""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

import numpy as np

from regretless.games.cards import RANKS, Cards, card_mask, deck_of
from regretless.games.support.arrays import Bools

PREFLOP_CLASSES = 169


class Holdings:
    """The holdings of one deck, each with its cards ascending."""

    def __init__(self, deck: Cards, size: int) -> None:
        self.deck = deck
        self.all: tuple[Cards, ...] = tuple(combinations(sorted(deck), size))
        self.cards = np.array(self.all, dtype=np.intp)
        self.masks = np.array([card_mask(hole) for hole in self.all], dtype=np.int64)
        self._index = {hole: index for index, hole in enumerate(self.all)}

    def __len__(self) -> int:
        return len(self.all)

    def index(self, hole: Iterable[int]) -> int:
        return self._index[tuple(sorted(hole))]

    def unblocked(self, cards: Iterable[int]) -> Bools:
        """Which holdings share no card with `cards`."""
        free: Bools = (self.masks & card_mask(cards)) == 0
        return free


@cache
def holdings_of(suits: int, ranks: int, size: int) -> Holdings:
    return Holdings(deck_of(suits, ranks), size)


HOLDEM = holdings_of(4, 13, 2)


def preflop_class(hole: Cards) -> int:
    """The cell of the usual 13 by 13 grid, row by row: AA is 0, AKs is 1 and AKo is 13."""
    high, low = sorted(12 - (card >> 2) for card in hole)
    suited = (hole[0] & 3) == (hole[1] & 3)
    return 13 * high + low if suited else 13 * low + high


def preflop_class_name(cell: int) -> str:
    """
    >>> [preflop_class_name(cell) for cell in (0, 1, 13)]
    ['AA', 'AKs', 'AKo']
    """
    row, column = divmod(cell, 13)
    suffix = "" if row == column else "s" if row < column else "o"
    return RANKS[12 - min(row, column)] + RANKS[12 - max(row, column)] + suffix


CLASS_OF_HOLDING = np.array([preflop_class(hole) for hole in HOLDEM.all], dtype=np.uint8)
