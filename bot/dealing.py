"""Playing hands in process."""

import random
from collections.abc import Iterator, Sequence

from regretless.bot.seat import Seat
from regretless.games.hand import Hand, by_position
from regretless.games.record import HandRecord
from regretless.games.rules.deals import Deal, shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import blaming
from regretless.games.support.seeds import derive


def play_hand(
    game: Game, seats: Sequence[Seat], deal: Deal, number: int, keep_notes: bool = False
) -> HandRecord:
    """Play one hand between `seats`, given by position, and tell each of them how it ended."""
    hand = Hand.start(game, deal, number, [seat.name for seat in seats])
    while (actor := hand.betting.actor) >= 0:
        choice = seats[actor].choose(hand.view())
        hand = hand.after(choice.action, choice.note(len(hand.notes)) if keep_notes else None)
    record = hand.record()
    for position, seat in enumerate(seats):
        seat.observe(record, position)
    return record


def play_hands(game: Game, seats: Sequence[Seat], hands: int, seed: int) -> Iterator[HandRecord]:
    """A plain match: fresh deals, a moving button, and stacks reset each hand."""
    shuffler = random.Random(derive(seed, "deals"))
    for seat in seats:
        with blaming(seat.name, "prepare"):
            seat.policy.prepare(game)
    for number in range(hands):
        yield play_hand(game, by_position(seats, number), shuffled_deal(game, shuffler), number)
