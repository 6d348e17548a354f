"""Whole deals, hole cards and run-out, that fit several ranges at once."""

from collections.abc import Mapping, Sequence
from math import comb, prod
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.game import Game
from regretless.games.strength.evaluator import evaluate_many
from regretless.games.strength.run_outs import run_outs
from regretless.games.strength.tables import CARD_MASKS
from regretless.games.support.arrays import Bools, Floats, Ints

_TRIES = 4  # for each deal wanted. At a full table most tries give two players the same card.


class Deals(NamedTuple):
    holdings: Ints  # [position, deal]
    strengths: Ints  # [position, deal], on the deal's own run-out
    weights: Floats  # [deal], summing to 1

    def shares(self, contending: Bools) -> Floats:
        """[position, deal]: the share of a pot among those who are `contending` for it."""
        strengths = self.strengths * contending
        winners = strengths == strengths.max(axis=0)
        return np.asarray(winners / winners.sum(axis=0))


def possible_deals(
    game: Game,
    holes: Sequence[Cards],
    board: Cards,
    ranges: Mapping[int, Floats],
    most: int,
    rng: np.random.Generator,
) -> Deals:
    """Every deal, or if there are more than `most`, a sample that has the real `holes` in it.

    A position without a range keeps its real cards.
    """
    real = np.array([game.holdings.index(hole) for hole in holes])
    dead = tuple([card for at, hole in enumerate(holes) if at not in ranges for card in hole])
    free = game.holdings.unblocked(board + dead)
    ranges = {at: weights * free for at, weights in ranges.items()}
    endings = comb(len(game.holdings.deck) - len(board + dead), game.board_size[-1] - len(board))
    if not ranges or endings * prod([int(np.count_nonzero(it)) for it in ranges.values()]) <= most:
        holdings, boards, weights = _every(
            game, real, run_outs(game, board, dead, most, rng), ranges
        )
    else:
        holdings = np.column_stack([real, drawn_holdings(game, real, ranges, most, rng)])
        boards, weights = _run_out_for_each(game, holdings, board, rng), np.ones(holdings.shape[1])
    cards = np.empty((*holdings.shape, game.hole_cards + boards.shape[1]), dtype=np.uint8)
    cards[..., : game.hole_cards], cards[..., game.hole_cards :] = (
        game.holdings.cards[holdings],
        boards,
    )
    strengths = evaluate_many(cards.reshape(holdings.size, -1)).reshape(holdings.shape)
    return Deals(holdings, strengths, weights / weights.sum())


def _every(
    game: Game, real: Ints, boards: Ints, ranges: Mapping[int, Floats]
) -> tuple[Ints, Ints, Floats]:
    holdings, weights = np.tile(real[:, None], len(boards)), np.ones(len(boards))
    taken = CARD_MASKS[boards].sum(axis=1)
    for at, chances in ranges.items():
        deals, held = np.nonzero(((taken[:, None] & game.holdings.masks) == 0) & (chances > 0))
        holdings, boards, weights = (
            holdings[:, deals],
            boards[deals],
            weights[deals] * chances[held],
        )
        holdings[at], taken = held, taken[deals] | game.holdings.masks[held]
    return holdings, boards, weights


def drawn_holdings(
    game: Game, real: Ints, ranges: Mapping[int, Floats], most: int, rng: np.random.Generator
) -> Ints:
    """[position, deal]. A try with a clash is dropped whole: to redraw one seat would be a bias."""
    holdings = np.tile(real[:, None], most * min(len(ranges), _TRIES))
    taken = np.zeros(holdings.shape[1], dtype=np.int64)
    for at, weights in ranges.items():
        counts = rng.multinomial(len(taken), (possible := weights[weights > 0]) / possible.sum())
        holdings[at] = rng.permutation(np.flatnonzero(weights > 0).repeat(counts))
        masks = game.holdings.masks[holdings[at]]
        fits = (taken & masks) == 0
        holdings, taken = holdings[:, fits], (taken | masks)[fits]
    return holdings[:, :most]


def _run_out_for_each(game: Game, holdings: Ints, board: Cards, rng: np.random.Generator) -> Ints:
    deck, count = np.array(game.holdings.deck), holdings.shape[1]
    boards = np.empty((count, game.board_size[-1]), dtype=np.uint8)
    boards[:, : len(board)] = board
    taken = game.holdings.masks[holdings].sum(axis=0) + CARD_MASKS[list(board)].sum()
    for place in range(len(board), boards.shape[1]):
        waiting = np.arange(count)
        while waiting.size:
            boards[waiting, place] = cards = deck[rng.integers(len(deck), size=waiting.size)]
            waiting = waiting[(taken[waiting] & CARD_MASKS[cards]) != 0]
        taken += CARD_MASKS[boards[:, place]]
    return boards
