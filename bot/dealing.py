"""Playing hands in process."""

import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

from regretless.bot.seat import Seat
from regretless.games.record import DecisionNote, HandRecord, view_of
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import blaming
from regretless.games.support.seeds import derive

Item = TypeVar("Item")


def by_position(by_seat: Sequence[Item], hand: int) -> list[Item]:
    """Move the button as the ACPC dealer does: seat s has position (s - hand) mod n."""
    shift = hand % len(by_seat)
    return [*by_seat[shift:], *by_seat[:shift]]


def play_hand(
    game: Game, seats: Sequence[Seat], deal: Deal, number: int, keep_notes: bool = False
) -> HandRecord:
    """Play one hand between `seats`, given by position, and tell each of them how it ended."""
    betting, names = Betting(game), tuple([seat.name for seat in seats])
    notes: list[DecisionNote] = []
    while (actor := betting.actor) >= 0:
        choice = seats[actor].choose(view_of(betting, deal, actor, number, names))
        if keep_notes:
            notes.append(choice.note(len(notes)))
        betting = betting.after(choice.action)
    hand = HandRecord.settled(number, names, betting, deal, notes)
    for position, seat in enumerate(seats):
        seat.observe(hand, position)
    return hand


def play_hands(game: Game, seats: Sequence[Seat], hands: int, seed: int) -> Iterator[HandRecord]:
    """A plain match: fresh deals, a moving button, and stacks reset each hand."""
    shuffler = random.Random(derive(seed, "deals"))
    for seat in seats:
        with blaming(seat.name, "prepare"):
            seat.policy.prepare(game)
    for number in range(hands):
        yield play_hand(game, by_position(seats, number), shuffled_deal(game, shuffler), number)
