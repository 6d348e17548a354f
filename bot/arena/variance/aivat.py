"""AIVAT (Burch, Schmid, Moravčík, Morrill and Bowling, 2018), with computed value functions."""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.variance.any_table import luck_at_any_table
from regretless.bot.arena.variance.heads_up import luck_heads_up
from regretless.bot.arena.variance.public_tree import PublicTree
from regretless.bot.arena.variance.strategies import Strategies
from regretless.bot.arena.variance.terms import OUTCOME, TERMS
from regretless.bot.seat import Seat
from regretless.games.record import HandRecord
from regretless.games.support.arrays import Floats


def luck_in(
    hand: HandRecord,
    by_equity: Sequence[float],
    seats: Sequence[Seat | None],
    sampler: np.random.Generator,
) -> Floats:
    """[position, term]: the outcome of a hand whose hole cards are all known, and its luck.

    `seats` are by position, None for a stranger. `sampler` must be independent of the deal.
    """
    strategies = Strategies(hand, seats)
    if hand.game.players > 2 or hand.game.hole_cards > 2 or not any(strategies.known):
        return luck_at_any_table(strategies, by_equity, sampler)
    if strategies.inspector and all(strategies.known):
        first: Floats = np.zeros(TERMS)
        first[OUTCOME] = PublicTree(strategies, strategies.inspector, sampler).value()
    else:
        first = luck_heads_up(strategies, sampler)
    return np.array([first, -first])
