"""A round robin: every way to fill the table plays once."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

from regretless.bot.arena.elimination import EliminationResult
from regretless.bot.arena.entrants import Entrant, distinct_names, entrant_of, make_quietly
from regretless.bot.arena.results import MatchResult
from regretless.games.support.errors import BadInput
from regretless.games.support.seeds import derive

MAX_TABLES = 1000

TableResult = MatchResult | EliminationResult


class Figure(NamedTuple):
    mean: float  # mbb a hand, or the share of elimination matches won
    ci95: float


class Placing(NamedTuple):
    policy: str
    name: str
    overall: Figure
    against: dict[str, Figure]  # by name, over the tables at which the two met
    fallbacks: int


@dataclass(frozen=True)
class TournamentResult:
    seed: int
    standings: list[Placing]  # in the order of entry
    tables: list[TableResult]

    @property
    def hands(self) -> int:
        return sum(table.hands for table in self.tables)

    @property
    def fallbacks(self) -> int:
        return sum(table.fallbacks for table in self.tables)

    @property
    def to_elimination(self) -> bool:
        return isinstance(self.tables[0], EliminationResult)

    def to_json(self) -> dict[str, Any]:
        keys = ("share" if self.to_elimination else "mbb_per_hand", "ci95")
        results = [
            {
                "policy": standing.policy,
                "name": standing.name,
                **dict(zip(keys, standing.overall, strict=True)),
                "fallbacks": standing.fallbacks,
                "against": {
                    name: dict(zip(keys, figure, strict=True))
                    for name, figure in standing.against.items()
                },
            }
            for standing in self.standings
        ]
        totals = {"seed": self.seed, "hands": self.hands, "fallbacks": self.fallbacks}
        return {**totals, "results": results, "tables": [it.to_json() for it in self.tables]}


def count_tables(policies: int, seats: int) -> int:
    if policies < seats:
        raise BadInput(f"a tournament of this game needs {seats} policies or more, not {policies}")
    if (tables := math.comb(policies, seats)) > MAX_TABLES:
        raise BadInput(f"{policies} policies make {tables:,} tables; the limit is {MAX_TABLES:,}")
    return tables


def run_tournament(
    policies: Sequence[str | Entrant],
    seats: int,
    seed: int,
    play: Callable[[list[Entrant], int], TableResult],
) -> TournamentResult:
    """`play` runs one table with a seed. Each has its own, so that their errors are independent."""
    count_tables(len(policies), seats)
    entrants = list(map(entrant_of, policies))
    for entrant in entrants:
        make_quietly(entrant)  # refuse a bad one before any table is played
    names, tables = distinct_names(entrants), []
    figures: list[dict[tuple[int, ...], Figure]] = [{} for _ in entrants]
    fallbacks = [0] * len(entrants)
    for table in combinations(range(len(entrants)), seats):
        table_seed = derive(seed, "table", *table) >> 11  # fits a JSON number
        result = play([Entrant(names[at], entrants[at].make) for at in table], table_seed)
        if isinstance(result, MatchResult) and result.interrupted:
            raise KeyboardInterrupt
        tables.append(result)
        for at, (figure, count) in zip(table, _figures(result), strict=True):
            figures[at][table] = figure
            fallbacks[at] += count
    standings = []
    for at, own in enumerate(figures):
        against = {
            name: _average([figure for table, figure in own.items() if other in table])
            for other, name in enumerate(names)
            if other != at
        }
        overall = _average(list(own.values()))
        standings.append(Placing(entrants[at].name, names[at], overall, against, fallbacks[at]))
    return TournamentResult(seed, standings, tables)


def _figures(result: TableResult) -> list[tuple[Figure, int]]:
    if isinstance(result, MatchResult):
        return [(Figure(it.mbb_per_hand, it.ci95), it.fallbacks) for it in result.scores]
    return [(Figure(it.share, it.ci95), it.fallbacks) for it in result.shares]


def _average(figures: Sequence[Figure]) -> Figure:
    means, radii = zip(*figures, strict=True)
    return Figure(sum(means) / len(figures), math.hypot(*radii) / len(figures))
