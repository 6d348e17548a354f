"""The strength of the best five cards in a hand: a small integer, higher winning, 0 for no hand.

With fewer than five cards there are no straights or flushes.
"""

from functools import cache
from itertools import combinations

import numpy as np

from regretless.games.cards import Cards, card_mask
from regretless.games.holdings import Holdings
from regretless.games.strength.tables import (
    CARD_KEYS,
    CARD_MASKS,
    CATEGORIES,
    FLUSH_BIAS,
    FLUSH_BITS,
    HIGH_BITS,
    HIGH_SHIFT,
    LOW_BITS,
    MAX_CARDS,
    RANK_BITS,
    SUIT_SHIFT,
    tables,
)
from regretless.games.support.arrays import Ints
from regretless.games.support.jit import accelerated

_KEYS: list[int] = CARD_KEYS.tolist()


def evaluate(cards: Cards) -> int:
    """The strength of one hand."""
    if len(cards) > MAX_CARDS:
        return max(map(evaluate, combinations(cards, MAX_CARDS)))
    table, key = tables(), sum([_KEYS[card] for card in cards])
    if (key + FLUSH_BIAS) & FLUSH_BITS:
        mask = card_mask(cards)
        return max(table.by_flush.item(mask >> shift & RANK_BITS) for shift in (0, 13, 26, 39))
    row = table.high_row.item(key >> HIGH_SHIFT & HIGH_BITS)
    return table.by_ranks.item(row + table.low_column.item(key & LOW_BITS))


def category_of(strength: int) -> str:
    return CATEGORIES[tables().category.item(strength)]


def evaluate_many(hands: Ints) -> Ints:
    """The strength of each row of cards."""
    if hands.shape[1] > MAX_CARDS:
        subsets = combinations(range(hands.shape[1]), MAX_CARDS)
        return np.asarray(np.max([evaluate_many(hands[:, kept]) for kept in subsets], axis=0))
    if accelerated():
        from regretless.games.strength.kernels import evaluate_rows

        return evaluate_rows(tables(), hands)
    return look_up(CARD_KEYS[hands].sum(axis=1), CARD_MASKS[hands].sum(axis=1))


def _without_flushes(keys: Ints) -> Ints:
    table = tables()
    rows = table.high_row.take(keys >> HIGH_SHIFT & HIGH_BITS)
    return table.by_ranks.take(rows + table.low_column.take(keys & LOW_BITS), mode="clip")


def look_up(keys: Ints, masks: Ints) -> Ints:
    """Strengths from the summed keys and masks of hands of at most seven cards."""
    strengths = _without_flushes(keys)
    flushes = np.flatnonzero((keys + FLUSH_BIAS) & FLUSH_BITS)
    if flushes.size:
        suits = masks.take(flushes) >> 13 * np.arange(4)[:, None] & RANK_BITS
        strengths.put(flushes, tables().by_flush.take(suits).max(axis=0))
    return strengths


@cache
def holding_keys(holdings: Holdings) -> Ints:
    return np.asarray(CARD_KEYS[holdings.cards].sum(axis=1))


@cache
def _rank_classes(holdings: Holdings) -> tuple[Ints, Ints]:
    """The distinct keys of the holdings' ranks, and which of them each holding has."""
    return np.unique(holding_keys(holdings) & (1 << SUIT_SHIFT) - 1, return_inverse=True)


def _look_up_grid(holdings: Holdings, board_keys: Ints, board_masks: Ints) -> Ints:
    """[board, holding]. Holdings of the same ranks share one look-up, since few boards flush."""
    rank_keys, class_of = _rank_classes(holdings)
    strengths = _without_flushes(board_keys[:, None] + rank_keys).take(class_of, axis=1)
    for shift in (0, 13, 26, 39):
        suited = board_masks >> shift & RANK_BITS
        rows = np.flatnonzero(np.bitwise_count(suited) + holdings.cards.shape[1] >= 5)
        if rows.size:
            together = suited[rows, None] | holdings.masks >> shift & RANK_BITS
            strengths[rows] = np.maximum(strengths[rows], tables().by_flush.take(together))
    return strengths


def strengths_on(holdings: Holdings, boards: Ints) -> Ints:
    """[board, holding] -> strength, or 0 where the two share a card."""
    board_keys, board_masks = CARD_KEYS[boards].sum(axis=1), CARD_MASKS[boards].sum(axis=1)
    keys, fits = holding_keys(holdings), holdings.cards.shape[1] + boards.shape[1] <= MAX_CARDS
    if fits and accelerated():
        from regretless.games.strength.kernels import evaluate_grid

        return evaluate_grid(tables(), board_keys, board_masks, keys, holdings.masks)
    free = (board_masks[:, None] & holdings.masks) == 0
    if fits:
        return np.asarray(_look_up_grid(holdings, board_keys, board_masks) * free)
    strengths = np.zeros(free.shape, dtype=np.uint16)
    rows, columns = np.nonzero(free)
    strengths[free] = evaluate_many(np.hstack([boards[rows], holdings.cards[columns]]))
    return strengths
