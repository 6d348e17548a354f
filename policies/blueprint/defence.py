"""The answer to an all-in overbet on the turn or river of hold'em, by exact cards.

It turns on the top few percent of a range, which buckets blur: they call with far too much on one
board and with nothing on the next. Self-play seldom meets such a bet, so training does not mend it.
"""

import numpy as np

from regretless.games.policy import Strategy
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.betting import Betting
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.win_rates import win_rates
from regretless.games.support.arrays import Floats
from regretless.games.view import View

_TURN = 2
_UNBEATEN = 0.998  # the win rate of a holding that blocks whatever is better


def faces_all_in_overbet(betting: Betting) -> bool:
    game = betting.game
    if betting.round < _TURN or betting.top < min(game.all_in) or game.limit:
        return False
    return game.is_holdem and betting.to_call > _pot_and_bet(betting)[0]


def minimum_defence(view: View, weights: Floats) -> Strategy:
    """Calls with the best of the range `weights`, just so often that a bluff breaks even."""
    (pot, bet), rates = _pot_and_bet(view.betting), win_rates(view.game, view.board)
    _, ranks = np.unique(-rates, return_inverse=True)
    tied = np.bincount(ranks, weights)
    better = tied.cumsum() - tied
    calls = np.clip((pot / (pot + bet) - better) / (tied + 1e-12), 0, 1)[ranks]
    [strengths] = strengths_on(view.game.holdings, np.array([view.board]))
    calls[(strengths == strengths.max()) | (rates >= _UNBEATEN)] = 1
    return Strategy((FOLD, CALL), np.column_stack([1 - calls, calls]))


def _pot_and_bet(betting: Betting) -> tuple[int, int]:
    """The pot before the all-in, and what that added as far as it can be called."""
    before = betting.previous
    assert before is not None
    return before.pot, min(betting.game.all_in) - before.put[before.actor]
