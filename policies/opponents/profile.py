"""All that is known of one opponent: recent hands, type, model, leaks and what they have lost."""

from collections import deque
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from regretless.games.tendencies import Tendencies
from regretless.policies.opponents.fitting import Sample, fit
from regretless.policies.opponents.leaks import Leaks, weigh
from regretless.policies.opponents.levels import Drift
from regretless.policies.opponents.model import Model
from regretless.policies.opponents.spots import Sighting
from regretless.policies.opponents.thresholds import Thresholds
from regretless.policies.opponents.types import UNKNOWN, WINDOW, Clusters, shows_type, window_of

MEMORY = 1200  # hands
_HALF_LIFE = 600
_ROLLING = 300  # hands behind VPIP, PFR, 3-bet and the type
_HANDS_FOR_A_TYPE = 20

# A change of style is declared when a stranger's model has gained this many nats on the player's.
_CHANGE, _MOST_IN_A_HAND = 12.0, 5.0

# The big blinds that may be lost on a read: a stake to begin with, and then what they lose to us.
STAKE, MOST_BUDGET = 300.0, 1500.0


class Observation(NamedTuple):
    """One hand of one player, with the predictions that were made before it."""

    sighting: Sighting
    counts: Tendencies
    seats: int
    odds: list[float]  # by turn: how much likelier their thresholds found it than the blueprint
    sound: list[list[float]]  # by turn: how often the blueprint folds there, and raises
    familiar: float  # nats by which their thresholds beat a stranger's
    won: float  # big blinds, by us from them


class Profile:
    def __init__(self, clusters: Clusters, drift: Drift, past: Iterable[Observation] = ()) -> None:
        self.clusters, self.stranger = clusters, clusters.library.priors[UNKNOWN]
        self.hands = self.style_changes = 0
        self.budget, self.model = STAKE, Model(self.stranger, drift)
        self._start_afresh()
        for observation in past:
            self._take_in(observation)
        weigh([self.leaks])
        self._refit(steps=12)

    def _start_afresh(self) -> None:
        self.memory: deque[Observation] = deque(maxlen=MEMORY)
        self.counts = Tendencies()  # over the rolling window,
        self._telling = Tendencies()  # and over those of its hands that show a type
        self._suspicion, self._suspect_hands, self._until_refit = 0.0, 0, 0
        self.model, self.leaks = Model(self.stranger, self.model.drift), Leaks(_HALF_LIFE)

    @property
    def type(self) -> str:
        if len(self.memory) < _HANDS_FOR_A_TYPE or not self._telling.preflop_decisions:
            return UNKNOWN
        return self.clusters.name(window_of(self._telling, self.memory[-1].seats))

    def add(self, observation: Observation) -> None:
        """Their leaks are then to be weighed, with those of their table."""
        self._take_in(observation)
        if self.hands % WINDOW == 0:
            latest = islice(reversed(self.memory), WINDOW)
            counts = sum((it.counts for it in latest if shows_type(it.sighting)), Tendencies())
            if counts.preflop_decisions:
                self.clusters.add(window_of(counts, observation.seats))
        if self._until_refit <= 0:
            self._refit(steps=2)

    def in_words(self, street: int | None = None) -> str | None:
        leak = self.leaks.in_words(street)
        return leak and f"{leak}; {len(self.memory):,} hands"

    def summary(self) -> dict[str, Any]:
        rates = {name: getattr(self.counts, name) for name in ("vpip", "pfr", "three_bet")}
        return {
            "type": self.type,
            "hands": self.hands,
            **{name: None if it is None else round(it, 1) for name, it in rates.items()},
            "thresholds": self.model.thresholds.by_street(),
            "read": self.in_words(),
            "evidence": max(self.leaks.shares),
            "budget": round(self.budget),
            "style_changes": self.style_changes,
        }

    def _take_in(self, observation: Observation) -> None:
        self.hands += 1
        self._until_refit -= 1
        self._remember(observation)
        self.budget = min(self.budget + observation.won, MOST_BUDGET)

        # Page's cumulative sum test. The change is dated to when the sum last left zero.
        self._suspicion += min(-observation.familiar, _MOST_IN_A_HAND)
        self._suspect_hands += 1
        if self._suspicion <= 0:
            self._suspicion, self._suspect_hands = 0.0, 0
        elif self._suspicion > _CHANGE:
            since = list(self.memory)[-self._suspect_hands :]
            self._start_afresh()
            for each in since:
                self._remember(each)
            self.style_changes += 1

    def _remember(self, observation: Observation) -> None:
        self.memory.append(observation)
        self.leaks.add(observation.sighting.turns, observation.odds, observation.sound)
        self.counts += observation.counts
        if shows_type(observation.sighting):
            self._telling += observation.counts
        if len(self.memory) > _ROLLING:
            oldest = self.memory[-_ROLLING - 1]
            self.counts -= oldest.counts
            if shows_type(oldest.sighting):
                self._telling -= oldest.counts

    def _refit(self, steps: int) -> None:
        self._until_refit = min(2 + len(self.memory) // 4, 2 * WINDOW)
        if sightings := [it.sighting for it in self.memory if it.sighting.turns]:
            sample = Sample(sightings, self.model.drift, _HALF_LIFE)
            prior, last = self.clusters.library.priors[self.type], self.model.thresholds
            fitted = Thresholds(fit(sample, prior.weights, last.weights, steps))
            self.model = Model(fitted, sample.drift, sample)
