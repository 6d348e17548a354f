"""Chance, in the form that each walk wants it, for any card abstraction."""

from functools import lru_cache
from math import comb, prod

import numpy as np

from regretless.games.cards import Cards
from regretless.games.rules.game import Game
from regretless.games.strength.evaluator import strengths_on
from regretless.games.support.arrays import Ints
from regretless.policies.blueprint.cards import CardAbstraction, ExactCards, HoldemBuckets
from regretless.policies.blueprint.rows import Rows
from regretless.policies.solving.showdown import two_cards
from regretless.policies.training.regrets.range_walk import Boards
from regretless.policies.training.regrets.sampled_walk import Deals


def _boards(game: Game, cards: CardAbstraction, boards: list[Cards], each: float) -> Boards:
    """`each` is the chance of one of these boards, once both players have their cards."""
    holdings, size = game.holdings, game.hole_cards
    strengths = strengths_on(holdings, np.array(boards, dtype=np.intp))
    allowed = comb(len(holdings.deck) - game.board_size[-1], size)
    order = np.argsort(strengths, axis=1, kind="stable")[:, -allowed:]
    buckets = np.array([[cards.buckets(it[:shown]) for shown in game.board_size] for it in boards])
    return Boards(
        np.ascontiguousarray(np.take_along_axis(buckets, order[:, None], axis=2), dtype=np.int64),
        np.ascontiguousarray(np.take_along_axis(strengths, order, axis=1)),
        two_cards(holdings.cards[order]),
        each / (len(holdings) * comb(len(holdings.deck) - size, size)),
    )


@lru_cache(maxsize=4)
def every_board(cards: ExactCards) -> Boards:
    game = cards.game
    left = len(game.holdings.deck) - 2 * game.hole_cards
    streets = zip(game.board_size, game.board_cards, strict=True)
    ways = prod(comb(left - shown + new, new) for shown, new in streets)
    return _boards(game, cards, cards.boards[-1], 1 / ways)


def sampled_board(game: Game, cards: CardAbstraction, rng: np.random.Generator) -> Boards:
    deck, size = game.holdings.deck, game.board_size[-1]
    board = tuple(rng.permutation(deck)[:size].tolist())
    share_allowed = comb(len(deck) - 2 * game.hole_cards, size) / comb(len(deck), size)
    return _boards(game, cards, [board], 1 / share_allowed)


def sampled_deals(
    cards: CardAbstraction, rows: Rows, players: int, count: int, rng: np.random.Generator
) -> Deals:
    if isinstance(cards, HoldemBuckets):
        from regretless.policies.training.regrets.holdem_deals import holdem_deals

        return holdem_deals(cards, rows, players, count, rng)
    assert isinstance(cards, ExactCards)
    boards = every_board(cards)
    board = rng.integers(len(boards.buckets), size=(count, 1))
    holes = _holdings_apart(boards, board, players, rng)
    strengths = boards.strengths[board, holes][..., None, None].repeat(len(cards.counts), axis=2)
    buckets = np.ascontiguousarray(boards.buckets[board, :, holes], dtype=np.int32)
    return Deals(buckets, strengths, rng.integers(2**63, size=count))


def _holdings_apart(boards: Boards, board: Ints, players: int, rng: np.random.Generator) -> Ints:
    """[deal, position]: holdings that share no card."""
    holes, redo = np.zeros((len(board), players), dtype=np.intp), np.arange(len(board))
    while redo.size:
        holes[redo] = rng.integers(boards.strengths.shape[1], size=(len(redo), players))
        dealt = np.sort(boards.cards[board[redo], :, holes[redo]].reshape(len(redo), -1), axis=1)
        redo = redo[(dealt[:, 1:] == dealt[:, :-1]).any(axis=1)]
    return holes
