"""A holding's win rate is its equity against one random hand."""

from functools import lru_cache
from math import comb

import numpy as np

from regretless.games.cards import DECK_SIZE, Cards
from regretless.games.holdings import Holdings
from regretless.games.rules.game import Game
from regretless.games.strength import shipped
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.strength.tables import tables
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import accelerated

_MOST_EVALUATIONS = 200_000


def dense_levels(strengths: Ints) -> Ints:
    """Renumber each row's distinct strengths from 1 upward, keeping 0 for no hand."""
    present = np.zeros((len(strengths), len(tables().category)), dtype=bool)
    cells = strengths + np.arange(0, present.size, present.shape[1])[:, None]
    present.put(cells, True)
    present[:, 0] = False
    return np.cumsum(present, axis=1, dtype=np.int16).take(cells).astype(np.intp)


def half_points(holdings: Holdings, strengths: Ints) -> Ints:
    """[board, holding] -> two points for each possible opposing holding beaten, one for a tie.

    With three hole cards, opposing holdings that share a card with ours are counted too.
    """
    size = holdings.cards.shape[1]
    if size == 2 and accelerated():
        from regretless.games.strength.kernels import half_points_grid

        return half_points_grid(tables(), strengths, holdings.cards)
    levels = dense_levels(strengths)
    depth = int(levels.max()) + 1

    def points_within(groups: Ints, count: int) -> Ints:
        """Each holding's points against the others of each group that it belongs to."""
        firsts = np.arange(len(levels))[:, None] * count + groups[:, None, :]
        cells = firsts * depth + levels
        tied = np.bincount(cells.ravel(), minlength=len(levels) * count * depth).reshape(-1, depth)
        tied[:, 0] = 0
        return np.asarray((2 * np.cumsum(tied, axis=1) - tied).take(cells).sum(axis=0))

    points = points_within(np.zeros((1, len(holdings)), dtype=np.intp), 1)
    if size == 2:  # a holding meets itself once above and twice here, so one point comes back
        points += 1 - points_within(holdings.cards.T, DECK_SIZE)
    else:
        points -= 1
    return points * (levels > 0)


def mean_win_rates(holdings: Holdings, boards: Ints) -> Floats:
    """Each holding's win rate over those of the full boards that it does not clash with."""
    strengths = strengths_on(holdings, boards)
    size, unseen = holdings.cards.shape[1], len(holdings.deck) - boards.shape[1]
    opponents = comb(unseen - 2, 2) if size == 2 else comb(unseen, size) - 1
    met = np.maximum(np.count_nonzero(strengths, axis=0), 1) * opponents
    return np.asarray(half_points(holdings, strengths).sum(axis=0) / (2 * met))


@lru_cache(maxsize=64)
def win_rates(game: Game, board: Cards) -> Floats:
    """The win rate of every holding, 0 where it clashes with the board. The array is shared.

    Exact in hold'em (to a thousandth on the flop) and in small games; sampled otherwise.
    """
    if game.is_holdem and len(board) <= 3:
        rates = shipped.flop_win_rates(board) if board else shipped.preflop_win_rates()
    else:
        most = max(_MOST_EVALUATIONS // len(game.holdings), 16)
        rates = mean_win_rates(game.holdings, run_outs(game, board, most=most))
    rates.flags.writeable = False
    return rates
