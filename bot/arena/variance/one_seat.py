"""AIVAT for one seat at a live table that shows every hole card after each hand."""

import numpy as np

from regretless.bot.arena.variance.aivat import luck_in
from regretless.bot.arena.variance.weights import LuckRemover
from regretless.games.record import HandRecord
from regretless.games.strength.equity import adjusted_net
from regretless.games.support.intervals import RunningMean


class SeatEstimate:
    """Our winnings in mbb a hand. It needs only the records, with the notes of our decisions."""

    def __init__(self, seed: int = 0) -> None:
        self.reduced, self.raw = RunningMean(), RunningMean()
        self._sampler, self._remover = np.random.default_rng(seed), LuckRemover()

    def add(self, hand: HandRecord, position: int) -> None:
        """A hand with hidden cards counts as it fell. That is fair only if play does not decide
        which hands those are, so do not use this where cards are shown at showdowns alone.
        """
        mbb = 1000 / hand.game.big_blind
        self.raw.add(won := hand.net[position] * mbb)
        if all(hand.holes):
            by_equity, strangers = adjusted_net(hand, count_folded=True), [None] * len(hand.holes)
            terms = luck_in(hand, by_equity, strangers, self._sampler)[position]
            won = self._remover.estimates(terms[None, None] * mbb).item()
        self.reduced.add(won)
