"""Learning the four types from hands: K-means, then each type's thresholds by likelihood."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import permutations
from typing import Any

import numpy as np
from sklearn.cluster import KMeans

from regretless.games.record import HandRecord
from regretless.games.rules.presets import HUNL
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.tendencies import Tendencies, tendencies_of
from regretless.policies.artefact import Artefact
from regretless.policies.opponents import types
from regretless.policies.opponents.fitting import Sample, fit, log_likelihood
from regretless.policies.opponents.levels import Drift
from regretless.policies.opponents.spots import Sighting
from regretless.policies.opponents.thresholds import COMMON_SENSE, Thresholds
from regretless.policies.opponents.types import BOXES, TYPES, UNKNOWN, WINDOW
from regretless.policies.training.opponents.split import cleaned, held_out

_LEAST_WINDOWS = 2 * len(TYPES)
_WINDOWS_KEPT = 1000
_MOST_HANDS_IN_A_FIT = 8000
_DRIFT_BOARDS = 500


@dataclass
class _Window:
    """A run of one player's hands. Its features come from the training hands alone."""

    hands: int = 0
    seats: int = 0
    counts: Tendencies = field(default_factory=Tendencies)
    training: list[Sighting] = field(default_factory=list)
    test: list[Sighting] = field(default_factory=list)

    def add(self, sighting: Sighting, counts: Tendencies, seats: int, for_test: bool) -> None:
        self.hands, self.seats = self.hands + 1, self.seats + seats
        if sighting.turns:
            (self.test if for_test else self.training).append(sighting)
        if not for_test and types.shows_type(sighting):
            self.counts += counts


def train_types(hands: Iterable[HandRecord], seed: int, ignore: str | None = None) -> Artefact:
    """The manifest has the test's results. Players whose names start with `ignore` are left out."""
    windows, total = _windows(hands, seed, ignore)
    points = np.array([types.window_of(it.counts, it.seats / it.hands) for it in windows])
    if len(np.unique(points, axis=0)) < _LEAST_WINDOWS:
        raise BadInput(
            f"four types need at least {_LEAST_WINDOWS} different runs of {WINDOW} hold'em hands "
            f"by one player, and these logs have {len(np.unique(points, axis=0))}"
        )
    scale = points.std(axis=0).clip(1)
    centres = _cluster(points, scale, seed)
    labels = types.nearest(points, centres, scale)

    drift, shuffler = Drift.sampled(HUNL, _DRIFT_BOARDS), random.Random(seed)

    def sample(groups: Iterable[list[Sighting]]) -> Sample | None:
        every = [sighting for group in groups for sighting in group]
        kept = shuffler.sample(every, min(len(every), _MOST_HANDS_IN_A_FIT))
        return Sample(kept, drift) if kept else None

    everyone = sample(window.training for window in windows)
    assert everyone is not None
    priors = {UNKNOWN: Thresholds(fit(everyone, COMMON_SENSE))}
    report: dict[str, Any] = {}
    for label, name in enumerate(TYPES):
        members = [window for window, its in zip(windows, labels, strict=True) if its == label]
        training, pooled = sample(it.training for it in members), priors[UNKNOWN].weights
        priors[name] = Thresholds(pooled if training is None else fit(training, pooled))
        test = sample(it.test for it in members)
        report[name] = {
            "windows": len(members),
            **dict(
                zip(("vpip", "pfr", "three_bet"), centres[label].round(1).tolist(), strict=True)
            ),
            "thresholds": priors[name].by_street(),
            "test_log_loss": _log_loss(test, priors[name]),
            "pooled_log_loss": _log_loss(test, priors[UNKNOWN]),
        }
    kept = sorted(shuffler.sample(range(len(points)), min(len(points), _WINDOWS_KEPT)))
    library = types.TypeLibrary(points[kept], scale, centres, priors, drift)
    return library.to_artefact({"seed": seed, "hands": total, "types": report})


def _windows(
    hands: Iterable[HandRecord], seed: int, ignore: str | None
) -> tuple[list[_Window], int]:
    """Every full window of every player, and the number of hands that were of use."""
    filling, full, total = defaultdict[str, _Window](_Window), [], 0
    for hand in cleaned(hands):
        if not hand.game.is_holdem:
            continue
        total += 1
        for_test, counts = held_out(hand, seed), tendencies_of(hand.betting)
        for at, name in enumerate(hand.names):
            if ignore is None or not name.startswith(ignore):
                filling[name].add(Sighting.of(hand, at), counts[at], hand.game.players, for_test)
                if filling[name].hands == WINDOW:
                    full.append(filling.pop(name))
    return [window for window in full if window.counts.preflop_decisions], total


def _cluster(points: Floats, scale: Floats, seed: int) -> Floats:
    """The centres in the order of TYPES: the naming that leaves them nearest to their boxes."""
    kmeans = KMeans(len(TYPES), n_init=10, random_state=seed % 2**32).fit(points / scale)
    centres = kmeans.cluster_centers_ * scale
    least, most = np.array(list(BOXES.values())).transpose(1, 0, 2)

    def misfit(order: tuple[int, ...]) -> float:
        named = centres[list(order)]
        return float((((named - named.clip(least, most)) / scale) ** 2).sum())

    return np.asarray(centres[list(min(permutations(range(len(TYPES))), key=misfit))])


def _log_loss(test: Sample | None, model: Thresholds) -> float | None:
    """In nats a choice."""
    if test is None:
        return None
    return round(-log_likelihood(test, model.weights) / len(test.features), 4)
