"""Spots from real play, drawn in proportion to their pots and weighted back."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from regretless.games.record import HandRecord
from regretless.games.support.intervals import RunningMean
from regretless.games.view import View


class Sample(NamedTuple):
    spots: list[View]  # each at the start of the round
    pots: RunningMean  # in mbb, over all hands: 0 where the round was not played

    def mbb_per_hand(self, shares_of_pot: Iterable[float]) -> tuple[float, float]:
        """The mean and 95% half width, from a result for each spot as a share of its pot."""
        shares, pots = RunningMean.of(shares_of_pot), self.pots
        spread = math.hypot(shares.ci95 * pots.mean, shares.mean * pots.ci95)
        return shares.mean * pots.mean, spread


def some_rivers(view: View, count: int, rng: np.random.Generator) -> tuple[int, ...]:
    unseen = [card for card in view.game.holdings.deck if card not in view.board]
    return tuple(rng.choice(unseen, count, replace=False).tolist())


def sample_spots(hands: Iterable[HandRecord], street: int, count: int, seed: int) -> Sample:
    found, pots = [], RunningMean()
    for hand in hands:
        view = next((view for view, _ in hand.turns() if view.round == street), None)
        pots.add(1000 * view.pot / hand.game.big_blind if view else 0)
        if view:
            found.append(view)
    sizes = np.array([view.pot for view in found])
    drawn = np.random.default_rng(seed).choice(len(found), count, p=sizes / sizes.sum())
    return Sample([found[index] for index in drawn], pots)
