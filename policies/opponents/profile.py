"""All that is known of one opponent: their recent hands, their type and their thresholds."""

import math
from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from regretless.games.tendencies import Tendencies
from regretless.policies.opponents.doubt import count_bets
from regretless.policies.opponents.fitting import Sample, fit
from regretless.policies.opponents.levels import Drift
from regretless.policies.opponents.spots import Sighting
from regretless.policies.opponents.thresholds import Thresholds
from regretless.policies.opponents.types import UNKNOWN, WINDOW, Clusters, shows_type, window_of

MEMORY = 1200  # hands
_HALF_LIFE = 600
_ROLLING = 300  # hands behind VPIP, PFR, 3-bet and the type
_HANDS_FOR_A_TYPE = 20

# Evidence is the log odds of a claim, in nats. The bounds keep old hands from outvoting new ones.
_AT_FIRST = -4.0
_UNLIKE_BOUNDS, _LEAKY_BOUNDS = (-10.0, 10.0), (-30.0, 20.0)

# A change of style is declared when a stranger's model has gained this many nats on the player's.
_CHANGE, _MOST_IN_A_HAND = 12.0, 5.0


class Scores(NamedTuple):
    """What one hand says for each claim, in nats, by predictions made before it."""

    unlike: float = 0.0  # they do not play the blueprint
    leaky: float = 0.0  # they fold too much or too little, or bet wildly
    familiar: float = 0.0  # their model fits them better than a stranger's does


class Observation(NamedTuple):
    """One hand of one player."""

    sighting: Sighting
    counts: Tendencies
    seats: int
    scores: Scores


class Profile:
    def __init__(self, clusters: Clusters, drift: Drift, past: Iterable[Observation] = ()) -> None:
        self.clusters, self.drift = clusters, drift
        self.hands = self.style_changes = 0
        self.model = self.stranger = clusters.library.priors[UNKNOWN]
        self.bets_seen = count_bets(None)
        self._start_afresh()
        for observation in past:
            self._take_in(observation)
        self._refit(steps=12)

    def _start_afresh(self) -> None:
        self.memory: deque[Observation] = deque(maxlen=MEMORY)
        self.counts = Tendencies()  # over the rolling window,
        self._telling = Tendencies()  # and over those of its hands that show a type
        self._suspicion, self._suspect_hands, self._until_refit = 0.0, 0, 0
        self._unlike = self._leaky = _AT_FIRST

    @property
    def type(self) -> str:
        if len(self.memory) < _HANDS_FOR_A_TYPE or not self._telling.preflop_decisions:
            return UNKNOWN
        return self.clusters.name(window_of(self._telling, self.memory[-1].seats))

    @property
    def unlike(self) -> float:
        """From 0 to 1: how sure we are that they do not play the blueprint."""
        return _sureness(self._unlike)

    @property
    def leaky(self) -> float:
        """From 0 to 1: how sure we are that they are not another sound player either."""
        return _sureness(min(self._unlike, self._leaky))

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
        scores = observation.scores
        self._unlike = _within(_UNLIKE_BOUNDS, self._unlike + scores.unlike)
        self._leaky = _within(_LEAKY_BOUNDS, self._leaky + scores.leaky)

        # Page's cumulative sum test. The change is dated to when the sum last left zero.
        self._suspicion += min(-scores.familiar, _MOST_IN_A_HAND)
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
            self.bets_seen = count_bets(sample)


def _within(bounds: tuple[float, float], value: float) -> float:
    return min(max(value, bounds[0]), bounds[1])


def _sureness(log_odds: float) -> float:
    """How far a claim's probability is above that of its opposite."""
    return round(math.tanh(max(log_odds, 0) / 2), 2)
