"""A range: the weight of each holding that a player may have, given what they have done."""

import numpy as np

from regretless.games.policy import Context, Policy
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.view import View


def narrow(weights: Floats, likelihood: Floats) -> Floats:
    """Bayes' rule. An action that the model rules out leaves the range as it was."""
    narrowed = weights * likelihood
    total = narrowed.sum()
    return np.asarray(narrowed / total if total > 0 else weights / weights.sum())


def likelihood_of(policy: Policy, spot: View, action: Action, context: Context) -> Floats:
    """By holding, the chance that `policy` takes `action`. A raise counts as its nearest size."""
    strategy = policy.strategy(spot, context)
    sizes = [other for other in strategy.actions if other.kind == "r"]
    if action.kind == "r" and sizes:
        action = min(sizes, key=lambda other: abs(_log_size(spot.betting, other, action)))
    return strategy.chance_of(action)


def track_range(policy: Policy, view: View, position: int, context: Context) -> Floats:
    """The range of `position` if it follows `policy`, from public information alone."""
    free = view.game.holdings.unblocked(view.board)
    weights: Floats = free / free.sum()
    for before, action in view.betting.steps():
        if before.actor == position:
            likelihood = likelihood_of(policy, view.public_at(before), action, context)
            weights = narrow(weights, likelihood)
    return weights


def _log_size(betting: Betting, action: Action, unit: Action) -> float:
    return float(np.log((action.to - betting.top) / (unit.to - betting.top)))
