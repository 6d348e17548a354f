"""AIVAT (Burch, Schmid, Moravčík, Morrill and Bowling, 2018), with computed value functions."""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.variance.open_cards import luck_with_open_cards
from regretless.bot.arena.variance.ranges import luck_with_ranges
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
    known = [seat if seat and seat.policy.exact_strategy else None for seat in seats]
    if hand.game.players == 2 and hand.game.hole_cards <= 2 and any(known):
        first = luck_with_ranges(hand, known, sampler)
        return np.array([first, -first])
    return luck_with_open_cards(hand, by_equity, sampler)
