"""Where a player differs from the blueprint, and by how much.

In each class of spot they are taken to follow their thresholds with some share, and otherwise the
blueprint. The evidence is how well each of the two predicted an action before it was seen.
"""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from regretless.games.positions import STREETS
from regretless.policies.opponents.spots import FOLDS, RAISES, Spot, Turn

# A class is a street, with a bet to face or without. Overbets are a class of their own.
OVERBETS = 2 * len(STREETS)
_OVERBET = 1.4  # pots

_SURE = 60  # nats
_SHARES = np.linspace(0, 1, 5)
_HABITS = np.array([0.94, 0.015, 0.015, 0.015, 0.015])  # the prior of a player's usual share
_EXCEPTIONS = np.array([0.002, 0.06, 0.06, 0.06, 0.06])[:, None]  # of each other share, in a class
_CLASS_PRIOR = _EXCEPTIONS + np.eye(len(_SHARES)) * (1 - len(_SHARES) * _EXCEPTIONS)
_ALIKE = 0.8  # the chance that a player has the habit of their table
_PLAYER_PRIOR = _ALIKE * np.eye(len(_SHARES)) + (1 - _ALIKE) * _HABITS


def class_of(spot: Spot) -> int:
    return OVERBETS if spot.bet > _OVERBET else 2 * spot.setting.street + (spot.bet > 0)


class Leaks:
    def __init__(self, half_life: float) -> None:
        self._kept = 0.5 ** (1 / half_life)
        self._evidence = np.zeros((OVERBETS + 1, len(_SHARES)))  # log likelihoods
        self._tally = np.full((2, OVERBETS + 1, 3), 1e-9)  # theirs, sound: turns, folds, raises
        self.shares = [0.0] * (OVERBETS + 1)  # by class
        self.plain = False  # whether it is beyond doubt that they are nothing like the blueprint

    def add(self, turns: tuple[Turn, ...], odds: list[float], sound: list[list[float]]) -> None:
        """By turn: the thresholds' odds over the blueprint's, and its chances to fold and raise."""
        self._evidence *= self._kept
        self._tally *= self._kept
        for turn in turns:
            self._tally[0, class_of(turn.spot)] += 1, turn.choice == FOLDS, turn.choice >= RAISES
        for turn, ratio in zip(turns, odds, strict=False):
            self._evidence[class_of(turn.spot)] += np.log1p(_SHARES * (ratio - 1))
        for turn, usual in zip(turns, sound, strict=False):
            self._tally[1, class_of(turn.spot)] += 1, *usual

    def _settle(self, shares: list[float]) -> None:
        self.plain = fmean(shares) >= _SHARES[-2] and self._evidence[:, -1].sum() > _SURE
        self.shares = [1.0] * len(shares) if self.plain else shares

    def on(self, street: int) -> float:
        return max(self.shares[2 * street : 2 * street + 2])

    def in_words(self, street: int | None = None) -> str | None:
        """The plainest leak, on `street` if it has one."""
        turns = self._tally[..., :1]
        seen, usual = self._tally[..., 1:] / turns
        errors = abs(seen - usual) * np.sqrt(turns.min(axis=0).round(3))
        errors[np.equal(self.shares, 0)] = 0
        if street is not None and errors[2 * street : 2 * street + 2].max() > 1:
            errors[np.arange(len(errors)) // 2 != street] = 0
        if not errors.any():
            return None
        class_, raising = divmod(int(errors.argmax()), 2)
        theirs, sound = (f"{it[class_, raising]:.0%}" for it in (seen, usual))
        return f"{_habit(class_, raising).format(theirs)}, where {sound} is sound"


def weigh(table: Sequence[Leaks]) -> None:
    """Each share becomes its posterior median: 0 until a leak there is likelier than not.

    A table has a habit that most of its players keep, as a player has one for most classes.
    Alone, a player has the prior of a table.
    """
    evidence = np.array([it._evidence for it in table])  # [player, class, share]
    likelihood = np.exp(evidence - evidence.max(axis=2, keepdims=True))
    by_habit = likelihood @ _CLASS_PRIOR.T
    by_table = by_habit.prod(axis=1) @ _PLAYER_PRIOR.T
    by_table /= by_table.max(axis=1, keepdims=True)
    habits = (_HABITS * by_table.prod(axis=0) / by_table) @ _PLAYER_PRIOR * by_habit.prod(axis=1)
    habits /= habits.sum(axis=1, keepdims=True)
    posterior = likelihood * (habits[:, None] / by_habit @ _CLASS_PRIOR)
    medians = _SHARES[(posterior.cumsum(axis=2) < 0.5).sum(axis=2)]
    for player, shares in zip(table, medians.tolist(), strict=True):
        player._settle(shares)


def _habit(class_: int, raising: int) -> str:
    if class_ == 0:
        return ("folds {} of unraised pots", "raises {} of unraised pots")[raising]
    if class_ != OVERBETS and class_ % 2 == 0:
        return f"bets {{}} of {STREETS[class_ // 2]}s"
    faced = ("preflop raises", "flop bets", "turn bets", "river bets", "overbets")[class_ // 2]
    return f"{('folds to', 'raises')[raising]} {{}} of {faced}"
