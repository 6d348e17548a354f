"""Results with the luck of the run-out taken out of all-in hands."""

from regretless.games.record import HandRecord
from regretless.games.rules.pots import contested_pot, least_results
from regretless.games.strength.equity import expected_net

_RUN_OUTS = 2_000  # exact from the flop; heads-up before it, a table is exact too


def adjusted_net(hand: HandRecord) -> tuple[float, ...]:
    """Each position's mean result over the run-outs, where the betting ended with cards to come.

    It is the real result in other hands, and where a live player's cards are not known.
    """
    betting, game = hand.betting, hand.game
    if not betting.showdown:
        return hand.net
    street = betting.previous.round if betting.previous else 0
    if game.board_size[street] == len(hand.board):
        return hand.net
    # Folded cards are left out, so the figure is the same whoever exported the hand.
    holes = [hole if at in betting.unfolded else () for at, hole in enumerate(hand.holes)]
    if not all(holes[at] for at in betting.unfolded):
        return hand.net
    expected = expected_net(betting, holes, hand.board[: game.board_size[street]], _RUN_OUTS)
    if not hand.rake:
        return expected
    kept = 1 - hand.rake / max(contested_pot(betting), hand.rake)
    least = least_results(betting)
    return tuple(low + (mean - low) * kept for low, mean in zip(least, expected, strict=True))
