"""Playing hands in process."""

import random
from collections.abc import Iterator, Sequence

from regretless.bot.seat import Seat
from regretless.games.cards import format_cards, parse_cards
from regretless.games.hand import Hand, by_position
from regretless.games.notation.gamefile import load_game
from regretless.games.record import HandRecord
from regretless.games.rules.deals import Deal, check_cards, shuffled_deal
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, blaming
from regretless.games.support.seeds import derive


def deal(
    game: str | Game = "hunl",
    seed: int | None = None,
    holes: Sequence[str] = (),
    board: str = "",
    names: Sequence[str] = (),
) -> Hand:
    """A new hand to step through. `holes`, by position, and `board` fix some of its cards."""
    game, shared = load_game(game), parse_cards(board)
    given = [parse_cards(it) for it in holes] + [()] * (game.players - len(holes))
    wanted = [game.hole_cards] * game.players + [game.board_size[-1]]
    if len(holes) > game.players or len(names) not in (0, game.players):
        raise BadInput(f"holes and names go by position, and this game has {game.players}")
    fixed = [card for cards in (*given, shared) for card in cards]
    check_cards(game, fixed)
    deck, cards = [it for it in game.holdings.deck if it not in fixed], list[int]()
    random.Random(seed).shuffle(deck)
    for part, size in zip((*given, shared), wanted, strict=True):
        if len(part) > size:
            raise BadInput(f"{format_cards(part)} is more than {size} cards")
        cards += [*part, *(deck.pop() for _ in range(size - len(part)))]
    return Hand.start(game, Deal.from_cards(game, cards), names=names)


def play_hand(
    game: Game,
    seats: Sequence[Seat],
    deal: Deal,
    number: int,
    keep_notes: bool = False,
    knockout: bool = False,
) -> HandRecord:
    """Play one hand between `seats`, given by position, and tell each of them how it ended."""
    hand = Hand.start(game, deal, number, [seat.name for seat in seats])
    while (actor := hand.betting.actor) >= 0:
        choice = seats[actor].choose(hand.view(knockout=knockout))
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
