"""Fitting the threshold model by likelihood.

The holding is a hidden variable whose level drifts from round to round. A hand that was not shown
counts through every level that it could have had, so the bias of showdowns does not enter.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.policies.opponents import thresholds as model
from regretless.policies.opponents.levels import LEVELS, Drift
from regretless.policies.opponents.spots import CALLS, FOLDS, RAISES, Sighting, features_of

_FREE = np.nonzero(model.SPREAD)
_PRECISION = model.SPREAD[_FREE] ** -2.0
_LARGEST_STEP = 2.0
_HALVINGS = 4
_SETTLED = 0.05  # nats


class Sample:
    """Sightings as arrays, with a row for each turn."""

    def __init__(self, sightings: Sequence[Sighting], drift: Drift, half_life: float = np.inf):
        """A sighting counts half as much as one that is `half_life` later."""
        self.drift, rounds = drift, len(drift.steps) + 1
        self.importance = 0.5 ** (np.arange(len(sightings))[::-1] / half_life)
        turns = [turn for sighting in sightings for turn in sighting.turns]
        self.features = np.array([features_of(turn.spot) for turn in turns])
        facts = np.array([(at, it, spot.can_raise, spot.bet) for at, spot, it in turns]).T
        self.rounds, choices, self.bets = facts[0].astype(int), facts[1].astype(int), facts[3]
        self.can_fold = np.array([turn.spot.can_fold for turn in turns], dtype=float)

        # [turn, kind]: the intentions that the action fits. A call may be a raise not allowed.
        self.kinds = np.eye(3)[np.minimum(choices, RAISES)]
        self.kinds[(choices == CALLS) & (facts[2] == 0), RAISES] = 1
        self.raised = np.flatnonzero(choices >= RAISES)
        self.sizes = choices[self.raised] - RAISES

        counts = np.array([len(sighting.turns) for sighting in sightings])
        self.hand_starts = np.cumsum(counts) - counts
        self.hands = np.repeat(np.arange(len(sightings)), counts)
        self.round_starts = np.flatnonzero(np.diff(self.hands * rounds + self.rounds, prepend=-1))
        self.possible = np.ones((rounds, len(sightings), LEVELS))
        shown = [
            (at, n, it) for n, seen in enumerate(sightings) for at, it in enumerate(seen.shown)
        ]
        if shown:
            round_, hand, level = np.array(shown).T
            self.possible[round_, hand] = np.eye(LEVELS)[level]


class _Explanation(NamedTuple):
    """How well some weights explain a sample, with what the gradient needs."""

    log_likelihood: float
    parts: model.Parts
    fitting: Floats  # [turn, level]: the weight of the action's kind, before normalising
    shares: Floats  # [raise, size, level]
    posterior: Floats  # [turn, level], given the whole hand


def fit(sample: Sample, prior: Floats, start: Floats | None = None, steps: int = 25) -> Floats:
    """The most probable weights, by Newton steps with the outer product of hands' gradients."""
    weights = (prior if start is None else start).copy()
    weights[model.SPREAD == 0] = prior[model.SPREAD == 0]
    now = _explain(sample, weights)
    for _ in range(steps):
        scores = _scores(sample, now)
        gradient = sample.importance @ scores - _PRECISION * (weights - prior)[_FREE]
        curvature = (scores.T * sample.importance) @ scores + np.diag(_PRECISION)
        step = np.linalg.solve(curvature, gradient)
        if step @ gradient < _SETTLED:
            break
        step *= min(1, _LARGEST_STEP / np.abs(step).max())
        for _ in range(_HALVINGS):
            trial = weights.copy()
            trial[_FREE] += step
            then = _explain(sample, trial)
            gain = then.log_likelihood - now.log_likelihood
            if gain > _penalty(trial, prior) - _penalty(weights, prior):
                weights, now = trial, then
                break
            step /= 3
        else:
            break
    return weights


