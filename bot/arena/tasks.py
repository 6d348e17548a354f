"""What a worker does: play its task in a match, and score its hands."""

import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import numpy as np

from regretless.bot.arena.entrants import copy_numbers
from regretless.bot.arena.plan import Match, Task
from regretless.bot.arena.seats import ArenaSeat, Failure, seated
from regretless.bot.arena.variance.aivat import luck_in
from regretless.bot.arena.variance.terms import TERMS, WrongStrategy
from regretless.bot.dealing import play_hand
from regretless.bot.fallbacks import FallbackCount
from regretless.games.hand import by_position
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.strength.equity import adjusted_net
from regretless.games.support.arrays import Floats
from regretless.games.support.jit import accelerate
from regretless.games.support.seeds import derive

_WORTH_COMPILING = 2000  # hands


@dataclass
class TaskResult:
    """The outcome of a task. Amounts are in chips, and policies are in the match's order."""

    net: Floats  # [deal, rotation, policy]
    by_equity: Floats  # [deal, policy], summed over rotations
    terms: Floats  # [deal, policy, term], summed over rotations; no terms without AIVAT
    seconds: Floats
    fallback_counts: list[FallbackCount] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    hands: list[HandRecord] = field(default_factory=list)
    wrong_strategy: str | None = None  # why the terms cannot be trusted


def play_task(
    match: Match, keep_hands: bool, on_deal: Callable[[int], None] | None, task: Task
) -> TaskResult:
    if match.hands >= _WORTH_COMPILING and match.game.is_holdem:
        accelerate()
    with ExitStack() as stack:
        tables = {}
        for rotation in task.rotations:
            seed = derive(match.seed, "table", task.first, rotation)
            tables[rotation] = stack.enter_context(
                seated(match.entrants, match.game, seed, match.think)
            )
        dealer = _TaskRunner(match, task, keep_hands)
        for index in range(task.first, task.first + task.deals):
            dealer.play_deal(index, tables)
            if on_deal:
                on_deal(len(tables))
    played = dealer.played
    for seats in tables.values():
        played.fallback_counts += [seat.fallback_count for seat in seats]
        played.seconds += [seat.seconds for seat in seats]
        played.failures += [failure for seat in seats for failure in seat.failures]
    played.failures.sort(key=lambda failure: failure.hand)
    played.hands.sort(key=lambda hand: hand.number)
    return played


class _TaskRunner:
    def __init__(self, match: Match, task: Task, keep_hands: bool) -> None:
        self.match, self.task, self.keep_hands = match, task, keep_hands
        entrants = match.entrants
        self.copies = [1, *copy_numbers(entrants[1:])] if match.paired else copy_numbers(entrants)
        players = match.game.players
        self.played = TaskResult(
            net=np.zeros((task.deals, len(task.rotations), players)),
            by_equity=np.zeros((task.deals, players)),
            terms=np.zeros((task.deals, players, TERMS if match.uses_aivat else 0)),
            seconds=np.zeros(players),
        )

    def play_deal(self, index: int, tables: dict[int, list[ArenaSeat]]) -> None:
        match = self.match
        deal = shuffled_deal(match.game, random.Random(derive(match.seed, "deal", index)))
        order = self._seating(index)
        for rotation, seats in tables.items():
            if match.deals:
                deal = match.deals(match.game, match.seed, index, rotation)
            policies = by_position(order, index - self._first_of_match + rotation)
            self._play(index, rotation, deal, policies, [seats[policy] for policy in policies])

    @property
    def _first_of_match(self) -> int:
        return self.task.first if self.match.whole_matches else 0

    def _seating(self, index: int) -> list[int]:
        """Neighbours matter at a fuller table, so they change with each deal or whole match."""
        order = list(range(self.match.game.players))
        if len(order) > 2:
            occasion = self.task.first if self.match.whole_matches else index
            random.Random(derive(self.match.seed, "seating", occasion)).shuffle(order)
        return order

    def _play(
        self, index: int, rotation: int, deal: Deal, policies: list[int], seats: list[ArenaSeat]
    ) -> None:
        """Play one hand. `policies` and `seats` are by position."""
        match, task = self.match, self.task
        row = index - task.first
        in_log = task.first * match.rotations + rotation * task.deals + row
        for position, seat in enumerate(seats):
            # The dice go with the cards, so that like play cancels between rotations and runs.
            copy = self.copies[policies[position]]
            seat.restart_stream(derive(match.seed, "dice", index, position, copy))
        number = row if match.whole_matches else in_log
        hand = play_hand(match.game, seats, deal, number, self.keep_hands or match.uses_aivat)
        self._score(hand, row, rotation - task.rotations.start, policies, seats)
        for position, seat in enumerate(seats):
            seat.finish_hand(hand, position, in_log)
        if self.keep_hands:
            # One seed deals the same cards at every depth, and those are different hands.
            run = f"{match.seed}-{min(match.game.stacks)}"
            origin = Origin(id=f"{run}-{index}-{rotation}", table="arena")
            self.played.hands.append(replace(hand, number=in_log, origin=origin))

    def _score(
        self,
        hand: HandRecord,
        row: int,
        column: int,
        policies: list[int],
        seats: Sequence[ArenaSeat],
    ) -> None:
        played = self.played
        by_equity = adjusted_net(hand, count_folded=True) if self.match.equity else hand.net
        for position, policy in enumerate(policies):
            played.net[row, column, policy] = hand.net[position]
            played.by_equity[row, policy] += by_equity[position]
        if self.match.uses_aivat and not played.wrong_strategy:
            # By the deal, so that the noise of sampling cancels too where the play is alike.
            sampler = np.random.default_rng(derive(self.match.seed, "aivat", self.task.first + row))
            try:
                played.terms[row, policies] += luck_in(hand, by_equity, seats, sampler)
            except WrongStrategy as error:
                played.wrong_strategy = str(error)
