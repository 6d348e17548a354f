"""Checking what a policy answers, before any table, log or page takes it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real

from regretless.games.policy import Decision
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting

_ROUNDING = 1e-5


def valid_decision(decision: Decision, betting: Betting) -> Decision:
    """The decision with whole amounts, and probabilities that sum to 1; or else an error."""
    if not isinstance(decision, Decision):
        raise TypeError(f"decide must return a Decision, not {type(decision).__name__}")
    if decision.evs is None or decision.reasons is None:  # a natural way to skip an argument
        decision = replace(decision, evs=decision.evs or {}, reasons=decision.reasons or {})
    _check_explanation(decision)
    total, whole = 0.0, True
    for action, probability in decision.probabilities.items():
        if not isinstance(action, Action):
            raise TypeError(f"{action!r} is not an Action")
        if not 0 <= probability < math.inf:
            raise ValueError(f"{action} has probability {probability}")
        if probability and (problem := betting.refusal(action)):
            raise ValueError(f"illegal action {action}: {problem}")
        total += probability
        whole = whole and type(action.to) is int
    if not total:
        raise ValueError("no action has any probability")
    if whole and abs(total - 1) < _ROUNDING:
        return decision
    chances = decision.probabilities.items()
    tidy = {Action(action.kind, int(action.to)): it / total for action, it in chances if it}
    return replace(decision, probabilities=tidy)


def _check_explanation(decision: Decision) -> None:
    evs, reasons = decision.evs, decision.reasons
    if evs != {} and not (isinstance(evs, Mapping) and all(map(_is_an_ev, evs, evs.values()))):
        raise TypeError("a Decision's evs must map Actions to numbers")
    if reasons != {} and not isinstance(reasons, Mapping):
        raise TypeError("a Decision's reasons must be a dict, as in reasons={'why': 'pot odds'}")


def _is_an_ev(action: object, value: object) -> bool:
    return isinstance(action, Action) and isinstance(value, float | Real)
