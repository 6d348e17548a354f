"""Equity by the level of the opposing holding, for one of our holdings or for all at once."""

from functools import lru_cache

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.game import Game
from regretless.games.strength.board import equities_of
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.opponents.levels import LEVELS, sum_by_level


@lru_cache(maxsize=4)
def _all_equities(game: Game, board: Cards) -> Floats:
    rows = range(len(game.holdings))
    return np.array([equities_of.__wrapped__(game, board, holding) for holding in rows])


def against_levels(
    game: Game, board: Cards, holdings: Ints, weights: Floats, levels: Ints
) -> tuple[Floats, Floats]:
    """Each [our holding, their level]: the share of their range there, and our equity."""
    masks = game.holdings.masks
    free = (masks[holdings, None] & masks) == 0
    if len(holdings) == 1:
        possible = weights * free[0]
        mass = sum_by_level(levels, possible)[None]
        won = sum_by_level(levels, possible * equities_of(game, board, holdings[0]))[None]
    else:
        by_level = weights[:, None] * np.eye(LEVELS)[levels]
        mass, won = free @ by_level, _all_equities(game, board)[holdings] @ by_level
    return mass / (mass.sum(axis=1, keepdims=True) + 1e-300), won / (mass + 1e-300)
