"""What a clone is told about a decision: a few facts of the holding, and the spot."""

import math
from functools import lru_cache

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.board import quick_win_rates
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.opponents.spots import Spot

CARD_FEATURES, SPOT_FEATURES = 4, 13
_RATE_STEPS = 100


def card_features(game: Game, board: Cards, holdings: Ints) -> Floats:
    """[holding, feature]: the win rate, and in hold'em a pair, suits and a connection."""
    features = np.zeros((len(holdings), CARD_FEATURES))
    features[:, 0] = np.round(quick_win_rates(game, board)[holdings] * _RATE_STEPS) / _RATE_STEPS
    if game.is_holdem:
        cards = game.holdings.cards[holdings]
        gap, suits = (cards[:, 1] >> 2) - (cards[:, 0] >> 2), cards & 3
        on_board = np.bincount([card & 3 for card in board], minlength=4) if board else np.zeros(4)
        of_suit = on_board[suits].max(axis=1) + 1 + (suits[:, 0] == suits[:, 1])
        features[:, 1] = gap == 0
        features[:, 2] = of_suit == (4 if board else 2)
        features[:, 3] = (gap <= 2) & (not board)
    return features


@lru_cache(maxsize=16)
def distinct_card_features(game: Game, board: Cards) -> tuple[Floats, Ints]:
    """The few rows that the holdings have between them, and each holding's row."""
    features = card_features(game, board, np.arange(len(game.holdings)))
    keys = features @ (1, 2, 4, 8)
    _, examples, rows = np.unique(keys, return_index=True, return_inverse=True)
    return features[examples], rows


def spot_features(betting: Betting) -> list[float]:
    setting, bet, raises, pot, can_raise = Spot.of(betting)
    raisers = [before.actor for before, action in betting.steps() if action.kind == "r"]
    own = raisers.count(betting.actor)
    sizes = [math.log1p(it) for it in (bet, pot, betting.behind(betting.actor) / betting.pot)]
    return [*setting, *sizes, bet > 0, raises, can_raise, own, len(raisers) - own]
