"""River buckets, worked out per board: a table of them would take 123 MB.

A holding is described by its equity against each of eight classes of starting hands, and belongs
to the nearest centre. All of it is exact integer arithmetic, so numpy and numba always agree.
"""

from typing import NamedTuple

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.holdings import HOLDEM
from regretless.games.strength.win_rates import dense_levels
from regretless.games.support.arrays import Ints

EQUITY_STEPS = 1024


class RiverModel(NamedTuple):
    classes: Ints  # by holding: its class as an opposing hand
    stretch: Ints  # by equity step: the feature's value
    centres: Ints  # [class, bucket]


def features_of_all(model: RiverModel, strengths: Ints) -> Ints:
    """[holding, class], from every holding's strength on one board."""
    levels, count = dense_levels(strengths[None])[0], len(model.centres)
    depth = int(levels.max()) + 1
    # Tally by [card, level, class]. One more "card" stands for all holdings.
    groups = np.vstack([HOLDEM.cards.T, np.full(len(HOLDEM), DECK_SIZE)])
    rows = groups * depth + levels
    cells, size = rows * count + model.classes, (DECK_SIZE + 1) * depth * count
    tied = np.bincount(cells.ravel(), minlength=size).astype(np.int32).reshape(-1, depth, count)
    tied[:, 0] = 0
    at_most = np.cumsum(tied, axis=1, dtype=np.int32)
    itself = model.classes[:, None] == np.arange(count)  # taken away twice, once for each card

    def unblocked(tally: Ints, at: Ints) -> Ints:
        first, second, everyone = tally.reshape(-1, count).take(at, axis=0)
        return np.asarray(everyone - first - second + itself)

    points, met = unblocked(2 * at_most - tied, rows), unblocked(at_most[:, -1], groups)
    return model.stretch.take(EQUITY_STEPS // 2 * points // np.maximum(met, 1), mode="clip")


def features_of_one(model: RiverModel, strengths: Ints, holding: int) -> Ints:
    free = HOLDEM.unblocked(HOLDEM.all[holding]) & (strengths > 0)
    theirs, classes, ours = strengths[free], model.classes[free], strengths[holding]
    outcome = (theirs < ours).view(np.uint8) + (theirs <= ours).view(np.uint8)
    tally = np.bincount(3 * classes + outcome, None, 3 * len(model.centres)).reshape(-1, 3)
    points, met = tally[:, 1] + 2 * tally[:, 2], np.maximum(tally.sum(axis=1), 1)
    return np.asarray(model.stretch.take(EQUITY_STEPS // 2 * points // met))


def nearest_centres(model: RiverModel, features: Ints) -> Ints:
    centres = model.centres.astype(np.float64)  # whole numbers this small stay exact
    distances = features @ (-2 * centres)
    distances += (centres * centres).sum(axis=0)
    return np.asarray(distances.argmin(axis=-1))
