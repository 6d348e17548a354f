"""Results of every holding against every other, by brute force. Nothing here is the solver's."""

from functools import cache, lru_cache
from math import comb

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import HOLDEM
from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import paid_in
from regretless.games.rules.presets import HUNL
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Floats


@cache
def can_meet() -> Floats:
    """[holding, holding] -> 1 where they share no card."""
    return ((HOLDEM.masks[:, None] & HOLDEM.masks) == 0).astype(np.float32)


@lru_cache(maxsize=4)
def margins(board: Cards) -> Floats:
    """[holding, opposing holding] -> the chance to win the showdown, less the chance to lose it."""
    wins = np.zeros(can_meet().shape, dtype=np.int16)
    boards = run_outs(HUNL, board)
    for strengths in strengths_on(HOLDEM, boards):
        wins += strengths[:, None] > np.where(strengths, strengths, np.iinfo(np.uint16).max)
    return (wins - wins.T) * can_meet() / np.float32(comb(48 - len(board), 5 - len(board)))


def leaf_values(states: list[Betting], board: Cards, position: int, opposing: Floats) -> Floats:
    """[leaf, holding] -> the chips that `position` nets, times the opposing reach that it meets.

    A state that is not a fold is taken to the showdown.
    """
    values, opposing = np.zeros(opposing.shape), opposing.astype(np.float32)
    folded = np.array([len(state.unfolded) == 1 for state in states])
    values[folded] = opposing[folded] @ can_meet()
    values[~folded] = opposing[~folded] @ margins(board).T
    chips = [min(paid_in(state)) * (1 if position in state.unfolded else -1) for state in states]
    return values * np.array(chips)[:, None]
