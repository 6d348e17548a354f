"""Suit isomorphism in hold'em: cards that differ only by the names of suits share a table row."""

from functools import cache, lru_cache
from itertools import combinations, permutations

import numpy as np

from regretless.games.cards import DECK_SIZE, Cards
from regretless.games.holdings import HOLDEM
from regretless.games.support.arrays import Ints

# Each lists the old suits in their new order.
SUIT_ORDERS = tuple(permutations(range(4)))
_ORDER_INDEX = {order: index for index, order in enumerate(SUIT_ORDERS)}


@cache
def holding_of_cards() -> Ints:
    """[card, card] -> holding."""
    table = np.zeros((DECK_SIZE, DECK_SIZE), dtype=np.intp)
    low, high = HOLDEM.cards.T
    table[low, high] = table[high, low] = np.arange(len(HOLDEM))
    return table


@cache
def renamed_holdings() -> Ints:
    """[suit order, holding] -> the holding that it becomes."""
    new_suits = np.argsort(np.array(SUIT_ORDERS), axis=1)
    cards = (HOLDEM.cards & ~3) + new_suits[:, HOLDEM.cards & 3]
    renamed: Ints = holding_of_cards()[cards[..., 0], cards[..., 1]]
    return renamed


@cache
def canonical_masks(size: int) -> Ints:
    """The card mask of each distinct set of `size` cards, ascending: 1,755 flops, 16,432 turns."""
    by_count = [
        np.array([sum(1 << rank for rank in ranks) for ranks in combinations(range(13), count)])
        for count in range(size + 1)
    ]
    # Add one suit at a time, never with a larger rank mask than the suit before it.
    partial = {0: np.array([(1 << 13) - 1], dtype=np.int64)}
    for suit in range(4):
        grown: dict[int, list[Ints]] = {}
        for used, masks in partial.items():
            for count in range(size - used + 1) if suit < 3 else [size - used]:
                rows, columns = np.nonzero(by_count[count] <= (masks & 0x1FFF)[:, None])
                kept = masks[rows] << 13 if suit else 0
                grown.setdefault(used + count, []).append(kept | by_count[count][columns])
        partial = {used: np.concatenate(parts) for used, parts in grown.items()}
    return np.sort(partial[size])


@cache
def _rows(size: int) -> dict[int, int]:
    return {mask: row for row, mask in enumerate(canonical_masks(size).tolist())}


@lru_cache(maxsize=256)
def locate(cards: Cards) -> tuple[int, Ints]:
    """The row of `cards` among the canonical sets of its size, and each holding's column there."""
    ranks = [0, 0, 0, 0]
    for card in cards:
        ranks[card & 3] |= 1 << (card >> 2)
    order = tuple(sorted(range(4), key=ranks.__getitem__))
    mask = ranks[order[0]] | ranks[order[1]] << 13 | ranks[order[2]] << 26 | ranks[order[3]] << 39
    return _rows(len(cards))[mask], renamed_holdings()[_ORDER_INDEX[order]]


def canonical_cards(size: int) -> Ints:
    """[row, card]: the canonical sets themselves."""
    bits = np.nonzero((canonical_masks(size)[:, None] >> np.arange(DECK_SIZE)) & 1)[1]
    return (4 * (bits % 13) + bits // 13).reshape(-1, size)


def multiplicities(size: int) -> Ints:
    """How many real sets of cards each canonical one stands for."""
    suits = (canonical_masks(size)[:, None] >> (13 * np.arange(4))) & 0x1FFF
    symmetries = sum((suits[:, order] == suits).all(axis=1) for order in SUIT_ORDERS)
    return np.asarray(len(SUIT_ORDERS) // symmetries)
