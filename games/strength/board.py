"""Every holding on one board, worked out once and fast enough for each hand of a live match."""

from functools import lru_cache

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.game import Game
from regretless.games.strength import shipped
from regretless.games.strength.equity import equities
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.strength.win_rates import dense_levels, win_rates
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import accelerated

_RUN_OUTS = 48  # every river from the turn, and two whole shuffles from the flop
_TURN = 4


@lru_cache(maxsize=16)
def final_strengths(game: Game, board: Cards) -> Ints:
    """[run-out, holding], 0 where they clash. The same run-outs serve every holding."""
    return strengths_on(game.holdings, run_outs(game, board, most=_RUN_OUTS))


@lru_cache(maxsize=16)
def quick_win_rates(game: Game, board: Cards) -> Floats:
    """As `win_rates`, but on hold'em's turn a holding also meets those that share a card with it.

    That moves a rate by 0.007 on average, and takes a tenth of the time.
    """
    if len(board) != _TURN or not game.is_holdem:
        return win_rates(game, board)
    strengths = final_strengths(game, board)
    rivers, holdings = len(strengths) - game.hole_cards, np.count_nonzero(strengths[0])
    return np.asarray(_points_by_rank(strengths) / (2 * rivers * holdings))


@lru_cache(maxsize=16)
def equities_of(game: Game, board: Cards, holding: int) -> Floats:
    """The equity of one holding against each, 0 where the two cannot meet."""
    hole = game.holdings.all[holding]
    if game.is_holdem and not board:
        return equities(game, hole, board)
    met, lost = _meetings(final_strengths(game, board), holding)
    free = game.holdings.unblocked({*hole, *board})  # the holding may share a card with the board
    return np.asarray((1 - lost / (2 * np.maximum(met, 1))) * free)


def equities_against(game: Game, board: Cards, weights: Floats) -> Floats:
    """The equity of every holding against a range. Blockers count only before the flop.

    That keeps it linear with numpy alone, where `against_groups` takes a pass for each holding.
    """
    if game.is_holdem and not board:
        return shipped.preflop_equities_against(weights)
    cells, possible, depth = _ranked(game, board)
    spread = (possible * weights).ravel()
    tied = np.bincount(cells.ravel(), spread, len(cells) * depth).reshape(-1, depth)
    beaten = tied.cumsum(axis=1)
    points, met = (beaten - tied / 2).take(cells).sum(axis=0), beaten[:, -1] @ possible
    return np.asarray(points / np.maximum(met, 1e-300))


def against_groups(
    game: Game, board: Cards, ours: Ints, weights: Floats, groups: Ints, count: int
) -> Floats:
    """[2, our holding, group]: the weight met in each part of a range, and the weight beaten.

    Blockers count. Before hold'em's flop, the range must treat the suits alike.
    """
    if game.is_holdem and not board:
        return shipped.preflop_against_groups(ours, weights[:, None] * np.eye(count)[groups])
    strengths, masks = final_strengths(game, board), game.holdings.masks
    if len(ours) > 1 and game.hole_cards == 2 and accelerated():
        from regretless.games.strength.board_kernels import sweep_groups

        order = strengths.argsort(axis=1, kind="stable")
        return sweep_groups(strengths, order, game.holdings.cards, weights, groups, count)[:, ours]
    sums = np.empty((2, len(ours), count))
    for row, holding in enumerate(ours):
        (met, lost), free = _meetings(strengths, holding), weights * ((masks & masks[holding]) == 0)
        sums[0, row] = np.bincount(groups, free * met, count)
        sums[1, row] = sums[0, row] - np.bincount(groups, free * lost, count) / 2
    return sums


@lru_cache(maxsize=4)
def _ranked(game: Game, board: Cards) -> tuple[Ints, Floats, int]:
    """[run-out, holding]: its cell in a table of run-outs by rank, and whether it is possible."""
    levels = dense_levels(final_strengths(game, board))
    depth = int(levels.max()) + 1
    return levels + depth * np.arange(len(levels))[:, None], (levels > 0).astype(float), depth


def _points_by_rank(strengths: Ints) -> Ints:
    """By holding, over all run-outs: two points for each holding beaten, and one for a tie."""
    if accelerated():
        from regretless.games.strength.board_kernels import points_by_rank

        return points_by_rank(strengths)
    strengths = strengths.astype(np.intp)
    present = np.zeros(strengths.max() + 1, dtype=np.intp)
    present[strengths] = 1
    cells, ranks = (present.cumsum() - 1).take(strengths), int(present.sum())  # a clash ranks 0
    cells += np.arange(len(cells))[:, None] * ranks
    tied = np.bincount(cells.ravel(), minlength=len(cells) * ranks).reshape(-1, ranks)
    tied[:, 0] = 0
    return np.asarray((2 * tied.cumsum(axis=1) - tied).take(cells).sum(axis=0))


def _meetings(strengths: Ints, ours: int) -> tuple[Ints, Ints]:
    """By holding: the run-outs on which it can meet ours, and its points on them."""
    if accelerated():
        from regretless.games.strength.board_kernels import meetings

        return meetings(strengths, ours)
    strengths = strengths[strengths[:, ours] > 0]
    strength = strengths[:, ours, None]
    points = (strengths > strength).view(np.uint8) + (strengths >= strength).view(np.uint8)
    met = (strengths > 0).view(np.uint8).sum(axis=0, dtype=np.uint8)
    return met, points.sum(axis=0, dtype=np.uint8)
