"""The answer to an all-in in hold'em, by exact cards.

It turns on the top few percent of a range, which buckets blur: they call with far too much on one
board and with nothing on the next. Self-play seldom meets such a bet, so training does not mend it.
"""

import numpy as np

from regretless.games.policy import Context, Policy
from regretless.games.strength.board import equities_against, quick_win_rates
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.blueprint.widths import hand_strengths
from regretless.policies.solving.ranges import any_cards, best_of, track_range
from regretless.policies.solving.translation import last_raise, stack_in_play

_SURPRISE = 0.1  # the share of an opponent's range that is any two cards
_QUARTER = 0.25  # the worst quarter of a range bluffs, and the best might bet anything
_PREMIUM = 0.06  # of all holdings: eights or better, and the big aces
_UNBEATEN = 0.998  # the win rate of a holding that blocks whatever is better


def trained_defence(policy: Policy, view: View, context: Context, trained: Floats) -> Floats:
    """By holding, the chance of a call: as often as by `trained`, with the best of the range."""
    ours = track_range(policy, view, view.betting.actor, context)
    theirs = _their_range(policy, view, last_raise(view.betting).actor, context)
    return best_of(
        equities_against(view.game, view.board, theirs), ours, float(ours @ trained) + 1e-9
    )


def minimum_defence(policy: Policy, view: View, context: Context) -> Floats:
    """The best of the range that `policy` has here calls, just so often that a bluff breaks even.

    Whatever has the odds against value bets alone calls too, and nothing does that would lack the
    odds even if the bettor's whole range had bet.
    """
    betting, before, stack = view.betting, last_raise(view.betting), stack_in_play(view.betting)
    ours = track_range(policy, view, betting.actor, context)
    theirs = _their_range(policy, view.public_at(before), before.actor, context)
    strengths = hand_strengths(view.game, view.board)

    def against(weights: Floats) -> Floats:
        return equities_against(view.game, view.board, weights)

    top, beyond = min(betting.top, stack), sum([max(put - stack, 0) for put in betting.put])
    called = betting.pot - beyond + betting.to_call
    risk, pot = top - before.put[before.actor], before.pot
    price, share = betting.to_call / called, pot / (pot + max(risk, 1))
    # A value bet beats half of the calls. Before the flop hands run closer, so more are bet.
    value_bets = share / 2 if view.board else max(share / 2, min(4 * share, _PREMIUM))
    against_value = against(theirs * best_of(strengths, theirs, value_bets))
    against_good = against(theirs * best_of(strengths, theirs, max(share, _QUARTER)))
    equity = (against_value + against_good) / 2
    rank = equity + 1e-6 * strengths

    if callers := [at for at in betting.unfolded if betting.put[at] >= top and at != before.actor]:
        # They have seen to the bluffs. Each adds its odds of beating us to the bettor's.
        ranges = [_their_range(policy, view, at, context) for at in callers]
        equities = np.array([equity, *map(against, ranges)])
        odds = (1 / np.maximum(equities, 1e-9) - 1).sum(axis=0)
        calls = (price * (1 + odds) <= 1).astype(float)
    else:
        bluffs = theirs * best_of(-strengths, theirs, _QUARTER)
        saved = called * float(bluffs @ against(ours * best_of(rank, ours, share))) / _QUARTER
        folds = 1 - pot / (pot + max(risk - saved, 1))
        calls = best_of(rank, ours, 1 - folds ** (1 / (len(before.unfolded) - 1)))
        calls[against(theirs) < price] = 0
        calls[against_value >= price] = 1
    rates = quick_win_rates(view.game, view.board)
    calls[rates >= min(rates.max(), _UNBEATEN)] = 1
    return np.asarray(calls)


def _their_range(policy: Policy, view: View, position: int, context: Context) -> Floats:
    tracked = track_range(policy, view, position, context)
    return (1 - _SURPRISE) * tracked + _SURPRISE * any_cards(view)
