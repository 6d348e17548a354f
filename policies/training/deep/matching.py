"""From predicted regrets to the next strategy."""

import numpy as np

from regretless.games.support.arrays import Bools, Floats
from regretless.policies.network.perceptron import softmax


def regret_matching(regrets: Floats, legal: Bools) -> Floats:
    """In proportion to positive regret. With none, the best actions share the probability."""
    regrets = np.where(legal, regrets, -np.inf).astype(np.float64)
    best = regrets.max(axis=-1, keepdims=True)
    weights = np.where(best > 0, np.maximum(regrets, 0), regrets == best)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def soft_regret_matching(regrets: Floats, legal: Bools, soft_lambda: float) -> Floats:
    """SoftRM: uniform as λ goes to 0, and greedy as it grows."""
    best = np.where(legal, regrets, -np.inf).max(axis=-1, keepdims=True)
    with np.errstate(over="ignore"):  # a huge λ may send all but the best to minus infinity
        return softmax(soft_lambda * (regrets - best).astype(np.float64), legal)
