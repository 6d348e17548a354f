"""What a worker does: play one piece of a match, and score its hands."""

import random
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace

import numpy as np

from regretless.bot.arena.entrants import copy_numbers
from regretless.bot.arena.plan import Match, Piece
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
class Played:
    """The outcome of a piece. Amounts are in chips, and policies are in the match's order."""

    net: Floats  # [deal, rotation, policy]
    by_equity: Floats  # [deal, policy], summed over rotations
    terms: Floats  # [deal, policy, term], summed over rotations; no terms without AIVAT
    seconds: Floats
    fallback_counts: list[FallbackCount] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    hands: list[HandRecord] = field(default_factory=list)
    wrong_strategy: str | None = None  # why the terms cannot be trusted


def play_piece(
    match: Match, keep_hands: bool, on_deal: Callable[[int], None] | None, piece: Piece
) -> Played:
    if match.hands >= _WORTH_COMPILING and match.game.is_holdem:
        accelerate()
    with ExitStack() as stack:
        tables = {}
        for rotation in piece.rotations:
            seed = derive(match.seed, "table", piece.first, rotation)
            tables[rotation] = stack.enter_context(
                seated(match.entrants, match.game, seed, match.think)
            )
        dealer = _Dealer(match, piece, keep_hands)
        for index in range(piece.first, piece.first + piece.deals):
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


class _Dealer:
    def __init__(self, match: Match, piece: Piece, keep_hands: bool) -> None:
        self.match, self.piece, self.keep_hands = match, piece, keep_hands
        self.copies = copy_numbers(match.entrants)
        self.sampler = np.random.default_rng(
            derive(match.seed, "aivat", piece.first, piece.rotations.start)
        )
        players = match.game.players
        self.played = Played(
            net=np.zeros((piece.deals, len(piece.rotations), players)),
            by_equity=np.zeros((piece.deals, players)),
            terms=np.zeros((piece.deals, players, TERMS if match.uses_aivat else 0)),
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
        return self.piece.first if self.match.whole_matches else 0

    def _seating(self, index: int) -> list[int]:
        """Neighbours matter at a fuller table, so they change with each deal or whole match."""
        order = list(range(self.match.game.players))
        if len(order) > 2:
            occasion = self.piece.first if self.match.whole_matches else index
            random.Random(derive(self.match.seed, "seating", occasion)).shuffle(order)
        return order

    def _play(
        self, index: int, rotation: int, deal: Deal, policies: list[int], seats: list[ArenaSeat]
    ) -> None:
        """Play one hand. `policies` and `seats` are by position."""
        match, piece = self.match, self.piece
        row = index - piece.first
        in_log = piece.first * match.rotations + rotation * piece.deals + row
        for position, seat in enumerate(seats):
            # The dice go with the cards, so that like play cancels between rotations and runs.
            copy = self.copies[policies[position]]
            seat.restart_stream(derive(match.seed, "dice", index, position, copy))
        number = row if match.whole_matches else in_log
        hand = play_hand(match.game, seats, deal, number, self.keep_hands or match.uses_aivat)
        self._score(hand, row, rotation - piece.rotations.start, policies, seats)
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
            try:
                played.terms[row, policies] += luck_in(hand, by_equity, seats, self.sampler)
            except WrongStrategy as error:
                played.wrong_strategy = str(error)
