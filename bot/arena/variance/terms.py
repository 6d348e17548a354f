"""The parts of a hand's AIVAT estimate: its outcome, and the luck that went into it.

Each kind of luck is what a random event did to a value function, less what it does on average. So
its mean is zero whatever the value function, and any multiple of it may be taken off the outcome.
"""

import numpy as np

from regretless.games.record import DecisionNote
from regretless.games.rules.actions import Action
from regretless.games.support.arrays import Floats

OUTCOME = 0
CARDS = 1  # plus the round: the hole cards, then each street
CHOICE = 5  # plus the round: the action drawn, with a raise valued like a call
# What a raise gains over a call, if it is met by
ANSWERED = 9  # a known strategy,
JUDGED = 10  # a player who calls when that pays,
CALLED = 11  # a call,
FOLDED = 12  # or a fold.
TERMS = 13

# How much of each kind of luck is taken off until the match has shown what serves best.
FIRST_WEIGHTS = np.array([1.0] * 8 + [1.0, 0.5, 0.1, 0.0])

TYPICAL_STAKE = 2  # big blinds: what hole cards are taken to be playing for


class WrongStrategy(Exception):
    """A policy did not play the strategy that it gave out."""


def mix_of(note: DecisionNote) -> dict[Action, float]:
    total = sum(note.probabilities.values())
    return {action: chance / total for action, chance in note.probabilities.items() if chance}


def luck_of(values: Floats, chances: Floats, taken: int) -> Floats:
    """From `values` by action: how much better the action taken was than the average."""
    return np.asarray(values[taken] - chances @ values)