def log_likelihood(sample: Sample, weights: Floats) -> float:
    """Of the choices, given the holdings that were shown."""
    return _explain(sample, weights).log_likelihood - _smooth(sample, sample.possible)[0]


def _penalty(weights: Floats, prior: Floats) -> float:
    return float(_PRECISION @ (weights - prior)[_FREE] ** 2 / 2)


def _explain(sample: Sample, weights: Floats) -> _Explanation:
    heads = model.heads_at(weights, sample.features)
    parts, kinds = model.Parts.of(heads, sample.can_fold), sample.kinds
    fitting = parts.fold * kinds[:, FOLDS, None] + (1 - parts.fold) * _staying(parts, kinds)
    fitting += (parts.whims * kinds).sum(axis=1, keepdims=True) + 1e-12
    chances = fitting / (1 + parts.whims.sum(axis=1, keepdims=True))
    shares = model.size_shares(heads[sample.raised])
    chances[sample.raised] *= shares[np.arange(len(shares)), sample.sizes]

    evidence, firsts = sample.possible.copy(), sample.round_starts
    evidence[sample.rounds[firsts], sample.hands[firsts]] *= np.multiply.reduceat(chances, firsts)
    total, posterior = _smooth(sample, evidence + 1e-60)
    return _Explanation(total, parts, fitting, shares, posterior[sample.rounds, sample.hands])


def _staying(parts: model.Parts, kinds: Floats) -> Floats:
    """The chance of the action for a player who follows the thresholds and does not fold."""
    calls, raises = kinds[:, CALLS, None], kinds[:, RAISES, None]
    return np.asarray(calls + (raises - calls) * parts.raise_)


def _smooth(sample: Sample, evidence: Floats) -> tuple[float, Floats]:
    """Forward and backward over the rounds: the log likelihood, and [round, hand, level]."""
    belief = evidence.copy()
    belief[0] *= sample.drift.first
    for round_, step in enumerate(sample.drift.steps):
        belief[round_ + 1] *= belief[round_] @ step
    totals = belief[-1].sum(axis=1)
    later = np.ones_like(belief[0])
    for round_ in reversed(range(len(sample.drift.steps))):
        later = (later * evidence[round_ + 1]) @ sample.drift.steps[round_].T
        belief[round_] *= later
    return float(sample.importance @ np.log(totals)), belief / totals[:, None]


def _scores(sample: Sample, now: _Explanation) -> Floats:
    """[hand, free weight]: the gradient of each hand's log likelihood."""
    parts, kinds = now.parts, sample.kinds
    pull = now.posterior / now.fitting
    on_fold = pull * (kinds[:, FOLDS, None] - _staying(parts, kinds)) * parts.fold
    on_fold *= 1 - parts.fold
    on_raise = pull * (1 - parts.fold) * parts.raise_ * (1 - parts.raise_)
    on_raise *= kinds[:, RAISES, None] - kinds[:, CALLS, None]

    heads = np.zeros((len(pull), model.HEADS))
    heads[:, model.ALPHA] = on_fold.sum(axis=1) * parts.sharpness[:, 0]
    heads[:, model.BETA] = -on_raise.sum(axis=1) * parts.sharpness[:, 0]
    heads[:, model.SHARPNESS] = (on_fold * parts.below_alpha + on_raise * parts.above_beta).sum(1)
    share = 1 / (1 + parts.whims.sum(axis=1, keepdims=True))
    heads[:, model.WHIMS] = parts.whims * (kinds * pull.sum(axis=1, keepdims=True) - share)

    surprise = np.eye(now.shares.shape[1])[sample.sizes, :, None] - now.shares
    surprise *= now.posterior[sample.raised, None]
    heads[sample.raised, model.SIZES] = surprise.sum(axis=2)[:, model.OTHER_SIZES]
    heads[sample.raised, model.SIZE_TELL] = (surprise * model.TELLS).sum(axis=(1, 2))
    by_turn = heads[:, _FREE[0]] * sample.features[:, _FREE[1]]
    return np.asarray(np.add.reduceat(by_turn, sample.hand_starts))
