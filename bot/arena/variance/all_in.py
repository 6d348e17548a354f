"""Equity in place of the cards that are run out once the betting is over."""

from regretless.games.record import HandRecord
from regretless.games.strength.equity import expected_net

# Enough for every run-out from the flop on. Heads-up hold'em is exact before the flop too.
_MOST_RUN_OUTS = 2000


def last_betting_round(hand: HandRecord) -> int:
    before = hand.betting.previous
    return before.round if before else 0


def net_by_equity(hand: HandRecord) -> tuple[float, ...]:
    """Each position's result, averaged over the board cards that came after the last action."""
    seen = hand.board[: hand.game.board_size[last_betting_round(hand)]]
    if seen == hand.board:
        return hand.net
    return expected_net(hand.betting, hand.holes, seen, _MOST_RUN_OUTS)
