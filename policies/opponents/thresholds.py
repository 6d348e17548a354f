"""The threshold model: below α a player folds, from β up they raise, and between they call.

The edges are soft, and some actions are whims, taken with any holding: that is where bluffs,
slow plays and careless folds live. Each quantity is a head, linear in the features of the spot.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from regretless.games.positions import STREETS
from regretless.games.support.arrays import Array, Bools, Floats
from regretless.policies.opponents.levels import LEVELS, STRENGTHS, win_rate_at
from regretless.policies.opponents.spots import (
    CALLS,
    CHOICES,
    FEATURES,
    FOLDS,
    RAISES,
    USUAL_BET,
    Setting,
    Spot,
    features_of,
)

HEADS = 10
ALPHA, BETA, SHARPNESS, SIZE_TELL = 0, 1, 2, 9
WHIMS = slice(3, 6)  # log odds of a fold, a call and a raise that ignore the holding
SIZES = slice(6, 9)  # log odds of the other sizes of raise against the usual one
OTHER_SIZES = [0, 2, 3]

# [size, level]: with a size tell, larger raises go with stronger holdings.
TELLS = np.outer([-1, 0, 1, 2], STRENGTHS.clip(-2, 4) - 1) / 3

_LIMIT = 30.0  # on any head, so that no exponential overflows

# One store for all models, since other caches keep a model alive long after its refit.
_known: dict[tuple["Thresholds", Spot], Floats] = {}
_SPOTS_KEPT = 2048


class Parts(NamedTuple):
    """The model at some spots, before the parts are mixed."""

    sharpness: Floats  # [spot, 1]
    below_alpha: Floats  # [spot, level]: log odds of folding
    above_beta: Floats  # and of raising when not folding
    fold: Floats
    raise_: Floats
    whims: Floats  # [spot, kind of action], weighed against 1 for the thresholds

    @classmethod
    def of(cls, heads: Floats, can_fold: Array) -> "Parts":
        sharpness = np.exp(heads[:, SHARPNESS, None])
        below = sharpness * (heads[:, ALPHA, None] - STRENGTHS)
        above = sharpness * (STRENGTHS - heads[:, BETA, None])
        whims = np.exp(heads[:, WHIMS])
        whims[:, FOLDS] *= can_fold
        fold = (0.5 + 0.5 * np.tanh(below / 2)) * can_fold[:, None]
        return cls(sharpness, below, above, fold, 0.5 + 0.5 * np.tanh(above / 2), whims)


def heads_at(weights: Floats, features: Floats) -> Floats:
    return np.asarray(np.minimum(np.maximum(features @ weights.T, -_LIMIT), _LIMIT))


def size_shares(heads: Floats) -> Floats:
    """[spot, size, level]: how a raise is sized."""
    odds = heads[:, SIZE_TELL, None, None] * TELLS
    odds[:, OTHER_SIZES] += heads[:, SIZES, None]
    np.exp(odds, out=odds)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


class Thresholds:
    """One player's model. It never changes: a refit makes a new one."""

    def __init__(self, weights: Floats) -> None:
        self.weights = weights  # [head, feature]

    def choices(self, features: Floats, can_fold: Bools, can_raise: Bools) -> Floats:
        """[spot, choice, level] -> probability. A raise that is not allowed becomes a call."""
        heads = heads_at(self.weights, features)
        parts = Parts.of(heads, can_fold)
        total = 1 + parts.whims.sum(axis=1, keepdims=True)
        raises = ((1 - parts.fold) * parts.raise_ + parts.whims[:, RAISES, None]) / total
        raises *= can_raise[:, None]
        choices = np.empty((len(heads), CHOICES, LEVELS))
        choices[:, FOLDS] = folds = (parts.fold + parts.whims[:, FOLDS, None]) / total
        choices[:, CALLS] = np.maximum(1 - folds - raises, 1e-12)
        choices[:, RAISES:] = size_shares(heads) * raises[:, None]
        return choices

    def at(self, spots: Sequence[Spot]) -> list[Floats]:
        """[choice, level] in each spot, since several cost as little as one. They are shared."""
        keys = [(self, it) for it in spots]
        known = [it for it in map(_known.get, keys) if it is not None]
        if len(known) < len(spots):
            if len(_known) >= _SPOTS_KEPT:
                _known.clear()
            can_fold, can_raise = np.array([(it.can_fold, it.can_raise) for it in spots]).T
            known = list(self.choices(np.array(list(map(features_of, spots))), can_fold, can_raise))
            _known.update(zip(keys, known, strict=True))
        return known

    def alpha_and_beta(self, street: int) -> tuple[float, float]:
        """As win rates: α against a bet of the usual size, and β when nobody has bet."""
        return self._alphas_and_betas[street]

    @cached_property
    def _alphas_and_betas(self) -> list[tuple[float, float]]:
        return [self._work_out(street) for street in range(len(STREETS))]

    def _work_out(self, street: int) -> tuple[float, float]:
        faced, free = (Spot(Setting(street), bet, bet > 0, 6.0, True) for bet in (USUAL_BET, 0.0))
        edges = [self.weights[ALPHA] @ features_of(faced), self.weights[BETA] @ features_of(free)]
        alpha, beta = win_rate_at(np.array(edges), street).tolist()
        return round(alpha, 3), round(beta, 3)

    def by_street(self) -> dict[str, dict[str, float]]:
        return {
            name: dict(zip(("alpha", "beta"), self.alpha_and_beta(street), strict=True))
            for street, name in enumerate(STREETS)
        }


