"""The compiled twin of `river`. Importing this needs numba."""

from typing import NamedTuple

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.holdings import HOLDEM
from regretless.games.strength.evaluator import holding_keys
from regretless.games.strength.kernels import strength_of
from regretless.games.strength.tables import Tables
from regretless.games.support.arrays import Ints
from regretless.games.support.jit import kernel
from regretless.policies.blueprint.river import EQUITY_STEPS, RiverModel


class SortedRiver(NamedTuple):
    """A river model with the holdings sorted by class, so that the loops over them vectorise."""

    starts: Ints  # by class, and one past the last
    keys: Ints
    masks: Ints
    low_cards: Ints
    high_cards: Ints
    stretch: Ints
    centres: Ints


def sorted_river(model: RiverModel) -> SortedRiver:
    order = np.argsort(model.classes, kind="stable")
    starts = np.searchsorted(model.classes[order], np.arange(len(model.centres) + 1))
    low, high = np.ascontiguousarray(HOLDEM.cards[order].T, dtype=np.uint16)
    keys, masks = holding_keys(HOLDEM)[order], HOLDEM.masks[order]
    return SortedRiver(starts, keys, masks, low, high, model.stretch, model.centres)


@kernel
def rate_opponents(table: Tables, river: SortedRiver, board: Ints) -> Ints:
    """The strength of each sorted holding on `board`, 0 where they clash."""
    key = mask = 0
    for card in board:
        key += table.card_keys[card]
        mask += table.card_masks[card]
    strengths = np.zeros(len(river.keys), dtype=np.uint16)
    for hole in range(len(strengths)):
        if not mask & river.masks[hole]:
            strengths[hole] = strength_of(table, key + river.keys[hole], mask | river.masks[hole])
    return strengths


@kernel
def _equity_step(theirs: Ints, lows: Ints, highs: Ints, ours: int, first: int, second: int) -> int:
    strength, one, two = np.uint16(ours), np.uint16(first), np.uint16(second)
    points = met = np.uint16(0)
    for at in range(len(theirs)):
        low, high, other = lows[at], highs[at], theirs[at]
        free = (other != 0) & (low != one) & (low != two) & (high != one) & (high != two)
        met = np.uint16(met + free)
        points = np.uint16(points + (free & (other < strength)) + (free & (other <= strength)))
    return EQUITY_STEPS // 2 * int(np.int64(points)) // max(int(np.int64(met)), 1)


@kernel
def _nearest(centres: Ints, features: Ints, distances: Ints) -> int:
    """The first nearest centre. `distances` is scratch space, one for each."""
    distances[:] = 0
    for group in range(len(centres)):
        feature = features[group]
        for bucket in range(len(distances)):
            gap = np.int32(centres[group, bucket] - feature)
            distances[bucket] += gap * gap
    # Two plain loops vectorise, where one that also remembers the place does not.
    least = distances[0]
    for bucket in range(len(distances)):
        least = min(least, distances[bucket])
    nearest = 0
    while distances[nearest] != least:
        nearest += 1
    return nearest


@kernel
def river_bucket(river: SortedRiver, theirs: Ints, ours: int, first: int, second: int) -> int:
    """The bucket of the cards `first` and `second`, whose strength is `ours`."""
    features = np.empty(len(river.centres), dtype=np.int32)
    for group in range(len(features)):
        start, end = river.starts[group], river.starts[group + 1]
        lows, highs = river.low_cards[start:end], river.high_cards[start:end]
        step = _equity_step(theirs[start:end], lows, highs, ours, first, second)
        features[group] = river.stretch[step]
    return _nearest(river.centres, features, np.empty(river.centres.shape[1], dtype=np.int32))


@kernel
def _count_up(levels: Ints, cards: Ints, classes: Ints, groups: int) -> Ints:
    """[level, card, class]: holdings at or below the level. One more "card" counts them all."""
    at_most = np.zeros((levels.max() + 1, DECK_SIZE + 1, groups), dtype=np.int16)
    for hole in range(len(levels)):
        if levels[hole]:
            at_most[levels[hole], cards[hole, 0], classes[hole]] += 1
            at_most[levels[hole], cards[hole, 1], classes[hole]] += 1
            at_most[levels[hole], DECK_SIZE, classes[hole]] += 1
    rows = at_most.reshape(len(at_most), -1)
    for level in range(1, len(rows)):
        above, below = rows[level], rows[level - 1]
        for cell in range(len(above)):
            above[cell] += below[cell]
    return at_most


@kernel
def river_buckets(model: RiverModel, levels: Ints, cards: Ints) -> Ints:
    """Every holding's bucket, from the dense level of its strength."""
    at_most = _count_up(levels, cards, model.classes, len(model.centres))
    features = np.empty(len(model.centres), dtype=np.int32)
    distances = np.empty(model.centres.shape[1], dtype=np.int32)
    buckets = np.zeros(len(levels), dtype=np.intp)
    for hole in range(len(levels)):
        level, one, two = levels[hole], cards[hole, 0], cards[hole, 1]
        for group in range(len(features) if level else 0):
            points = int(model.classes[hole] == group)  # itself, taken away once for each card
            met = (
                points + at_most[-1, -1, group] - at_most[-1, one, group] - at_most[-1, two, group]
            )
            for upto in range(level - 1, level + 1):
                points += at_most[upto, -1, group]
                points -= at_most[upto, one, group] + at_most[upto, two, group]
            features[group] = model.stretch[EQUITY_STEPS // 2 * points // max(met, 1)]
        if level:
            buckets[hole] = _nearest(model.centres, features, distances)
    return buckets
