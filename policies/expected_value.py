"""What calling and raising are worth if nobody bets again, in chips above folding now.

The agent feeds these formulas its model of an opponent; Local Best Response feeds them the truth.
"""

from typing import NamedTuple

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats


class Chances(NamedTuple):
    """How a hand ends. They sum to 1, a tie counting half each way."""

    fold: float
    win: float
    lose: float


class Stakes(NamedTuple):
    pot: float  # everything in the middle that we can win
    cost: float  # to call
    added: float  # what a raise adds on top


def chances(weights: Floats, equities: Floats, folds: Floats | None = None) -> Chances:
    """From a range, our equity against each holding, and each holding's chance of folding."""
    total = float(weights.sum())
    staying = weights if folds is None else weights * (1 - folds)
    stay, win = float(staying.sum()) / total, float(staying @ equities) / total
    return Chances(1 - stay, win, stay - win)


def stakes(betting: Betting, action: Action) -> Stakes:
    """The amounts of a call or raise by the player to act, capped at the effective stack."""
    actor, all_in = betting.actor, betting.game.all_in
    out_of_reach = sum([put - all_in[actor] for put in betting.put if put > all_in[actor]])
    deepest = max([all_in[at] for at in betting.unfolded if at != actor])
    added = max(min(action.to, deepest) - betting.top, 0)
    return Stakes(betting.pot - out_of_reach, betting.to_call, added)


def expected_value(odds: Chances, amounts: Stakes) -> float:
    """EV(raise), and EV(call) where nothing is added and nobody folds.

    >>> round(expected_value(Chances(0.2, 0.5, 0.3), Stakes(pot=300, cost=100, added=400)))
    260
    """
    fold, win, lose = odds
    return (win + fold) * amounts.pot + (win - lose) * amounts.added - lose * amounts.cost
