"""Players who follow two thresholds: the four opponent types, and any style between them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.board import quick_win_rates
from regretless.games.support.arrays import Floats
from regretless.games.view import View

_USUAL_BET = 0.75  # of the pot
_USUAL_OPENING = 3  # big blinds
_EACH_RERAISE = 0.6  # what is left of a range after one more raise
_CERTAIN = 1e-4


class Style(NamedTuple):
    """Heads-up habits against bets of the usual size. A share means the best hands."""

    enters: float  # share that limps or opens
    opens: float  # share that raises first
    defends: float  # share that calls or raises against a raise before the flop
    three_bets: float
    alpha: float  # after the flop, the win rate below which it folds to a bet
    beta: float  # and from which it bets
    bluffs: float  # how often it bets a hand below beta
    minds_size: float  # a bet n times as large is answered by n ** -minds_size as many hands
    bet: float  # its usual bet, as a share of the pot
    sharpness: float = 6.0  # of the thresholds' edges, in log odds


class StylePlayer(Policy):
    def __init__(self, style: Style) -> None:
        self.style = style

    def decide(self, view: View, context: Context) -> Decision:
        held = _strengths(view.game, view.board)[view.game.holdings.index(view.hole)]
        return Decision({a: float(p) for a, p in self._mix(view.betting, held).items()})

    def strategy(self, view: View, context: Context) -> Strategy:
        mix = self._mix(view.betting, _strengths(view.game, view.board))
        return Strategy(tuple(mix), np.column_stack(list(mix.values())))

    def _mix(self, betting: Betting, strengths: Floats) -> dict[Action, Floats]:
        style = self.style
        shares = self._later_shares if betting.round else self._opening_shares
        staying, raising = shares(betting)
        stays = self._among(staying, strengths, betting) if betting.to_call else strengths * 0 + 1
        mix = {FOLD: 1 - stays, CALL: stays} if betting.to_call else {CALL: stays}
        if betting.max_raise:
            raises = self._among(raising, strengths, betting)
            if betting.round:
                raises = raises + (1 - raises) * style.bluffs / (1 + 2 * betting.raises)
            mix[CALL] = stays * (1 - raises)
            for action in (betting.pot_raise(style.bet), betting.pot_raise(1.5 * style.bet)):
                mix[action] = mix.get(action, 0) + stays * raises / 2
        return mix

    def _opening_shares(self, betting: Betting) -> tuple[float, float]:
        style = self.style
        if not betting.raises:
            return style.enters, style.opens if betting.to_call else 0.7 * style.opens
        price = (betting.put[betting.actor] + betting.to_call) / betting.game.big_blind
        left = (price / _USUAL_OPENING) ** -style.minds_size
        return style.defends * left, style.three_bets * left * _EACH_RERAISE ** (betting.raises - 1)

    def _later_shares(self, betting: Betting) -> tuple[float, float]:
        style, bet = self.style, betting.to_call
        if not bet:
            return 1.0, 1 - style.beta
        left = (bet / (betting.pot - bet) / _USUAL_BET) ** -style.minds_size
        left *= _EACH_RERAISE ** max(betting.raises - 1, 0)
        return (1 - style.alpha) * left, (1 - style.beta) * left * _EACH_RERAISE

    def _among(self, share: float, strengths: Floats, betting: Betting) -> Floats:
        """The chance that each strength counts among the best `share`, less in a crowd."""
        share = min(max(share, _CERTAIN), 1 - _CERTAIN)
        edge = np.log((1 - share) / share * len(betting.unfolded) / 2)
        return np.asarray(0.5 + 0.5 * np.tanh(self.style.sharpness / 2 * (strengths - edge)))


@lru_cache(maxsize=16)
def _strengths(game: Game, board: Cards) -> Floats:
    """Log odds of each holding's win rate, or before the flop of its rank among holdings."""
    rates = quick_win_rates(game, board)
    if not board:
        ordered = np.sort(rates)
        rates = (
            (ordered.searchsorted(rates) + ordered.searchsorted(rates, "right")) / 2 / len(rates)
        )
    rates = rates.clip(_CERTAIN / 10, 1 - _CERTAIN / 10)
    return np.asarray(np.log(rates / (1 - rates)))


class LooseAggressive(StylePlayer):
    def __init__(self) -> None:
        super().__init__(Style(0.95, 0.75, 0.85, 0.36, 0.33, 0.58, 0.25, 0.35, 0.75))


class LoosePassive(StylePlayer):
    def __init__(self) -> None:
        super().__init__(Style(0.96, 0.16, 0.90, 0.05, 0.28, 0.84, 0.03, 0.35, 0.5))


class TightAggressive(StylePlayer):
    def __init__(self) -> None:
        super().__init__(Style(0.50, 0.50, 0.31, 0.25, 0.52, 0.66, 0.15, 0.5, 0.75))


class TightPassive(StylePlayer):
    def __init__(self) -> None:
        super().__init__(Style(0.36, 0.11, 0.27, 0.025, 0.58, 0.87, 0.02, 0.5, 0.5))
