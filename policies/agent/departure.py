"""The two ways of leaving the blueprint: a cheap one, and a costly one."""

from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.policies.agent.advice import Advice

_LEAN_PER_POT = 15.0  # log odds for a gain of one pot
_MOST_LEAN = 2.5
_WELL_PLAYED = 0.1  # a rarer action may be the blueprint's noise, and is promoted less
_CLEAR_GAIN = 0.04  # of the pot: the blueprint is left in full only for this much


class Stance(NamedTuple):
    """How far to go in each way, from 0 to 1."""

    # Favour the best of the actions that the blueprint mixes. They are worth the same against a
    # sound player, so a wrong read costs little.
    lean: float
    weight: float  # take the best action of all, whatever the blueprint thinks of it

    def to_json(self) -> dict[str, float]:
        return {"read_weight": self.weight, "lean": self.lean}


def depart(anchor: Floats, advice: Advice, pot: int, stance: Stance) -> Floats:
    """From the blueprint's [holding, action] to ours. With no stance it is the same array."""
    if not any(stance):
        return anchor
    gains = (advice.values - (anchor * advice.values).sum(axis=1, keepdims=True)) / pot
    most = _MOST_LEAN * np.minimum(anchor / _WELL_PLAYED, 1)
    chances = anchor * np.exp(stance.lean * (_LEAN_PER_POT * gains).clip(-_MOST_LEAN, most))
    rows = np.arange(len(anchor))
    moved = stance.weight * (gains[rows, advice.best] / _CLEAR_GAIN).clip(0, 1)
    chances *= (1 - moved[:, None]) / (chances.sum(axis=1, keepdims=True) + 1e-300)
    chances[rows, advice.best] += moved
    return np.asarray(chances)
