"""Ranking those who played a hold'em schedule. Amounts are in mbb a hand."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from regretless.coequal.contest.schedule import Schedule, position_in
from regretless.games.support.intervals import RunningMean

Results = Mapping[int, float | None]  # big blinds won, by hand number; None for a void hand


class Standing(NamedTuple):
    name: str
    rank: int | None  # only for one who has finished, so that nobody can quit while ahead
    hands: int
    mbb_per_hand: float  # above par: less what the same slots brought in the records
    ci95: float
    raw_mbb_per_hand: float
    raw_ci95: float
    behind: float  # the leader, slot by slot
    behind_ci95: float


def standings(schedule: Schedule, results: Mapping[str, Results]) -> list[Standing]:
    """One for each name in `results`, in that order. Equal scores share a rank."""
    by_slot = {name: _above_par(schedule, name, played) for name, played in results.items()}
    scores = {name: RunningMean.of(slots.values()) for name, slots in by_slot.items()}
    finished = {
        name: round(score.mean, 6)
        for name, score in scores.items()
        if score.count and len(results[name]) == schedule.hands
    }
    leader = max(finished, key=finished.__getitem__, default=None)
    table = []
    for name, ours in by_slot.items():
        theirs = by_slot[leader] if leader is not None and leader != name else {}
        gap = RunningMean.of(theirs[slot] - ours[slot] for slot in ours if slot in theirs)
        raw = RunningMean.of(1000 * won for won in results[name].values() if won is not None)
        rank = (
            1 + sum(it > finished[name] for it in finished.values()) if name in finished else None
        )
        table.append(
            Standing(name, rank, raw.count, *_figure(scores[name]), *_figure(raw), *_figure(gap))
        )
    return table


def standings_to_json(table: Sequence[Standing]) -> dict[str, Any]:
    return {"hands": sum(it.hands for it in table), "results": [it._asdict() for it in table]}


def _above_par(schedule: Schedule, name: str, played: Results) -> dict[int, float]:
    by_slot = {}
    for number, won in played.items():
        if won is not None:
            slot = schedule.contestants[name][number].slot
            par = schedule.pars[slot]  # for position 0
            by_slot[slot] = 1000 * (won + par if position_in(number) else won - par)
    return by_slot


def _figure(samples: RunningMean) -> tuple[float, float]:
    return samples.mean if samples.count else math.nan, samples.ci95
