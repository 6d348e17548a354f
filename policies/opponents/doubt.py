"""How far to distrust the model's prediction of the answer to a bet."""

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.policies.opponents.fitting import Sample
from regretless.policies.opponents.spots import Spot

_BET_CLASSES = np.array([0.62, 1.4, 3.0, 8.0, 25.0])  # edges, as shares of the pot
_LEAST, _UNSEEN, _UNPROVEN = 0.02, 0.35, 0.14


def count_bets(sample: Sample | None) -> Floats:
    """[before or after the flop, class of bet]: how many a player was seen to answer."""
    seen = np.zeros((2, len(_BET_CLASSES) + 1))
    if sample is not None:
        faced = sample.bets > 0
        classes = _BET_CLASSES.searchsorted(sample.bets[faced])
        np.add.at(seen, (sample.rounds[faced].clip(max=1), classes), 1)
    return seen


class Doubt:
    """The chance that the model is wrong: less for familiar sizes, and once the read has paid."""

    def __init__(self, bets_seen: Floats, proof: float) -> None:
        self.by_class = _LEAST + _UNSEEN / np.sqrt(1 + bets_seen) + _UNPROVEN * (1 - proof)

    def of(self, round_: int, bets: Floats) -> Floats:
        return np.asarray(self.by_class[min(round_, 1)].take(_BET_CLASSES.searchsorted(bets)))

    def at(self, betting: Betting) -> float:
        """For the bet that the player to act faces."""
        return float(self.of(betting.round, np.array(Spot.of(betting).bet)))
