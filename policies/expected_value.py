"""What calling and raising are worth if nobody bets again, in chips above folding now.

The agent feeds these formulas its model of an opponent; Local Best Response feeds them the truth.
Any chance or amount may be an array (by holding, by bet size, by run-out), and they broadcast.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import FOLD
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats

Numbers = float | Floats

_TINY = 1e-30  # for 0 / 0, which arises only where the result is given no weight


class Chances(NamedTuple):
    """How a hand ends against one opponent. They sum to 1, a tie counting half each way."""

    fold: Numbers
    win: Numbers
    lose: Numbers

    @classmethod
    def of(cls, met: Numbers, staying: Numbers, beaten: Numbers) -> "Chances":
        """From the weight of their range, of the part that stays, and of what we beat in that."""
        stay, win = staying / (met + _TINY), beaten / (met + _TINY)
        return cls(1 - stay, win, stay - win)


class Stakes(NamedTuple):
    pot: Numbers  # everything in the middle that we can win
    cost: Numbers  # to call
    added: Numbers  # what a raise adds on top


def chances(
    weights: Floats, equities: Floats, folds: Numbers = 0.0, possible: Floats | None = None
) -> Chances:
    """From a range, our equity against each holding in it, and each one's chance of folding.

    For all our holdings at once, `equities` and `possible` are [ours, theirs], both 0 where the two
    share a card. With `folds` as [size, theirs], the chances are [size, ours].
    """
    staying = weights * (1 - folds)
    beaten = staying @ equities.T
    if possible is not None:
        return Chances.of(weights @ possible.T, staying @ possible.T, beaten)
    return Chances.of(weights.sum(), staying.sum(axis=-1, keepdims=equities.ndim > 1), beaten)


def expected_value(odds: Chances, amounts: Stakes) -> Numbers:
    """EV(raise), and EV(call) where nothing is added and nobody folds.

    >>> round(expected_value(Chances(0.2, 0.5, 0.3), Stakes(pot=300, cost=100, added=400)))
    260
    """
    fold, win, lose = odds
    return (win + fold) * amounts.pot + (win - lose) * amounts.added - lose * amounts.cost


def value_at_table(betting: Betting, raise_to: Numbers, odds: Mapping[int, Chances]) -> Numbers:
    """The same against everyone left, by position, pot by pot. A call is a raise to 0.

    The opponents are taken as independent. A card that helps us does so against them all, so
    before the river give the chances by run-out, and average the result.
    """
    actor, put, all_in = betting.actor, betting.put, betting.game.all_in
    ours = np.maximum(raise_to, put[actor] + betting.to_call)
    value: Numbers = 0.0
    floor: Numbers = 0.0
    antes = betting.pot - sum(put)
    for stack in sorted({all_in[at] for at in odds}):
        ceiling = np.minimum(ours, stack)
        there = [np.minimum(np.maximum(chips, floor), ceiling) - floor for chips in put]
        owed = [ceiling - floor - chips for chips in there]
        pot = antes + sum(there)
        ahead: Numbers = 1.0
        for at, (fold, win, _) in odds.items():
            if all_in[at] >= stack:
                pot = pot + owed[at] * win / (win + fold + _TINY)  # their call, given that we win
                ahead = ahead * (win + fold)
        value = value + expected_value(Chances(0, ahead, 1 - ahead), Stakes(pot, owed[actor], 0))
        antes, floor = 0, ceiling
    return value


def spots_to_answer(betting: Betting) -> list[Betting]:
    """The turn of each player who has yet to match the bet, if those before them fold."""
    spots = []
    while betting.to_call:
        spots.append(betting)
        betting = betting.after(FOLD)
    return spots
