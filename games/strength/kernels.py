"""Compiled twins of the evaluator's loops. Importing this needs numba."""

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.strength.tables import (
    FLUSH_BIAS,
    FLUSH_BITS,
    HIGH_BITS,
    HIGH_SHIFT,
    LOW_BITS,
    MAX_CARDS,
    RANK_BITS,
    Tables,
)
from regretless.games.support.arrays import Ints
from regretless.games.support.jit import inline_kernel, kernel


@inline_kernel
def strength_of(table: Tables, key: int, mask: int) -> int:
    """The strength of a hand, from its cards' summed keys and masks."""
    row = table.high_row[key >> HIGH_SHIFT & HIGH_BITS]
    strength: int = table.by_ranks[row + table.low_column[key & LOW_BITS]]
    if (key + FLUSH_BIAS) & FLUSH_BITS:
        for suit in range(4):
            strength = max(strength, table.by_flush[mask >> 13 * suit & RANK_BITS])
    return strength


@inline_kernel
def _total(by_card: Ints, hands: Ints, row: int) -> int:
    total = 0
    for column in range(MAX_CARDS):  # a fixed count, so that the loop unrolls
        if column < hands.shape[1]:
            total += by_card[np.uint8(hands[row, column])]  # unsigned: no test for negative indices
    return total


@kernel
def evaluate_rows(table: Tables, hands: Ints) -> Ints:
    """`strength_of` for each row. Only the rare flush needs its mask, so that is summed late."""
    card_keys, card_masks, low_column, high_row, by_ranks, by_flush, _ = table
    strengths = np.empty(len(hands), dtype=np.uint16)
    for row in range(len(hands)):
        key = _total(card_keys, hands, row)
        cell = high_row[key >> HIGH_SHIFT & HIGH_BITS] + low_column[key & LOW_BITS]
        strength = by_ranks[np.uint32(cell)]
        if (key + FLUSH_BIAS) & FLUSH_BITS:
            mask = _total(card_masks, hands, row)
            for suit in range(4):
                strength = max(strength, by_flush[mask >> 13 * suit & RANK_BITS])
        strengths[row] = strength
    return strengths


@kernel
def evaluate_grid(
    table: Tables, board_keys: Ints, board_masks: Ints, hole_keys: Ints, hole_masks: Ints
) -> Ints:
    strengths = np.zeros((len(board_keys), len(hole_keys)), dtype=np.uint16)
    for board in range(len(board_keys)):
        key, mask = board_keys[board], board_masks[board]
        for hole in range(len(hole_keys)):
            if not mask & hole_masks[hole]:
                strengths[board, hole] = strength_of(
                    table, key + hole_keys[hole], mask | hole_masks[hole]
                )
    return strengths


@kernel
def dense_levels(strengths: Ints, level_of: Ints) -> int:
    """Number the distinct strengths from 1 upward in `level_of`, and return how many there are."""
    level_of[:] = 0
    for strength in strengths:
        level_of[strength] = 1
    level_of[0] = levels = 0
    for strength in range(len(level_of)):
        if level_of[strength]:
            levels += 1
            level_of[strength] = levels
    return levels


@kernel
def _count_up(strengths: Ints, cards: Ints, level_of: Ints, levels: int) -> Ints:
    """[level, card]: holdings with that card at or below the level. The last column counts all."""
    at_most = np.zeros((levels + 1, DECK_SIZE + 1), dtype=np.int32)
    for hole in range(len(strengths)):
        level = level_of[strengths[hole]]
        if level:
            at_most[level, cards[hole, 0]] += 1
            at_most[level, cards[hole, 1]] += 1
            at_most[level, DECK_SIZE] += 1
    for level in range(1, levels + 1):
        for card in range(DECK_SIZE + 1):
            at_most[level, card] += at_most[level - 1, card]
    return at_most


@kernel
def half_points_grid(table: Tables, strengths: Ints, cards: Ints) -> Ints:
    """The twin of `win_rates.half_points`, for holdings of two cards."""
    points = np.zeros(strengths.shape, dtype=np.int32)
    level_of = np.empty(len(table.category), dtype=np.int16)
    for board in range(len(strengths)):
        row = strengths[board]
        at_most = _count_up(row, cards, level_of, dense_levels(row, level_of))
        for hole in range(len(row)):
            level, total = level_of[row[hole]], 1
            if level:
                for upto in range(level - 1, level + 1):
                    blocked = at_most[upto, cards[hole, 0]] + at_most[upto, cards[hole, 1]]
                    total += at_most[upto, DECK_SIZE] - blocked
                points[board, hole] = total
    return points
