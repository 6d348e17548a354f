"""Checking a log's payout against the rules, and who won which pot."""

from regretless.games.cards import Cards
from regretless.games.hand import settle
from regretless.games.notation.json_hands import board_is_whole
from regretless.games.notation.states import format_chips
from regretless.games.record import HandRecord
from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import Pot, contested_pot, least_results, side_pots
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
    if ruled == hand.net and hand.rake == hand.bonus:
        return hand
    least, decided = least_results(hand.betting), cards_decide(hand)
    winners = [at for at in hand.betting.unfolded if ruled[at] > least[at] or not decided]
    odd_chips = _odd_chips(hand, winners) if decided else hand.betting.pot
    for at, logged in enumerate(hand.net):
        below, above = (hand.rake + odd_chips, hand.bonus + odd_chips) if at in winners else (0, 0)
        low, high = max(ruled[at] - below, least[at]), ruled[at] + above
        if not low - _ROUNDING <= logged <= high + _ROUNDING and at not in hand.cashed_out:
            raise BadInput(
                f"the log gives {quoted(hand.names[at])} {_amount(hand, logged)}, "
                f"but the rules give {_amount(hand, ruled[at])}"
            )
    if abs(excess := sum(hand.net) + hand.rake - hand.bonus) > _ROUNDING and not hand.cashed_out:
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


def winnings(hand: HandRecord) -> list[float]:
    """What each position is paid, from the pot or for a cash-out. An uncalled bet is neither."""
    return [net - least for net, least in zip(hand.net, least_results(hand.betting), strict=True)]


def contested_pots(betting: Betting, bonus: float = 0) -> list[Pot]:
    """The main pot, with any bonus, and then each side pot. An uncalled bet is in none."""
    pots = side_pots(betting)
    pots[-1] = pots[-1]._replace(chips=pots[-1].chips - betting.pot + contested_pot(betting))
    pots[0] = pots[0]._replace(chips=pots[0].chips + round(bonus))
    return pots if pots[-1].chips or len(pots) == 1 else pots[:-1]


def awards(hand: HandRecord) -> list[tuple[int, dict[int, float]]]:
    """Each contested pot's chips, and what its winners get. A cash-out is no share of a pot."""
    owed = {at: it for at, it in enumerate(winnings(hand)) if it > 0 and at not in hand.cashed_out}
    pots = contested_pots(hand.betting, hand.bonus)
    winners = [[at for at in _best(hand, pot.contenders) if at in owed] for pot in pots]
    winners[0] += [at for at in owed if not any(at in each for each in winners)]
    shares: list[dict[int, float]] = [{} for _ in pots]
    for index in reversed(range(len(pots))):
        for at in winners[index]:
            fair = pots[index].chips // len(winners[index])
            wins_more = any(at in each for each in winners[:index])
            shares[index][at] = min(fair, owed[at]) if wins_more else owed[at]
            owed[at] -= shares[index][at]
    return [(pot.chips, each) for pot, each in zip(pots, shares, strict=True)]


def _best(hand: HandRecord, contenders: tuple[int, ...]) -> list[int]:
    """Those who have the best hand on some board, or all of them if the cards do not say."""
    if len(contenders) == 1 or not cards_decide(hand):
        return list(contenders)
    holes, best = shown_holes(hand), set[int]()
    for board in (hand.board, *hand.other_boards):
        strengths = {at: evaluate(holes[at] + board) for at in contenders if holes[at]}
        best |= {at for at, it in strengths.items() if it == max(strengths.values())}
    return sorted(best)


def _amount(hand: HandRecord, chips: float) -> str:
    return format_chips(chips / hand.origin.chips_per_unit)
