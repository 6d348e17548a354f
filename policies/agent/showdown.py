"""Equity by the level of the opposing holding, for one of our holdings or for all at once."""

from functools import lru_cache

import numpy as np

from games.cards import Cards
from games.rules.game import Game
from games.strength.equity import QUICK, equities
from games.strength.evaluator import strengths_on
from games.strength.run_outs import run_outs
from games.support.arrays import Floats, Ints
from policies.opponents.levels import LEVELS


@lru_cache(maxsize=16)
def _strengths(game: Game, board: Cards) -> Ints:
    """[run-out, holding]. Unlike those of `equities`, these run-outs serve every holding."""
    return strengths_on(game.holdings, run_outs(game, board, most=QUICK))


@lru_cache(maxsize=16)
def equities_of(game: Game, board: Cards, holding: int) -> Floats:
    """The equity of one holding against each, 0 where the two cannot meet."""
    hole = game.holdings.all[holding]
    if game.is_holdem and not board:
        return equities(game, hole, board)
    strengths = _strengths(game, board)
    strengths = strengths[strengths[:, holding] > 0]
    ours = strengths[:, holding, None]
    met = (strengths > 0).sum(axis=0, dtype=np.int16)
    lost = ((strengths > ours).view(np.int8) + (strengths >= ours)).sum(axis=0, dtype=np.int16)
    return np.asarray((1 - lost / (2 * np.maximum(met, 1))) * game.holdings.unblocked(hole + board))


@lru_cache(maxsize=4)
def _all_equities(game: Game, board: Cards) -> Floats:
    rows = range(len(game.holdings))
    return np.array([equities_of.__wrapped__(game, board, holding) for holding in rows])


def against_levels(
    game: Game, board: Cards, holdings: Ints, weights: Floats, levels: Ints
) -> tuple[Floats, Floats]:
    """Both [our holding, their level]: the share of their range there, and our equity against it."""
    masks = game.holdings.masks
    free = (masks[holdings, None] & masks) == 0
    if len(holdings) == 1:
        possible = weights * free[0]
        mass = np.bincount(levels, possible, LEVELS)[None]
        won = np.bincount(levels, possible * equities_of(game, board, holdings[0]), LEVELS)[None]
    else:
        by_level = weights[:, None] * np.eye(LEVELS)[levels]
        mass, won = free @ by_level, _all_equities(game, board)[holdings] @ by_level
    return mass / mass.sum(axis=1, keepdims=True).clip(1e-300), won / mass.clip(1e-300)
