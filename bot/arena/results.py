"""What a match showed. Every amount is in mbb, thousandths of a big blind."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from regretless.bot.arena.entrants import distinct_names
from regretless.bot.arena.intervals import (
    Verdict,
    anytime_radius,
    block_means,
    ci95,
    running_mean,
    surprise_in,
)
from regretless.bot.arena.plan import Match
from regretless.bot.fallbacks import FallbackCount
from regretless.games.support.arrays import Floats


class Score(NamedTuple):
    policy: str  # as it was given
    name: str  # at the table and in the log
    mbb_per_hand: float
    ci95: float
    raw_mbb_per_hand: float  # the chips really won
    raw_ci95: float  # as if the hands had not been paired
    fallbacks: int
    seconds: float  # spent deciding, by the wall clock


@dataclass(frozen=True, repr=False)
class MatchResult:
    match: Match
    method: str  # how `by_deal` was scored: "aivat", "equity" or "chips"
    by_deal: Floats  # [deal, policy], a hand's worth
    net: Floats  # [deal, rotation, policy], as really won
    blocks: list[int]  # the lengths of those that were played
    fallback_counts: list[FallbackCount]  # by policy
    seconds: list[float]
    verdict: Verdict | None = None
    interrupted: bool = False

    @property
    def hands(self) -> int:
        return len(self.net) * self.match.rotations

    @property
    def fallbacks(self) -> int:
        return sum(count.fallbacks for count in self.fallback_counts)

    @property
    def matches(self) -> list[int] | None:
        """The lengths of the whole matches, or None if nobody learns."""
        return self.blocks if self.match.whole_matches else None

    @cached_property
    def scores(self) -> list[Score]:
        entrants = self.match.entrants
        return [
            Score(
                entrants[policy].name,
                name,
                float(self.by_deal[:, policy].mean()),
                self._ci95(self.by_deal[:, policy]),
                float(self.net[:, :, policy].mean()),
                self._raw_ci95(policy),
                self.fallback_counts[policy].fallbacks,
                self.seconds[policy],
            )
            for policy, name in enumerate(distinct_names(entrants))
        ]

    @property
    def results(self) -> list[Score]:
        """The scores, under the name that they have in JSON and for users."""
        return self.scores

    @property
    def curves(self) -> list[tuple[str, "MatchResult", int]]:
        """What to plot. Heads-up, the second would only mirror the first."""
        shown = self.scores[:1] if len(self.scores) == 2 else self.scores
        return [(score.name, self, at) for at, score in enumerate(shown)]

    def __repr__(self) -> str:
        return f"MatchResult(hands={self.hands}, results={self.results})"

    def by_match(self, policy: int) -> Floats:
        """[match, hand]: the stuff of a learning curve. Longer matches lose their last hand."""
        starts = np.cumsum(self.blocks) - self.blocks
        return np.asarray(self.by_deal[starts[:, None] + np.arange(min(self.blocks)), policy])

    def to_json(self) -> dict[str, Any]:
        """Without the times, so that one seed gives one answer."""
        results = [score._asdict() for score in self.scores]
        for result in results:
            del result["seconds"]
        summary = {
            "game": self.match.game.describe(),
            "seed": self.match.seed,
            "hands": self.hands,
            "fallbacks": self.fallbacks,
            "duplicate": self.match.duplicate,
            "method": self.method,
            "matches": self.matches and len(self.matches),
            "interrupted": self.interrupted,
            "results": results,
        }
        if self.match.sequential:
            summary["verdict"] = self.verdict or "undecided"
        return summary

    def _ci95(self, series: Floats) -> float:
        if self.match.sequential:
            samples = running_mean(block_means(series, self.blocks))
            return anytime_radius(samples, surprise_in(self.net, self.blocks[0]))
        return ci95(series, self.matches)

    def _raw_ci95(self, policy: int) -> float:
        unpaired = self.net[:, :, policy].T.ravel()
        several = self.matches is not None and len(self.matches) > 1
        if several:
            return ci95(unpaired, self.blocks * self.match.rotations)
        return ci95(unpaired, self.matches and [len(unpaired)])


def difference(first: MatchResult, second: MatchResult, policy: int = 0) -> tuple[float, float]:
    """How much more `policy` won in the first run than in the second, with its 95% interval.

    The runs must share a seed and a size: then they share their deals, whose luck cancels.
    """
    same_deals = (
        first.match.seed == second.match.seed
        and first.match.planned_hands == second.match.planned_hands
    )
    both_learn = first.matches and second.matches
    if not same_deals or (both_learn and first.match.blocks != second.match.blocks):
        raise ValueError("only runs with the same seed, hands and match length can be paired")
    shorter, longer = sorted((first, second), key=lambda run: run.hands)  # one may be interrupted
    deals = len(shorter.by_deal)
    gains = first.by_deal[:deals, policy] - second.by_deal[:deals, policy]
    matches = shorter.matches or (longer.matches if longer.hands == shorter.hands else None)
    return float(gains.mean()), ci95(gains, matches)
