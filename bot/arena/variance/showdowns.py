"""How two ranges fare against each other from one street, if the hand is checked down.

A pair of holdings has a lead: the chance that the first wins, less the chance that it loses.
Leads come from sampled run-outs, scaled so that each is right on average.
"""

from abc import ABC, abstractmethod
from functools import cache, lru_cache
from math import comb

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import HOLDEM
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.strength import shipped
from regretless.games.strength.equity import equities
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Bools, Floats, Ints
from regretless.policies.expected_value import Numbers
from regretless.policies.solving.ranges import reach_met

_EVERY_FROM_THE_FLOP = comb(49, 2)


class Showdown(ABC):
    @abstractmethod
    def meet(self, position: int, ranges: Floats) -> tuple[Floats, Floats]:
        """Set ranges of `position`, [range, holding], against each holding of the other player.

        Returns the weight that can be dealt with that holding, and that weight's summed lead.
        """


def settled(betting: Betting, lead: Numbers, mass: Numbers = 1.0) -> Numbers:
    """Position 0's result with no more betting, summed over a `mass` in which it has a `lead`."""
    won = [
        chips * ((mass + lead) / 2 if len(contenders) == 2 else mass * (contenders == (0,)))
        for chips, contenders in side_pots(betting)
    ]
    return sum(won) - mass * paid_in(betting)[0]


def _sample(
    game: Game, board: Cards, dead: Cards, unseen: int, most: int, rng: np.random.Generator | None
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
    def __init__(
        self, game: Game, board: Cards, most: int, rng: np.random.Generator | None
    ) -> None:
        self._strengths, self._count = _sample(game, board, (), 2 * game.hole_cards, most, rng)
        self._order = np.argsort(self._strengths, axis=1, kind="stable")
        self._holdings = game.holdings

    def meet(self, position: int, ranges: Floats) -> tuple[Floats, Floats]:
        from regretless.policies.solving.showdown import over_run_outs, two_cards

        cards = two_cards(self._holdings.cards)
        weights, leads = over_run_outs(cards, self._strengths, self._order, ranges)
        return weights, leads / self._count


class _LeadTable(Showdown):
    """Every pair of hold'em holdings, for the streets that have too many run-outs to sweep."""

    def __init__(self, leads: Floats) -> None:
        self._leads = (leads * _possible_pairs()).astype(np.float32)

    def meet(self, position: int, ranges: Floats) -> tuple[Floats, Floats]:
        weights = np.array([reach_met(HOLDEM, row) for row in ranges])
        scale = (
            ranges.max(axis=1, keepdims=True) + 1e-300
        )  # so that no weight is too small for 32 bits
        return weights, (ranges / scale).astype(np.float32) @ self._leads * scale


@cache
def _possible_pairs() -> Bools:
    return np.asarray((HOLDEM.masks[:, None] & HOLDEM.masks) == 0)


@cache
def _before_the_flop() -> Showdown:
    return _LeadTable(2 * np.array([shipped.preflop_equities(hole) for hole in HOLDEM.all]) - 1)


@lru_cache(maxsize=4)
def _on_the_flop(game: Game, flop: Cards) -> Showdown:
    from regretless.games.strength.board_kernels import count_margins

    strengths, count = _sample(game, flop, (), 2 * game.hole_cards, _EVERY_FROM_THE_FLOP, None)
    margins = count_margins(np.ascontiguousarray(strengths.T, dtype=np.int16))
    return _LeadTable(margins * np.float32(1 / count))


@lru_cache(maxsize=32)
def _swept(game: Game, board: Cards) -> Showdown:
    return RangeAgainstRange(game, board, _EVERY_FROM_THE_FLOP, None)


def exact_showdown(game: Game, board: Cards) -> Showdown:
    """Range against range, over every run-out in hold'em and in games with smaller decks."""
    if not game.is_holdem or len(board) > game.board_size[1]:
        return _swept(game, board)
    return _on_the_flop(game, board) if board else _before_the_flop()
