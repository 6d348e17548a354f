"""What a network sees of a View, in any two-player game: its cards, then the betting."""

import numpy as np

from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.evaluator import evaluate_many
from regretless.games.strength.tables import CATEGORIES, tables
from regretless.games.support.arrays import Floats, Ints

VERSION = 1  # stored with a network, which is of no use under another encoding
UNSEEN = -1  # in place of a board card that is still to come
_FLUSH_CARDS = 5
_MOST_TURNS = 8  # later turns of a round share the features of this one
_PER_TURN = 3  # called, raised, and the size of the raise


class CardEncoding:
    """For the hole cards and each round's board, counts by rank; and the kind of hand they make.

    Suits are added only where a flush is possible, and in an order that ignores their names.
    Cards come as [row, card]: the hole cards, then the whole board, padded with UNSEEN.
    """

    def __init__(self, game: Game) -> None:
        sizes = [game.hole_cards, *filter(None, game.board_cards)]
        self._game, self._groups = game, len(sizes)
        self._group_of_card = np.repeat(np.arange(len(sizes)), sizes)
        self.cards = sum(sizes)
        self.suits_matter = game.suits > 1 and self.cards >= _FLUSH_CARDS
        per_suit = self._groups * (game.ranks + 1) * self.suits_matter
        self.size = self._groups * game.ranks + game.suits * per_suit + len(CATEGORIES)

    def __call__(self, cards: Ints) -> Floats:
        game, count = self._game, len(cards)
        rows, columns = np.nonzero(cards != UNSEEN)
        ranks, suits = np.divmod(cards[rows, columns], 4)
        held = np.zeros((count, game.suits, self._groups, game.ranks), dtype=np.float32)
        held[rows, 3 - suits, self._group_of_card[columns], 12 - ranks] = 1
        parts = [held.sum(axis=1), _categories(cards)]
        if self.suits_matter:
            held = _suits_in_order(held)
            parts += [held, held.sum(axis=3)]
        return np.hstack([part.reshape(count, -1) for part in parts])


def _suits_in_order(held: Floats) -> Floats:
    """Sort [row, suit, group, rank] by suit: the hole cards decide, then each round's board."""
    rank_masks = held @ 2 ** np.arange(held.shape[3], dtype=np.float32)[::-1]
    order = np.lexsort(-np.moveaxis(rank_masks, 2, 0)[::-1])
    return held[np.arange(len(held))[:, None], order]


def _categories(cards: Ints) -> Floats:
    seen = np.count_nonzero(cards != UNSEEN, axis=1)
    made = np.zeros((len(cards), len(CATEGORIES)), dtype=np.float32)
    for size in np.unique(seen):
        rows = np.flatnonzero(seen == size)
        made[rows, tables().category[evaluate_many(cards[rows, :size])]] = 1
    return made


class BettingEncoding:
    """Who acts, the round, the pot, the price of a call, and every action so far."""

    def __init__(self, game: Game) -> None:
        self._rounds = game.rounds
        self._turns = min(max(game.max_raises) + 2, _MOST_TURNS)
        self.size = len(self(Betting(game)))

    def __call__(self, betting: Betting) -> Floats:
        history = np.zeros((self._rounds, self._turns, _PER_TURN), dtype=np.float32)
        turns = [0] * self._rounds
        for before, action in betting.steps():
            turn = history[before.round, min(turns[before.round], self._turns - 1)]
            turns[before.round] += 1
            if action.kind == "r":
                added = action.to - before.top
                turn[1:] = 1, added / (added + before.pot + before.to_call)
            else:
                turn[0] = 1
        now = [
            *(betting.actor == position for position in range(2)),
            *(betting.round == index for index in range(self._rounds)),
            np.log(betting.pot / betting.game.big_blind) / 2,
            2 * betting.to_call / betting.pot,
        ]
        return np.concatenate([now, history.ravel()], dtype=np.float32)
