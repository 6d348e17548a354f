"""The cards of one hand."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from regretless.games.cards import CARD_NAMES, Cards
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput


class Deal(NamedTuple):
    holes: tuple[Cards, ...]  # by position
    board: Cards  # the whole run-out

    @classmethod
    def from_cards(cls, game: Game, cards: Sequence[int]) -> "Deal":
        """Deal from the top: each position's hole cards in turn, then the board."""
        each, in_holes = game.hole_cards, game.hole_cards * game.players
        holes = tuple([tuple(cards[at : at + each]) for at in range(0, in_holes, each)])
        return cls(holes, tuple(cards[in_holes : cards_needed(game)]))


def cards_needed(game: Game) -> int:
    return game.players * game.hole_cards + game.board_size[-1]


def shuffled_deal(game: Game, rng: random.Random) -> Deal:
    """A random deal. Live tables pass `random.SystemRandom()`."""
    deck, draw = list(game.holdings.deck), rng.random
    cards = [deck.pop(int(draw() * len(deck))) for _ in range(cards_needed(game))]
    return Deal.from_cards(game, cards)


def check_cards(game: Game, cards: Sequence[int]) -> None:
    """Refuse cards that could not all come from one of the game's decks."""
    if len(set(cards)) < len(cards):
        twice = next(card for card in cards if cards.count(card) > 1)
        raise BadInput(f"{CARD_NAMES[twice]} appears twice")
    if game.suits * game.ranks < len(CARD_NAMES):
        for card in cards:
            if card not in game.holdings.deck:
                raise BadInput(f"{CARD_NAMES[card]} is not in this game's deck")
