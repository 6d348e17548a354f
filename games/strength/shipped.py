"""Exact hold'em figures that take too long to work out at the table."""

from functools import cache
from math import comb
from pathlib import Path

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import CLASS_OF_HOLDING, HOLDEM
from regretless.games.isomorphism import locate
from regretless.games.support.arrays import Floats, Ints

PATH = Path(__file__).with_name("equity.npz")
FLOP_SCALE = 1023
PREFLOP_SCALE = 2 * comb(48, 5)  # a win is two points and a tie one, on each board


@cache
def _table(name: str) -> Ints:
    with np.load(PATH) as arrays:
        return np.asarray(arrays[name])


def preflop_equities(hole: Cards) -> Floats:
    """The equity of `hole` against each holding, 0 where they share a card."""
    row, columns = locate(hole)
    return np.asarray(_table("preflop")[row].take(columns) / PREFLOP_SCALE)


@cache
def _by_class() -> Floats:
    """[class, holding]: the equities of one member of each class."""
    _, examples = np.unique(CLASS_OF_HOLDING, return_index=True)
    return np.array([preflop_equities(HOLDEM.all[example]) for example in examples])


@cache
def _meeting() -> Floats:
    return np.sign(_by_class())


def preflop_equities_against(weights: Floats) -> Floats:
    """The equity of every holding against a range that treats the suits alike."""
    met = _meeting() @ weights
    return np.asarray((_by_class() @ weights / np.maximum(met, 1e-300))[CLASS_OF_HOLDING])


def preflop_against_groups(ours: Ints, ranges: Floats) -> Floats:
    """[2, our holding, range]: the weight met and the weight beaten, for [holding, range]."""
    classes, rows = np.unique(CLASS_OF_HOLDING[ours], return_inverse=True)
    return np.array([(table[classes] @ ranges)[rows] for table in (_meeting(), _by_class())])


@cache
def preflop_win_rates() -> Floats:
    return np.asarray(_by_class().sum(axis=1)[CLASS_OF_HOLDING] / comb(50, 2))


def flop_win_rates(flop: Cards) -> Floats:
    row, columns = locate(flop)
    return np.asarray(_table("flop")[row].take(columns) / FLOP_SCALE)
