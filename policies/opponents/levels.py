"""Win rates cut into a few levels, and how a holding's level drifts from round to round."""

import random
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.positions import STREETS
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.strength.board import quick_win_rates
from regretless.games.support.arrays import Floats, Ints

# A strength is the log odds of a win rate, stretched so that every street has about one spread.
_STRETCH = (4.0, 1.7, 1.3, 1.0)
_EDGES = np.array([-2.6, -1.8, -1.2, -0.7, -0.25, 0.2, 0.65, 1.1, 1.55, 2, 2.5, 3.1, 3.8, 4.6, 5.6])
STRENGTHS = np.array([-3.3, *(_EDGES[1:] + _EDGES[:-1]) / 2, 6.4])  # by level
LEVELS = len(STRENGTHS)


def street_of(game: Game, round_: int) -> int:
    """The hold'em street that a round is most like: any game's last round is a river."""
    return len(STREETS) - 1 if round_ == game.rounds - 1 else round_


def win_rate_at(strength: Floats, street: int) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(strength / _STRETCH[street] / 2))


_RATES = (np.arange(1001) + 0.5) / 1000
_LEVEL_OF_RATE = [
    win_rate_at(_EDGES, street).searchsorted(_RATES) for street in range(len(STREETS))
]


def level_of(win_rates: Floats, street: int) -> Ints:
    return np.asarray(_LEVEL_OF_RATE[street].take((win_rates * 1000).astype(np.intp)))


@lru_cache(maxsize=64)
def levels_on(game: Game, board: Cards, round_: int) -> Ints:
    """The level of each holding in a round. `board` is the board of that round."""
    return level_of(quick_win_rates(game, board), street_of(game, round_))


def levels_in(game: Game, board: Cards, round_: int) -> Ints:
    """The same, from the board of that round or of any later one."""
    return levels_on(game, board[: game.board_size[round_]], round_)


def sum_by_level(levels: Ints, weights: Floats) -> Floats:
    return np.asarray(np.bincount(levels, weights, LEVELS), dtype=float)


class Drift(NamedTuple):
    """Levels as a Markov chain, for reasoning about cards that are hidden or yet to come."""

    first: Floats  # [level]: how common each is in the first round
    steps: Floats  # [round, level, level in the next round]

    @classmethod
    def sampled(cls, game: Game, boards: int) -> "Drift":
        shuffler = random.Random(0)
        first = np.bincount(levels_on(game, (), 0), minlength=LEVELS) + 1e-6
        counts = np.full((game.rounds - 1, LEVELS * LEVELS), 1e-3)
        for _ in range(boards if game.rounds > 1 else 0):
            board = shuffled_deal(game, shuffler).board
            free = game.holdings.unblocked(board)
            path = [levels_in(game, board, round_)[free] for round_ in range(game.rounds)]
            for round_, moves in enumerate(counts):
                moves += np.bincount(path[round_] * LEVELS + path[round_ + 1], minlength=len(moves))
        steps = counts.reshape(-1, LEVELS, LEVELS)
        return cls(first / first.sum(), steps / steps.sum(axis=2, keepdims=True))
