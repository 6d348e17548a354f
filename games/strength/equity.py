"""Equity: the share of the pot that a hand wins on average at a showdown."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from regretless.games.cards import DECK_SIZE, Cards
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.rules.game import Game
from regretless.games.rules.pots import contested_pot, least_results, paid_in, side_pots
from regretless.games.strength import shipped
from regretless.games.strength.evaluator import evaluate_many, strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput

EXACT_FROM_THE_FLOP = 1081
_ALL_IN_RUN_OUTS = 2_000  # exact from the flop; heads-up before it, a table is exact too


@lru_cache(maxsize=64)
def equities(game: Game, hole: Cards, board: Cards) -> Floats:
    """The equity of `hole` against each holding, 0 where that is impossible. The array is shared.

    Exact in hold'em, and wherever there are no more run-outs than from its flop.
    """
    holdings = game.holdings
    if game.is_holdem and not board:
        shares = shipped.preflop_equities(hole)
    else:
        strengths = strengths_on(holdings, run_outs(game, board, hole, EXACT_FROM_THE_FLOP))
        ours = strengths[:, [holdings.index(hole)]]
        met = (strengths > 0).sum(axis=0, dtype=np.int32)
        lost = (strengths > ours).sum(axis=0, dtype=np.int32)
        not_won = (strengths >= ours).sum(axis=0, dtype=np.int32)
        shares = (1 - (lost + not_won) / (2 * np.maximum(met, 1))) * holdings.unblocked(
            hole + board
        )
    shares.flags.writeable = False
    return shares


def equity(game: Game, hole: Cards, board: Cards = (), weights: Floats | None = None) -> float:
    """The equity of `hole` against a range, by default a random hand."""
    hole, board = tuple(hole), tuple(board)
    if len(hole) != game.hole_cards or len(board) not in game.board_size:
        raise BadInput(f"{game.describe()} never has {len(hole)} hole and {len(board)} board cards")
    if not all(card in range(DECK_SIZE) for card in hole + board):
        raise BadInput("cards are integers from 0 to 51, as parse_cards gives")
    check_cards(game, hole + board)
    possible = game.holdings.unblocked(hole + board) * (1.0 if weights is None else weights)
    if not possible.any():
        raise BadInput("the range holds no hand that is still possible")
    return float(equities(game, hole, board) @ possible / possible.sum())


def expected_net(
    betting: Betting, holes: Sequence[Cards], board: Cards, most: int | None = None
) -> tuple[float, ...]:
    """Each position's mean result if the board is run out with no more betting.

    Every unfolded holding must be known, and known folded ones count as dead cards.
    """
    game, dead = betting.game, tuple(card for hole in holes for card in hole)
    net = -np.array(paid_in(betting), dtype=float)
    if game.is_holdem and not board and len(dead) == 4 and len(betting.unfolded) == 2:
        first, second = betting.unfolded
        share = shipped.preflop_equities(holes[first])[game.holdings.index(holes[second])]
        for chips, contenders in side_pots(betting):
            shares = [share, 1 - share] if len(contenders) == 2 else [1.0]
            net[list(contenders)] += chips * np.array(shares)
        return tuple(net.tolist())
    boards = run_outs(game, board, dead, most)
    hands = np.pad(boards, ((0, 0), (game.hole_cards, 0)))
    strengths = np.zeros((game.players, len(boards)), dtype=np.uint16)
    for position in betting.unfolded:
        hands[:, : game.hole_cards] = holes[position]
        strengths[position] = evaluate_many(hands)
    for chips, contenders in side_pots(betting):
        rivals = strengths[list(contenders)]
        winners = rivals == rivals.max(axis=0)
        net[list(contenders)] += chips * (winners / winners.sum(axis=0)).mean(axis=1)
    return tuple(net.tolist())


def adjusted_net(hand: HandRecord, count_folded: bool = False) -> tuple[float, ...]:
    """Each position's mean result over the run-outs, where the betting ended with cards to come.

    It is the real result in other hands, and where a live player's cards are not known. Folded
    cards stay in the deck unless `count_folded`, so that it does not matter who exported the hand.
    """
    betting = hand.betting
    seen = hand.board[: hand.game.board_size[betting.previous.round if betting.previous else 0]]
    live = betting.unfolded
    if not betting.showdown or seen == hand.board or not all(hand.holes[at] for at in live):
        return hand.net
    if hand.origin.hides_board or any(it[: len(seen)] != seen for it in hand.other_boards):
        return hand.net
    holes = [hole if count_folded or at in live else () for at, hole in enumerate(hand.holes)]
    expected = expected_net(betting, holes, seen, _ALL_IN_RUN_OUTS)
    if hand.rake == hand.bonus:
        return expected
    kept = 1 - (hand.rake - hand.bonus) / max(contested_pot(betting), hand.rake, 1)
    least = least_results(betting)
    return tuple(low + (mean - low) * kept for low, mean in zip(least, expected, strict=True))
