"""The running account of a session, which becomes its closing report."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from regretless.bot.fallbacks import FallbackCount, fallback_failure
from regretless.bot.seat import Choice
from regretless.games.record import HandRecord
from regretless.games.support.errors import RegretlessError
from regretless.games.support.intervals import RunningMean


@dataclass(slots=True)
class Report:
    """Totals over all of a session's tables, in constant memory."""

    policy: str
    seed: int
    net: float = 0  # chips
    mbb: RunningMean = field(default_factory=RunningMean)  # each hand in its own big blind
    raw_mbb: RunningMean | None = None  # only where `mbb` has had its luck taken out
    venue_mbb: RunningMean | None = None  # by the venue's own AIVAT
    earlier_hands: int = 0  # from a log, and counted in the net and the results
    decisions: int = 0
    thinking: float = 0.0  # seconds, in all
    slowest: float = 0.0
    fallbacks: int = 0
    first_fallback: str = ""  # its cause
    opponents: dict[str, dict[str, Any]] = field(default_factory=dict)
    tables: list[Mapping[str, Any]] = field(default_factory=list)  # each table's own summary
    stopped: str = ""  # why; empty while playing
    error: RegretlessError | None = None
    started: float = field(default_factory=time.monotonic)

    @property
    def hands(self) -> int:
        return self.mbb.count

    def add_hand(self, hand: HandRecord, position: int) -> None:
        self.net += hand.net[position]
        self.mbb.add(1000 * hand.net[position] / hand.game.big_blind)

    def add_choice(self, choice: Choice) -> None:
        self.decisions += 1
        self.thinking += choice.seconds
        self.slowest = max(self.slowest, choice.seconds)
        self.fallbacks += choice.fallback is not None
        self.first_fallback = self.first_fallback or choice.fallback or ""

    @property
    def fallback_count(self) -> FallbackCount:
        return FallbackCount(self.policy, self.decisions, self.fallbacks, self.first_fallback)

    def finish(self, stopped: str) -> None:
        self.stopped = stopped
        if failure := fallback_failure([self.fallback_count]):
            self.error = self.error or RegretlessError(failure)

    def to_json(self) -> dict[str, Any]:
        """A single table's summary is merged in, and those of several go under `tables`."""
        net = round(self.net, 6)
        totals = {
            "policy": self.policy,
            "seed": self.seed,
            "hands": self.hands,
            "net": int(net) if net == int(net) else net,
            "mbb_per_hand": self.mbb.mean,
            "ci95": self.mbb.ci95 if self.hands > 1 else None,
            "decisions": self.decisions,
            "mean_decision_ms": round(1000 * self.thinking / max(self.decisions, 1), 3),
            "slowest_decision_ms": round(1000 * self.slowest, 3),
            "fallbacks": self.fallbacks,
            "opponents": self.opponents,
            "seconds": round(time.monotonic() - self.started, 3),
            "stopped": self.stopped,
            "error": self.error and str(self.error),
        }
        for kind, result in (("raw", self.raw_mbb), ("venue", self.venue_mbb)):
            if result:
                totals[f"{kind}_mbb_per_hand"] = result.mean
                totals[f"{kind}_ci95"] = result.ci95 if result.count > 1 else None
        if self.earlier_hands:
            totals["earlier_hands"] = self.earlier_hands
        own = self.tables[0] if len(self.tables) == 1 else {"tables": list(map(dict, self.tables))}
        return {**totals, **(own if self.tables else {})}
