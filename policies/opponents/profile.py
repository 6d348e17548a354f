"""All that is known of one opponent: their recent hands, their type and their thresholds."""

import math
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from games.support.arrays import Floats
from games.tendencies import Tendencies
from policies.opponents.fitting import Sample, fit
from policies.opponents.levels import Drift
from policies.opponents.spots import Sighting
from policies.opponents.thresholds import Thresholds
from policies.opponents.types import UNKNOWN, WINDOW, Clusters, shows_type, window_of

MEMORY = 1200  # hands
_HALF_LIFE = 600
_ROLLING = 300  # hands behind VPIP, PFR, 3-bet and the type
_HANDS_FOR_A_TYPE = 20

# Log odds, in nats, that the threshold model describes a player better than the blueprint does.
# The bounds keep old hands from outvoting new ones.
_AT_FIRST, _LEAST, _MOST = -3.0, -9.0, 12.0

# A change of style is declared when a stranger's model has gained this many nats on the player's.
_CHANGE, _MOST_IN_A_HAND = 12.0, 5.0

_BET_CLASSES = np.array([0.62, 1.4, 3.0, 8.0, 25.0])  # edges, as shares of the pot
_LEAST_DOUBT, _FIRST_DOUBT = 0.02, 0.35


class Observation(NamedTuple):
    """One hand of one player. The scores compare predictions made before the hand, in nats."""

    sighting: Sighting
    counts: Tendencies
    seats: int
    over_blueprint: float = 0.0  # how much better their model did than the blueprint,
    over_stranger: float = 0.0  # and than the model of a player of whom nothing is known


class Doubt:
    """The chance that the model is wrong about the answer to a bet, less for familiar sizes."""

    def __init__(self, sample: Sample | None = None) -> None:
        seen = np.zeros((2, len(_BET_CLASSES) + 1))  # [before or after the flop, class of bet]
        if sample is not None:
            faced = sample.bets > 0
            classes = _BET_CLASSES.searchsorted(sample.bets[faced])
            np.add.at(seen, (sample.rounds[faced].clip(max=1), classes), 1)
        self.by_class = _LEAST_DOUBT + _FIRST_DOUBT / np.sqrt(1 + seen)

    def of(self, round_: int, bets: Floats) -> Floats:
        return np.asarray(self.by_class[min(round_, 1)].take(_BET_CLASSES.searchsorted(bets)))


class Profile:
    def __init__(self, clusters: Clusters, drift: Drift, past: Iterable[Observation] = ()) -> None:
        self.clusters, self.drift = clusters, drift
        self.hands = self.style_changes = 0
        self.model = self.stranger = clusters.library.priors[UNKNOWN]
        self.doubt = Doubt()
        self._log_odds = _AT_FIRST
        self._start_afresh()
        for observation in past:
            self._take_in(observation)
        self._refit(steps=12)

    def _start_afresh(self) -> None:
        self.memory: deque[Observation] = deque(maxlen=MEMORY)
        self.counts = Tendencies()  # over the rolling window,
        self._telling = Tendencies()  # and over those of its hands that show a type
        self._suspicion, self._suspect_hands, self._until_refit = 0.0, 0, 0

    @property
    def type(self) -> str:
        if len(self.memory) < _HANDS_FOR_A_TYPE or not self._telling.preflop_decisions:
            return UNKNOWN
        return self.clusters.name(window_of(self._telling, self.memory[-1].seats))

    @property
    def evidence(self) -> float:
        """From 0 to 1: how sure we are that this player is unlike the blueprint, as modelled."""
        return round(math.tanh(max(self._log_odds, 0) / 2), 2)

    def add(self, observation: Observation) -> None:
        self._take_in(observation)
        if self.hands % WINDOW == 0:
            latest = islice(reversed(self.memory), WINDOW)
            counts = sum((it.counts for it in latest if shows_type(it.sighting)), Tendencies())
            if counts.preflop_decisions:
                self.clusters.add(window_of(counts, observation.seats))
        if self._until_refit <= 0:
            self._refit(steps=1 if len(self.memory) > 2 * WINDOW else 3)

    def summary(self) -> dict[str, Any]:
        rates = {name: getattr(self.counts, name) for name in ("vpip", "pfr", "three_bet")}
        return {
            "type": self.type,
            "hands": self.hands,
            **{name: None if it is None else round(it, 1) for name, it in rates.items()},
            "thresholds": self.model.by_street(),
            "style_changes": self.style_changes,
        }

    def _take_in(self, observation: Observation) -> None:
        self.hands += 1
        self._until_refit -= 1
        self._remember(observation)
        self._log_odds = min(max(self._log_odds + observation.over_blueprint, _LEAST), _MOST)

        # Page's cumulative sum test. The change is dated to when the sum last left zero.
        self._suspicion += min(-observation.over_stranger, _MOST_IN_A_HAND)
        self._suspect_hands += 1
        if self._suspicion <= 0:
            self._suspicion, self._suspect_hands = 0.0, 0
        elif self._suspicion > _CHANGE:
            since = list(self.memory)[-self._suspect_hands :]
            self._start_afresh()
            for each in since:
                self._remember(each)
            self.model = self.stranger
            self.style_changes += 1
            self._log_odds = min(self._log_odds, _AT_FIRST)

    def _remember(self, observation: Observation) -> None:
        self.memory.append(observation)
        self.counts += observation.counts
        if shows_type(observation.sighting):
            self._telling += observation.counts
        if len(self.memory) > _ROLLING:
            oldest = self.memory[-_ROLLING - 1]
            self.counts -= oldest.counts
            if shows_type(oldest.sighting):
                self._telling -= oldest.counts

    def _refit(self, steps: int) -> None:
        self._until_refit = min(2 + len(self.memory) // 5, WINDOW)
        if sightings := [it.sighting for it in self.memory if it.sighting.turns]:
            sample = Sample(sightings, self.drift, _HALF_LIFE)
            prior = self.clusters.library.priors[self.type]
            self.model = Thresholds(fit(sample, prior.weights, self.model.weights, steps))
            self.doubt = Doubt(sample)
