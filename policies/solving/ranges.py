"""A range: the weight of each holding that a player may have, given what they have done."""

from collections.abc import Callable

import numpy as np

from regretless.games.holdings import Holdings
from regretless.games.policy import Context, Policy
from regretless.games.rules.actions import Action
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.solving.translation import nearest

Likelihood = Callable[[View, Action], Floats]  # by holding, the chance of an action in a spot


def any_cards(view: View) -> Floats:
    """The range of a player of whom nothing is known."""
    possible = view.game.holdings.unblocked(view.board)
    return np.asarray(possible / possible.sum())


def narrow(weights: Floats, likelihood: Floats) -> Floats:
    """Bayes' rule. An action that the model rules out leaves the range as it was."""
    narrowed = weights * likelihood
    total = narrowed.sum()
    return np.asarray(narrowed / total if total > 0 else weights / weights.sum())


def best_of(scores: Floats, weights: Floats, amount: float) -> Floats:
    """By holding, the share of it that lies in the top `amount` of `weights`. Ties share alike."""
    _, ranks = np.unique(-scores, return_inverse=True)
    tied = np.bincount(ranks, weights)
    better = tied.cumsum() - tied
    return np.asarray(np.clip((amount - better) / (tied + 1e-12), 0, 1)[ranks])


def range_of(view: View, position: int, likelihood: Likelihood) -> Floats:
    """The range of `position` after its actions so far, from public information alone."""
    weights = any_cards(view)
    for before, action in view.betting.steps():
        if before.actor == position:
            weights = narrow(weights, likelihood(view.public_at(before), action))
    return weights


def likelihood_of(policy: Policy, spot: View, action: Action, context: Context) -> Floats:
    """By holding, the chance that `policy` takes `action`. A raise counts as its nearest size."""
    strategy = policy.strategy(spot, context)
    return strategy.chance_of(nearest(spot.betting, action, strategy.actions) or action)


def track_range(policy: Policy, view: View, position: int, context: Context) -> Floats:
    """The range of `position` if it follows `policy`."""
    return range_of(view, position, lambda spot, act: likelihood_of(policy, spot, act, context))


def reach_met(holdings: Holdings, opposing: Floats) -> Floats:
    """By holding, the weight of the opposing holdings that share no card with it."""
    size, opposing = holdings.cards.shape[1], opposing.astype(float)
    by_card = np.bincount(holdings.cards.ravel(), np.repeat(opposing, size))
    return np.asarray(opposing.sum() - by_card[holdings.cards].sum(axis=1) + (size - 1) * opposing)
