"""Matches to the last chip."""

import math
import random
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from regretless.bot.arena.blinds import BlindStructure
from regretless.bot.arena.entrants import (
    EXEC_PREFIX,
    Entrant,
    check_table_size,
    copy_numbers,
    distinct_names,
    entrant_of,
)
from regretless.bot.arena.intervals import share_ci95
from regretless.bot.arena.seats import ArenaSeat, Failure, FailureLog, seated
from regretless.bot.arena.workers import Workers
from regretless.bot.dealing import play_hand
from regretless.bot.fallbacks import FallbackCount, by_policy
from regretless.games.hand import by_position
from regretless.games.positions import big_blind_position
from regretless.games.record import HandRecord, HandSink, Origin
from regretless.games.rules.deals import shuffled_deal
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.jit import accelerate
from regretless.games.support.seeds import derive

MAX_MATCHES = 1_000_000
_WORTH_COMPILING = 50  # matches


@dataclass(frozen=True)
class Elimination:
    """Matches come in sets, one for each rotation of the seats, that share their deals."""

    policies: Sequence[str | Entrant]
    matches: int  # rounded up to whole sets
    seed: int
    think: float | None = 0.0  # None leaves it to each policy
    structure: BlindStructure = field(default_factory=BlindStructure)

    def __post_init__(self) -> None:
        check_table_size(len(self.policies))
        if not 1 <= self.matches <= MAX_MATCHES:
            raise BadInput(f"play 1 to {MAX_MATCHES:,} matches, not {self.matches:,}")
        if any(entrant.name.startswith(EXEC_PREFIX) for entrant in self.entrants):
            raise BadInput("an exec: bot cannot play to elimination: ACPC has no changing stacks")

    @cached_property
    def entrants(self) -> tuple[Entrant, ...]:
        return tuple(map(entrant_of, self.policies))

    @property
    def sets(self) -> int:
        return math.ceil(self.matches / len(self.policies))


class Share(NamedTuple):
    policy: str
    name: str
    share: float  # of the matches, won
    ci95: float
    fallbacks: int


@dataclass(frozen=True)
class EliminationResult:
    seed: int
    matches: int
    hands: int
    shares: list[Share]
    fallback_counts: list[FallbackCount]

    @property
    def fallbacks(self) -> int:
        return sum(share.fallbacks for share in self.shares)

    def to_json(self) -> dict[str, Any]:
        totals = {"matches": self.matches, "hands": self.hands, "fallbacks": self.fallbacks}
        return {"seed": self.seed, **totals, "results": [it._asdict() for it in self.shares]}


@dataclass
class _PlayedSet:
    wins: Floats
    fallback_counts: list[FallbackCount] = field(default_factory=list)
    hands: int = 0
    failures: list[Failure] = field(default_factory=list)
    records: list[HandRecord] = field(default_factory=list)


def run_elimination(
    plan: Elimination,
    workers: Workers | None = None,
    sink: HandSink | None = None,
    progress: Callable[[int, str], None] | None = None,
) -> EliminationResult:
    """`progress` hears how many matches are over."""
    players, failures = len(plan.policies), FailureLog()
    wins, counts, hands = np.zeros((plan.sets, players)), list[FallbackCount](), 0
    work = partial(_play_set, plan, sink is not None)
    with closing((workers or Workers()).map(work, range(plan.sets))) as sets:
        for index, played in enumerate(sets):
            wins[index], hands = played.wins, hands + played.hands
            counts = by_policy(counts + played.fallback_counts)
            failures.add(played.failures)
            if sink:
                for record in played.records:
                    sink(record)
            if progress:
                progress((index + 1) * players, "")
    shares = [
        Share(entrant.name, name, float(won.mean()), share_ci95(won), count.fallbacks)
        for entrant, name, won, count in zip(
            plan.entrants,
            distinct_names(plan.entrants),
            wins.T / players,
            counts,
            strict=True,
        )
    ]
    return EliminationResult(plan.seed, plan.sets * players, hands, shares, counts)


def _play_set(plan: Elimination, keep_hands: bool, index: int) -> _PlayedSet:
    if plan.matches >= _WORTH_COMPILING:
        accelerate()
    players, seed = len(plan.policies), derive(plan.seed, "set", index)
    played = _PlayedSet(np.zeros(players))
    order = random.Random(seed).sample(range(players), players)
    first_game = plan.structure.game(0, [plan.structure.stack] * players)
    for rotation in range(players):
        with seated(plan.entrants, first_game, derive(seed, rotation), plan.think) as seats:
            hands, stacks = _play_out(plan, seats, by_position(order, rotation), seed, keep_hands)
        leaders = np.array(stacks) == max(stacks)
        played.wins += leaders / leaders.sum()
        played.fallback_counts += [seat.fallback_count for seat in seats]
        played.failures += [failure for seat in seats for failure in seat.failures]
        played.hands += len(hands)
        if keep_hands:
            table = f"{plan.seed}-{index}-{rotation}"
            played.records += [
                replace(hand, origin=Origin(id=f"{table}-{hand.number}", table=table))
                for hand in hands
            ]
    return played


def _play_out(
    plan: Elimination, seats: list[ArenaSeat], order: list[int], seed: int, keep_notes: bool
) -> tuple[list[HandRecord], list[int]]:
    """One match's hands and final stacks. `order` lists the policies by position."""
    structure, copies = plan.structure, copy_numbers(plan.entrants)
    stacks, hands = [structure.stack] * len(seats), list[HandRecord]()
    while len(order) > 1 and (number := len(hands)) < structure.most_hands:
        game = structure.game(number, [stacks[policy] for policy in order])
        deal = shuffled_deal(game, random.Random(derive(seed, "deal", number)))
        for position, policy in enumerate(order):
            seats[policy].restart_stream(derive(seed, "dice", number, position, copies[policy]))
        players = [seats[policy] for policy in order]
        hand = play_hand(game, players, deal, number, keep_notes, knockout=True)
        for position, policy in enumerate(order):
            seats[policy].finish_hand(hand, position, number)
            stacks[policy] += round(hand.net[position])
        hands.append(hand)
        order = _next_order(order, stacks)
    return hands, stacks


def _next_order(order: list[int], stacks: list[int]) -> list[int]:
    """The big blind passes to the next player with chips, so that nobody posts it twice running."""
    big_blind = big_blind_position(len(order))
    left = [policy for policy in by_position(order, big_blind + 1) if stacks[policy]]
    return left if len(left) <= 2 else by_position(left, -1)
