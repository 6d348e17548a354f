"""Checking a method on games that it did not see."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regretless.coequal.methods.grouping import Grouping
from regretless.coequal.methods.patterns import LEFT_OUT, Games, Patterns, centres_of
from regretless.games.support.arrays import Bools, Floats

ONE_IN = 3


class HeldOut(NamedTuple):
    games: int
    borne_out: float  # the share of classed patterns whose held-out games fall in the same class
    explained: float  # the share of those games' variance that the classes' means predict


def hold_out(games: Games, seed: int) -> Bools:
    """A third of each pattern's games, at random."""
    shuffled = np.random.default_rng(seed).permutation(len(games.scores))
    by_pattern = shuffled[np.argsort(games.patterns[shuffled], kind="stable")]
    held = np.zeros(len(shuffled), dtype=bool)
    held[by_pattern[::ONE_IN]] = True
    return held


def check(
    method: Callable[[Patterns], Grouping], games: Games, held: Bools, edges: Floats
) -> HeldOut:
    """Classify afresh without the `held` games, and see how well those agree."""
    grouping, unseen = method(games.only(~held).summary(edges)), games.only(held)
    labels, classed = grouping.labels, grouping.labels != LEFT_OUT
    borne_out = (grouping.place(unseen.summary(edges)) == labels)[classed].mean()
    means = grouping.patterns.means
    predicted = np.full(len(labels), means.mean())  # all that can be said of a pattern left out
    predicted[classed] = centres_of(means[classed, None], labels[classed])[labels[classed], 0]
    error = ((unseen.scores - predicted[unseen.patterns]) ** 2).mean()
    variance = unseen.scores.var()
    explained = 1 - error / variance if variance else 0.0
    return HeldOut(len(unseen.scores), float(borne_out), float(explained))
