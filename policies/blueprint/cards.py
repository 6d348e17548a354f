"""Card abstractions: which holdings a blueprint treats alike."""

from abc import ABC, abstractmethod
from functools import cache, cached_property, lru_cache
from itertools import combinations, pairwise
from typing import TYPE_CHECKING

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import CLASS_OF_HOLDING, HOLDEM, PREFLOP_CLASSES
from regretless.games.isomorphism import canonical_masks, locate
from regretless.games.rules.game import Game
from regretless.games.strength.evaluator import evaluate, strengths_on
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import dense_levels
from regretless.games.support.arrays import Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.jit import accelerated
from regretless.policies.artefact import SHIPPED, Artefact
from regretless.policies.blueprint.river import (
    EQUITY_STEPS,
    RiverModel,
    features_of_all,
    features_of_one,
    nearest_centres,
)

if TYPE_CHECKING:
    from regretless.policies.blueprint.river_kernels import SortedRiver

SHIPPED_CARDS = SHIPPED / "holdem-cards.npz"


class CardAbstraction(ABC):
    counts: tuple[int, ...]  # buckets by round

    @abstractmethod
    def buckets(self, board: Cards) -> Ints:
        """The bucket of every holding. Those that clash with the board get any valid one."""

    @abstractmethod
    def bucket(self, hole: Cards, board: Cards) -> int: ...


class ExactCards(CardAbstraction):
    """No abstraction at all, for small games."""

    def __init__(self, game: Game) -> None:
        if not game.is_small:
            raise BadInput(f"{game.describe()} is too big to treat exactly")
        self.game = game
        self.boards: list[list[Cards]] = []  # by round, each street's cards ascending
        for new in game.board_cards:
            self.boards.append(
                [
                    board + street
                    for board in (self.boards[-1] if self.boards else [()])
                    for street in combinations(sorted({*game.holdings.deck} - {*board}), new)
                ]
            )
        self.counts = tuple(len(boards) * len(game.holdings) for boards in self.boards)
        self._rows = {board: row for boards in self.boards for row, board in enumerate(boards)}

    def _first(self, board: Cards) -> int:
        streets = [sorted(board[start:end]) for start, end in pairwise(self.game.board_size)]
        ordered = tuple(card for street in streets for card in street)
        return self._rows[ordered] * len(self.game.holdings)

    def buckets(self, board: Cards) -> Ints:
        return self._first(board) + np.arange(len(self.game.holdings))

    def bucket(self, hole: Cards, board: Cards) -> int:
        return self._first(board) + self.game.holdings.index(hole)


class HoldemBuckets(CardAbstraction):
    """169 classes before the flop, tables for the flop and turn, and a model for the river.

    After the flop, buckets are numbered from weakest to strongest.
    """

    def __init__(self, artefact: Artefact) -> None:
        self.artefact, arrays = artefact, artefact.arrays
        self.flop, self.turn = arrays["flop"], arrays["turn"]  # [canonical board, holding]
        self.river = RiverModel(arrays["classes"], arrays["stretch"], arrays["centres"])
        tops = (int(self.flop.max()) + 1, int(self.turn.max()) + 1, self.river.centres.shape[1])
        self.counts = (PREFLOP_CLASSES, *tops)
        self._check()

    def _check(self) -> None:
        """Kernels index these arrays unchecked, and artefacts are shared."""
        classes, stretch, centres = self.river
        for array, dtype, shape in (
            (self.flop, np.uint8, (len(canonical_masks(3)), len(HOLDEM))),
            (self.turn, np.uint8, (len(canonical_masks(4)), len(HOLDEM))),
            (classes, np.uint8, (len(HOLDEM),)),
            (stretch, np.int32, (EQUITY_STEPS + 1,)),
            (centres, np.int32, (int(classes.max()) + 1, self.counts[-1])),
        ):
            if array.dtype != dtype or array.shape != shape:
                raise ValueError("its card abstraction has the wrong shape")

    @cached_property
    def sorted_river(self) -> "SortedRiver":
        from regretless.policies.blueprint.river_kernels import sorted_river

        return sorted_river(self.river)

    def buckets(self, board: Cards) -> Ints:
        return _buckets_on(self, board)

    def bucket(self, hole: Cards, board: Cards) -> int:
        holding = HOLDEM.index(hole)
        if not board:
            return CLASS_OF_HOLDING.item(holding)
        if len(board) < 5:
            row, columns = locate(board)
            return int((self.flop if len(board) == 3 else self.turn)[row, columns[holding]])
        if accelerated():
            from regretless.policies.blueprint import river_kernels as compiled

            theirs = compiled.rate_opponents(tables(), self.sorted_river, np.array(board))
            return compiled.river_bucket(self.sorted_river, theirs, evaluate(hole + board), *hole)
        strengths = strengths_on(HOLDEM, np.array([board]))[0]
        return int(nearest_centres(self.river, features_of_one(self.river, strengths, holding)))


@lru_cache(maxsize=32)
def _buckets_on(cards: HoldemBuckets, board: Cards) -> Ints:
    if not board:
        return CLASS_OF_HOLDING
    if len(board) < 5:
        row, columns = locate(board)
        return np.asarray((cards.flop if len(board) == 3 else cards.turn)[row].take(columns))
    strengths = strengths_on(HOLDEM, np.array([board]))[0]
    if accelerated():
        from regretless.policies.blueprint.river_kernels import river_buckets

        return river_buckets(cards.river, dense_levels(strengths[None])[0], HOLDEM.cards)
    return nearest_centres(cards.river, features_of_all(cards.river, strengths))


@cache
def shipped_buckets() -> HoldemBuckets:
    """The abstraction that all shipped hold'em blueprints share."""
    return HoldemBuckets(Artefact.load(SHIPPED_CARDS, "cards"))