def _weights(*heads: dict[str, float]) -> Floats:
    return np.array([[head.get(name, 0.0) for name in FEATURES] for head in heads])


def _each_street(spread: float, prefix: str = "") -> dict[str, float]:
    """Play before the flop differs from the rest more than later streets differ."""
    return {prefix + name: spread * (1.5 if name == "preflop" else 1) for name in STREETS}


# Poker sense, from which the types are fitted: bigger bets and fuller tables need better hands.
COMMON_SENSE = _weights(
    {"always": -0.2, "preflop": -0.6, "size": 0.8, "reraised": 0.6, "pot": 0.2, "crowd": 0.9},
    {"always": 1.3, "opening": -1.0, "faced": 1.3, "size": 0.6, "reraised": 0.5, "crowd": 0.7},
    {"always": 0.7},
    {"always": -3.5},
    {"always": -2.5, "size": -0.3},
    {"always": -2.3, "faced": -1.0, "size": -0.3, "crowd": -0.5},
    {"always": -0.3},
    {"always": -2.0},
    {"always": -3.5, "pot": 1.0},
    {"always": 0.2},
)

_SHIFTS = {"opening": 1.0, "size": 0.4, "preflop size": 0.3, "overbet": 0.4, "reraised": 0.6}
_SHIFTS |= {"pot": 0.5, "in position": 0.4, "crowd": 0.4, "always": 1.0, **_each_street(0.6)}
_WHIM = {"always": 2.0, "opening": 1.0, "size": 0.3, "reraised": 0.6, **_each_street(0.6)}
_BETTING = {"faced": 1.0, "initiative": 0.7, "in position": 0.7}
_SIZE = {"always": 2.0, "faced": 1.0, "pot": 0.7, **_each_street(0.8)}

# How far a player may be from their type: the prior's standard deviation. 0 fixes a weight.
SPREAD = _weights(
    _SHIFTS,
    _SHIFTS | _BETTING | _each_street(0.5, "faced "),
    {"always": 0.5, "faced": 0.3, **_each_street(0.25)},
    _WHIM,
    _WHIM | _BETTING,
    _WHIM | _BETTING | {"pot": 0.4},
    _SIZE,
    _SIZE,
    _SIZE,
    {"always": 0.7, "preflop": 0.7},
)
