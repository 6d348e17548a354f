"""Between real bets and a tree's. Sizes are compared as fractions of the pot, at any chip scale."""

import math
from bisect import bisect_left
from collections.abc import Sequence

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting


def effective_stack(betting: Betting) -> int:
    """The most that the player to act can lose in this hand, antes aside."""
    actor, all_in = betting.actor, betting.game.all_in
    return min(all_in[actor], max([all_in[at] for at in betting.unfolded if at != actor]))


def pot_fraction(betting: Betting, action: Action) -> float:
    """The size of a raise, as far as an opponent can call it."""
    total = min(action.to, effective_stack(betting))
    return (total - betting.top) / (betting.pot + betting.to_call)


def last_raise(betting: Betting) -> Betting:
    """The state in which the last raise was made. There must have been one."""
    return next(before for before, action in reversed(betting.steps()) if action.kind == "r")


def stack_in_play(betting: Betting) -> int:
    """The effective stack, or the raiser's if that went all-in for over the pot.

    Deeper players behind then matter less than the all-in does.
    """
    stack = effective_stack(betting)
    if betting.raises and betting.top < stack and betting.top in betting.game.all_in:
        before = last_raise(betting)
        overbet = betting.top - before.top > before.pot + before.to_call
        if overbet and not betting.behind(before.actor):
            return betting.top
    return stack


def faces_all_in(betting: Betting) -> bool:
    return bool(betting.raises and betting.to_call) and betting.top >= stack_in_play(betting)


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
