"""The boards that each round may be played on, less those that only swap suits, and their hands."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import Holdings
from regretless.games.isomorphism import SUIT_ORDERS
from regretless.games.strength.evaluator import strengths_on
from regretless.games.support.arrays import Ints
from regretless.policies.search.solver.subgame import Subgame
from regretless.policies.solving.lanes import LANES
from regretless.policies.solving.showdown import Hands, two_cards

Swap = tuple[int, ...]  # by suit, the suit that it becomes
_BLOCKED = np.iinfo(np.uint16).max


def swapped(card: int, swap: Swap) -> int:
    return card & ~3 | swap[card & 3]


@cache
def swapped_holdings(holdings: Holdings, swap: Swap) -> Ints:
    return np.array([holdings.index(swapped(it, swap) for it in hole) for hole in holdings.all])


def symmetries(subgame: Subgame) -> list[Swap]:
    """The swaps of suits that change nothing in the subgame. The first swaps none."""
    holdings, board = subgame.root.game.holdings, subgame.board
    pinned = [card for _, dealt in subgame.locks for card in dealt[len(board) :]]
    arrays = [*subgame.live_ranges()]
    arrays += [it * holdings.unblocked(dealt)[:, None] for (_, dealt), it in subgame.locks.items()]

    def holds(swap: Swap) -> bool:
        return (
            all({swapped(it, swap) for it in cards} == {*cards} for cards in (board, holdings.deck))
            and all(swapped(card, swap) == card for card in pinned)
            and all(np.allclose(it[swapped_holdings(holdings, swap)], it) for it in arrays)
        )

    unchanged, *others = SUIT_ORDERS
    return [unchanged, *filter(holds, others)]


class Boards:
    """Those of one round. The boards that follow the same earlier one are adjacent."""

    def __init__(self, subgame: Subgame, before: "Boards | None" = None) -> None:
        game = subgame.root.game
        self._holdings = game.holdings
        self._listed = [np.flatnonzero(weights) for weights in subgame.live_ranges()]
        dealt = list(before._deal()) if before else [(0, subgame.board, symmetries(subgame), 1.0)]
        self.parents = np.array([it[0] for it in dealt])
        self.cards: list[Cards] = [it[1] for it in dealt]
        self.swaps: list[list[Swap]] = [it[2] for it in dealt]  # that leave the board as it is
        self.chances = np.array([it[3] for it in dealt])  # its own, and those that it stands for
        self.index = {cards: board for board, cards in enumerate(self.cards)}

        self.last_round = len(self.cards[0]) == game.board_size[-1]
        strengths = self._strengths()
        self._order = [np.argsort(strengths[:, it], axis=1, kind="stable") for it in self._listed]
        self._counts = [(strengths[:, it] < _BLOCKED).sum(axis=1) for it in self._listed]
        self.hands = [self._hands(player, strengths, before) for player in (0, 1)]
        self.widths = [int(np.diff(hands.start).max()) for hands in self.hands]
        self._order = [order.astype(np.uint16) for order in self._order]

    def _deal(self) -> Iterator[tuple[int, Cards, list[Swap], float]]:
        deck, hole = self._holdings.deck, self._holdings.cards.shape[1]
        for parent, (board, swaps) in enumerate(zip(self.cards, self.swaps, strict=True)):
            for card in deck:
                alike = {swapped(card, swap) for swap in swaps}
                if card not in board and card == min(alike):
                    kept = [swap for swap in swaps if swapped(card, swap) == card]
                    chance = len(alike) / (len(deck) - len(board) - 2 * hole)
                    yield parent, (*board, card), kept, chance

    def _strengths(self) -> Ints:
        """[board, holding]. Before the last round all are equal."""
        if self.last_round:
            strengths = strengths_on(self._holdings, np.array(self.cards, dtype=np.uint8))
        else:
            strengths = np.array([self._holdings.unblocked(cards) for cards in self.cards])
        return np.where(strengths, strengths.astype(np.uint16), _BLOCKED)

    def _places(self, player: int) -> Ints:
        """[board, holding] -> its place among the player's hands, or else their count."""
        order, counts = self._order[player], self._counts[player][:, None].astype(np.uint16)
        places = np.repeat(counts, len(self._holdings), axis=1)
        ranks = np.minimum(np.arange(order.shape[1], dtype=np.uint16), counts)
        np.put_along_axis(places, self._listed[player][order], ranks, axis=1)
        return places

    def _hands(self, player: int, strengths: Ints, before: "Boards | None") -> Hands:
        counts, order = self._counts[player], self._order[player]
        widths = -(-counts // LANES) * LANES
        padded = np.pad(self._listed[player].astype(np.uint16)[order], ((0, 0), (0, LANES)))
        holding = padded[np.arange(padded.shape[1]) < widths[:, None]]
        board = np.repeat(np.arange(len(counts), dtype=np.uint16), widths)
        parent = np.repeat(self.parents.astype(np.uint8), widths)
        return Hands(
            np.r_[0, widths.cumsum()],
            counts,
            np.take(two_cards(self._holdings.cards), holding, axis=1),
            strengths[board, holding],
            self._places(1 - player)[board, holding],
            before._places(player)[parent, holding] if before else holding,
        )

    def holdings(self, player: int, board: int) -> Ints:
        """The holding that each of the player's hands is."""
        hands = self._order[player][board, : self._counts[player][board]]
        return np.asarray(self._listed[player][hands])

    def after(self, parent: int) -> range:
        return range(*self.parents.searchsorted([parent, parent + 1]).tolist())

    def mirrors(self, player: int, board: int) -> Ints:
        """[swap, hand]: the hand that it becomes. For a round before the last."""
        own = self.holdings(player, board)
        images = [swapped_holdings(self._holdings, swap)[own] for swap in self.swaps[board]]
        return np.asarray(own.searchsorted(images))

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for arrays in (*self.hands, self._order) for array in arrays)
