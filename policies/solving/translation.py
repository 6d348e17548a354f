"""Between real bets and a tree's. Sizes are compared as fractions of the pot, at any chip scale."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting


def pot_fraction(betting: Betting, action: Action) -> float:
    """The size of a heads-up raise, as far as the opponent can call it."""
    total = min(action.to, *betting.game.all_in)
    return (total - betting.top) / (betting.pot + betting.to_call)


def chance_of_smaller(size: float, smaller: float, larger: float) -> float:
    """The pseudo-harmonic mapping (Ganzfried and Sandholm 2013) of a bet between two sizes."""
    return (larger - size) * (1 + smaller) / ((larger - smaller) * (1 + size))


def map_size(size: float, sizes: Sequence[float]) -> tuple[int, float]:
    """Which of the ascending `sizes` stands for `size`, and how often. Otherwise the next does."""
    above = bisect_left(sizes, size)
    if above in (0, len(sizes)):
        return max(above - 1, 0), 1.0
    return above - 1, chance_of_smaller(size, sizes[above - 1], sizes[above])


def nearest(betting: Betting, action: Action, among: Sequence[Action]) -> Action | None:
    """`action` itself, or for a raise the one of the closest size by ratio.

    For reading what was done. To answer a bet, `map_size` is harder to exploit.
    """
    if action in among or action.kind != "r":
        return action if action in among else None
    added = action.to - betting.top
    raises = [other for other in among if other.kind == "r"]
    return min(raises, key=lambda it: abs(math.log((it.to - betting.top) / added)), default=None)
