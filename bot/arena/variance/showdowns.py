"""How two ranges fare against each other from one street, if the hand is checked down.

A pair of holdings has a lead: the chance that the first wins, less the chance that it loses.
Leads come from sampled run-outs, scaled so that each is right on average.
"""

from abc import ABC, abstractmethod
from math import comb

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.game import Game
from regretless.games.strength.equity import equities
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Floats, Ints


class Showdown(ABC):
    @abstractmethod
    def meet(self, position: int, ranges: Floats) -> tuple[Floats, Floats]:
        """Set ranges of `position`, [range, holding], against each holding of the other player.

        Returns the weight that can be dealt with that holding, and that weight's summed lead.
        """


def _sample(
    game: Game, board: Cards, dead: Cards, unseen: int, most: int, rng: np.random.Generator
) -> tuple[Ints, float]:
    """Strengths by run-out and holding, and how many of the run-outs miss `unseen` given cards."""
    boards = run_outs(game, board, dead, most, rng)
    deck, missing = len(game.holdings.deck) - len(board + dead), boards.shape[1] - len(board)
    clear = comb(deck - unseen, missing) / comb(deck, missing)
    return strengths_on(game.holdings, boards), clear * len(boards)


class HoleAgainstRange(Showdown):
    """One player's cards are taken as they fell, so that their range has a single holding."""

    def __init__(self, position: int, leads: Floats, possible: Floats) -> None:
        self._position, self._leads, self._possible = position, leads[None], possible[None]

    @classmethod
    def of(
        cls,
        game: Game,
        position: int,
        hole: Cards,
        board: Cards,
        most: int | None,
        rng: np.random.Generator,
    ) -> "HoleAgainstRange":
        """From `most` run-outs, or by equity if that is None or the table has it."""
        possible = game.holdings.unblocked(hole + board).astype(float)
        if most is None or (game.is_holdem and not board):
            return cls(position, (2 * equities(game, hole, board) - 1) * possible, possible)
        strengths, count = _sample(game, board, hole, game.hole_cards, most, rng)
        ours = strengths[:, [game.holdings.index(hole)]]
        points = ((strengths < ours) & (strengths > 0)).view(np.int8) - (strengths > ours)
        return cls(position, points.sum(axis=0, dtype=np.int16) * possible / count, possible)

    def meet(self, position: int, ranges: Floats) -> tuple[Floats, Floats]:
        if position == self._position:
            return ranges * self._possible, ranges * self._leads
        return ranges @ self._possible.T, -ranges @ self._leads.T


class RangeAgainstRange(Showdown):
    def __init__(self, game: Game, board: Cards, most: int, rng: np.random.Generator) -> None:
        self._strengths, self._count = _sample(game, board, (), 2 * game.hole_cards, most, rng)
        self._order = np.argsort(self._strengths, axis=1, kind="stable")
        self._holdings = game.holdings

    def meet(self, position: int, ranges: Floats) -> tuple[Floats, Floats]:
        from regretless.policies.solving.showdown import over_run_outs, two_cards

        cards = two_cards(self._holdings.cards)
        weights, leads = over_run_outs(cards, self._strengths, self._order, ranges)
        return weights, leads / self._count
