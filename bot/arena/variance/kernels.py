"""Whole ranges against each other in linear time.

A holding has one card or two. `cards` gives it two columns either way, and a spare column of the
running totals stands for the card that it may lack.
"""

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import float_kernel

NO_CARD = DECK_SIZE
_ANY_CARD = DECK_SIZE + 1
_COLUMNS = DECK_SIZE + 2


@float_kernel
def compatible_weight(ranges: Floats, cards: Ints, found: Floats) -> None:
    """Fill [range, holding] with the weight of the holdings that share no card with this one."""
    with_card = np.empty(_COLUMNS)
    for row in range(len(ranges)):
        total = with_card[:] = 0.0
        for hole in range(len(cards)):
            total += ranges[row, hole]
            with_card[cards[hole, 0]] += ranges[row, hole]
            with_card[cards[hole, 1]] += ranges[row, hole]
        with_card[NO_CARD] = 0
        for hole in range(len(cards)):
            taken_twice = ranges[row, hole] if cards[hole, 1] != NO_CARD else 0.0
            blocked = with_card[cards[hole, 0]] + with_card[cards[hole, 1]] - taken_twice
            found[row, hole] = total - blocked


@float_kernel
def add_leads(ranges: Floats, cards: Ints, levels: Ints, depth: int, leads: Floats) -> None:
    """Add to [range, holding] the range's weight that beats the holding, less that which loses.

    `levels` ranks the holdings on each run-out from 1 to below `depth`; 0 clashes with the board.
    """
    table, above = np.empty((depth, _COLUMNS)), np.empty(_COLUMNS)
    for run_out in range(len(levels)):
        for row in range(len(ranges)):
            table[:] = 0.0
            for hole in range(len(cards)):
                level, weight = levels[run_out, hole], ranges[row, hole]
                table[level, cards[hole, 0]] += weight
                table[level, cards[hole, 1]] += weight
                table[level, _ANY_CARD] += weight
            _net_above(table, above)
            for hole in range(len(cards)):
                level = levels[run_out, hole]
                blocked = table[level, cards[hole, 0]] + table[level, cards[hole, 1]]
                leads[row, hole] += table[level, _ANY_CARD] - blocked


@float_kernel
def _net_above(table: Floats, net: Floats) -> None:
    """Turn the weight at each level into the weight above it less the weight below."""
    net[:] = table[0] = 0.0
    for level in range(1, len(table)):
        table[level, NO_CARD] = 0.0
        for column in range(_COLUMNS):
            net[column] += table[level, column]
    for level in range(1, len(table)):
        for column in range(_COLUMNS):
            tied = table[level, column]
            table[level, column] = net[column] - tied
            net[column] -= 2 * tied
