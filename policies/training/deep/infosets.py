"""Information sets as pairs of integers, so that thousands can be handled at once."""

from typing import NamedTuple

import numpy as np

from regretless.games.rules.game import Game
from regretless.games.support.arrays import Array, Ints
from regretless.policies.network.encoding import UNSEEN, CardEncoding

MOST_NUMBERED = 2**18


class Infosets(NamedTuple):
    nodes: Ints  # in the betting tree
    codes: Ints  # of the cards that the player to act has seen

    def at(self, rows: Array | slice) -> "Infosets":
        return Infosets(self.nodes[rows], self.codes[rows])


class CardCodes:
    """Rows of cards as integers, a digit for each card. Suits that cannot matter are dropped."""

    def __init__(self, game: Game) -> None:
        encoding = CardEncoding(game)
        self._step = 1 if encoding.suits_matter else 4
        self._base = 4 * game.ranks // self._step + 1  # the digit 0 is a card not yet seen
        self._places = self._base ** np.arange(encoding.cards, dtype=np.int64)
        self.count: int = self._base**encoding.cards

    def pack(self, cards: Ints) -> Ints:
        """The last axis is the cards seen so far."""
        return np.asarray(((51 - cards) // self._step + 1) @ self._places[: cards.shape[-1]])

    def unpack(self, codes: Ints) -> Ints:
        """Cards that have these codes, padded with UNSEEN."""
        digits = codes[:, None] // self._places % self._base
        # Where suits were dropped, each repeat of a rank takes the next suit.
        repeats = np.tril(digits[:, :, None] == digits[:, None, :], -1).sum(axis=2)
        return np.where(digits > 0, 51 - (digits - 1) * self._step - repeats, UNSEEN)


class Numbering(NamedTuple):
    """A number for every infoset of a game that is small enough."""

    nodes: int
    codes: int

    @property
    def size(self) -> int:
        return self.nodes * self.codes

    def numbers(self, infosets: Infosets) -> Ints:
        return np.asarray(infosets.nodes * self.codes + infosets.codes)

    def infosets(self, numbers: Ints) -> Infosets:
        return Infosets(*np.divmod(numbers, self.codes))

    def distinct(self, infosets: Infosets) -> tuple[Infosets, Ints]:
        """Each infoset once, and where among those each of the given infosets is."""
        numbers = self.numbers(infosets)
        present = np.zeros(self.size, dtype=bool)
        present[numbers] = True
        return self.infosets(np.flatnonzero(present)), np.cumsum(present)[numbers] - 1
