"""A decision as rows: each action, how often it is taken, and what it is worth."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from regretless.games.policy import Decision
from regretless.games.rules.actions import Action

CLEARLY = 0.02  # of the pot: values that lie closer are alike, for all that a short solve can tell


class Option(NamedTuple):
    action: Action
    probability: float
    ev: float | None  # chips above folding now, where that is known


def in_order(actions: Iterable[Action]) -> list[Action]:
    """Fold, call, then the raises from the smallest."""
    return sorted(set(actions), key=lambda action: (action.kind != "f", action.to))


def options_of(decision: Decision, actions: Iterable[Action]) -> list[Option]:
    evs = {action: float(ev) for action, ev in decision.evs.items() if math.isfinite(ev)}
    return [
        Option(action, float(decision.probabilities.get(action, 0)), evs.get(action))
        for action in in_order(actions)
    ]


def advised(options: Sequence[Option]) -> Option:
    return max(options, key=lambda it: it.probability)


def main_choices(options: Sequence[Option]) -> list[Option]:
    """Those that are taken at least a third as often as the advised one."""
    return [it for it in options if 3 * it.probability >= advised(options).probability]


def contradict(options: Sequence[Option], margin: float) -> bool:
    """Whether the values put some action clearly above the one that is advised."""
    ev = advised(options).ev
    return ev is not None and any(it.ev is not None and it.ev > ev + margin for it in options)


def without_values(options: Sequence[Option]) -> list[Option]:
    return [option._replace(ev=None) for option in options]
