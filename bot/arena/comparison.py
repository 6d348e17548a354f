"""Several versions against one field on the same deals, whose luck cancels in the differences."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from regretless.bot.arena.entrants import Entrant, distinct_names
from regretless.bot.arena.match import Progress, run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.results import MatchResult, Score, difference
from regretless.bot.arena.workers import Workers
from regretless.bot.fallbacks import FallbackCount
from regretless.games.record import HandSink


class Difference(NamedTuple):
    """How much more the first version won than the one named."""

    name: str
    mbb_per_hand: float
    ci95: float


@dataclass(frozen=True)
class Comparison:
    first: Match  # of the first version, which is its first policy, against the field
    others: Sequence[Entrant]

    @cached_property
    def matches(self) -> list[Match]:
        """One for each version. If any of them learns, all are cut into the same whole matches."""
        first, *field = self.first.entrants
        matches = [
            replace(self.first, policies=[it, *field], paired=True) for it in (first, *self.others)
        ]
        length = next((it.blocks[0] for it in matches if it.whole_matches), None)
        return [replace(it, match_hands=length) for it in matches]

    @property
    def planned_hands(self) -> int:
        return sum(match.planned_hands for match in self.matches)


@dataclass(frozen=True, repr=False)
class ComparisonResult:
    runs: list[MatchResult]  # by version; fewer after Ctrl-C
    interrupted: bool

    @cached_property
    def results(self) -> list[Score]:
        names = distinct_names([run.match.entrants[0] for run in self.runs])
        return [run.scores[0]._replace(name=it) for run, it in zip(self.runs, names, strict=True)]

    @cached_property
    def differences(self) -> list[Difference]:
        pairs = zip(self.results[1:], self.runs[1:], strict=True)
        return [Difference(score.name, *difference(self.runs[0], run)) for score, run in pairs]

    @property
    def curves(self) -> list[tuple[str, MatchResult, int]]:
        return [(score.name, run, 0) for score, run in zip(self.results, self.runs, strict=True)]

    @property
    def field(self) -> list[str]:
        return [entrant.name for entrant in self.runs[0].match.entrants[1:]]

    @property
    def fallback_counts(self) -> list[FallbackCount]:
        return [count for run in self.runs for count in run.fallback_counts]

    def to_json(self) -> dict[str, Any]:
        runs = [run.to_json() for run in self.runs]
        return runs[0] | {
            "fallbacks": sum(run.fallbacks for run in self.runs),
            "interrupted": self.interrupted,
            "against": self.field,
            "results": [
                run["results"][0]
                | {"name": score.name, "hands": run["hands"], "method": run["method"]}
                for run, score in zip(runs, self.results, strict=True)
            ],
            "differences": [it._asdict() for it in self.differences],
        }

    def __repr__(self) -> str:
        return f"ComparisonResult(results={self.results}, differences={self.differences})"


def run_comparison(
    comparison: Comparison,
    workers: Workers | None = None,
    sink: HandSink | None = None,
    progress: Progress | None = None,
) -> ComparisonResult:
    runs: list[MatchResult] = []

    def show(hands: int, note: str) -> None:
        if progress:
            progress(sum(run.hands for run in runs) + hands, note)

    for match in comparison.matches:
        try:
            runs.append(run_match(match, workers, sink, show if progress else None))
        except KeyboardInterrupt:
            if not runs:
                raise
            return ComparisonResult(runs, interrupted=True)
        if runs[-1].interrupted:
            break
    return ComparisonResult(runs, runs[-1].interrupted)
