"""Checking a log's payout against the rules."""

from regretless.games.cards import Cards
from regretless.games.notation.json_hands import board_is_whole
from regretless.games.notation.states import format_chips
from regretless.games.record import HandRecord
from regretless.games.rules.pots import least_results, settle, side_pots
from regretless.games.strength.evaluator import evaluate
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

_ROUNDING = 1e-4  # logs give fractions of a chip to six places


def shown_holes(hand: HandRecord) -> tuple[Cards, ...]:
    """A mucked hand cannot win, however good it was."""
    if not hand.mucked:
        return hand.holes
    return tuple(() if at in hand.mucked else hole for at, hole in enumerate(hand.holes))


def ruled_net(hand: HandRecord) -> tuple[float, ...]:
    """Each position's result by the rules, before rake. Each board plays for an equal share."""
    holes = shown_holes(hand)
    if not hand.other_boards:
        return settle(hand.betting, holes, hand.board)
    runs = [settle(hand.betting, holes, board) for board in (hand.board, *hand.other_boards)]
    return tuple(sum(results) / len(runs) for results in zip(*runs, strict=True))


def cards_decide(hand: HandRecord) -> bool:
    """Whether the log shows enough cards for the rules to say who wins every pot."""
    betting, holes = hand.betting, shown_holes(hand)
    if not betting.showdown:
        return True
    if not board_is_whole(hand) or any(
        not (holes[at] or at in hand.mucked) for at in betting.unfolded
    ):
        return False
    contested = [pot.contenders for pot in side_pots(betting) if len(pot.contenders) > 1]
    return all(any(holes[at] for at in contenders) for contenders in contested)


def check_payout(hand: HandRecord) -> HandRecord:
    """Return the hand if the log pays what the rules do.

    Houses differ in whose winnings bear the rake and who gets an odd chip, so those may vary.
    """
    ruled = ruled_net(hand)
    if ruled == hand.net and not hand.rake:
        return hand
    least, decided = least_results(hand.betting), cards_decide(hand)
    winners = [at for at in hand.betting.unfolded if ruled[at] > least[at] or not decided]
    odd_chips = _odd_chips(hand, winners) if decided else hand.betting.pot
    for at, logged in enumerate(hand.net):
        below, above = (hand.rake + odd_chips, odd_chips) if at in winners else (0, 0)
        low, high = max(ruled[at] - below, least[at]), ruled[at] + above
        if not low - _ROUNDING <= logged <= high + _ROUNDING and at not in hand.cashed_out:
            raise BadInput(
                f"the log gives {quoted(hand.names[at])} {_amount(hand, logged)}, "
                f"but the rules give {_amount(hand, ruled[at])}"
            )
    if abs(excess := sum(hand.net) + hand.rake) > _ROUNDING and not hand.cashed_out:
        raise BadInput(f"the results and the rake add up to {_amount(hand, excess)}, not to 0")
    return hand


def _odd_chips(hand: HandRecord, winners: list[int]) -> int:
    """How far dividing the pots can move one player's share."""
    boards = (hand.board, *hand.other_boards)
    if len(winners) < 2:
        return 0
    tied = len({evaluate(hand.holes[at] + hand.board) for at in winners}) < len(winners)
    if not tied and len(boards) == 1:
        return 0
    return (len(winners) - 1) * len(side_pots(hand.betting)) * len(boards)


def _amount(hand: HandRecord, chips: float) -> str:
    return format_chips(chips / hand.origin.chips_per_unit)
