"""The reference dealer's shuffle, so that a seed gives the same cards here as there."""

from collections.abc import Iterator

import numpy as np

from regretless.games.cards import deck_of
from regretless.games.rules.deals import Deal, cards_needed
from regretless.games.rules.game import Game


def reference_deals(game: Game, seed: int) -> Iterator[Deal]:
    # RandomState is MT19937 with the classic seeding, and numpy promises never to change it.
    twister = np.random.RandomState(seed % 2**32)
    fresh_deck = deck_of(game.suits, game.ranks)
    while True:
        deck, cards = list(fresh_deck), []
        for draw in twister.randint(2**32, size=cards_needed(game), dtype=np.uint32).tolist():
            index = draw % len(deck)
            cards.append(deck[index])
            deck[index] = deck[-1]
            deck.pop()
        yield Deal.from_cards(game, cards)
