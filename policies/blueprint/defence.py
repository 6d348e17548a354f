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
from regretless.policies.solving.ranges import (
    any_cards,
    best_of,
    likelihood_of,
    narrow,
    track_range,
)
from regretless.policies.solving.translation import last_raise, stack_in_play

_SURPRISE = 0.1  # the share of an opponent's range that is any two cards
_QUARTER = 0.25  # the worst quarter of a range bluffs, and the best might bet anything
_PREMIUM = 0.06  # of all holdings: eights or better, and the big aces
_UNBEATEN = 0.998  # the win rate of a holding that blocks whatever is better


def trained_defence(policy: Policy, view: View, context: Context, trained: Floats) -> Floats:
    """By holding, the chance of a call: as often as by `trained`, with the best of the range.

    The few hands behind a rare all-in are noise, and say little of what a real player holds. So
    any hand that came this far may make it too, which counts for more the rarer it is.
    """
    before = last_raise(view.betting)
    bet = next(action for at, action in view.betting.steps() if at == before)
    spot = view.public_at(before)
    earlier = track_range(policy, spot, before.actor, context)
    likelihood = likelihood_of(policy, spot, bet, context)
    bettors = _with_surprise(narrow(earlier, likelihood), view)
    theirs = float(earlier @ likelihood) * bettors + _SURPRISE * earlier
    ours = track_range(policy, view, view.betting.actor, context)
    rank = equities_against(view.game, view.board, theirs / theirs.sum())
    return best_of(rank, ours, float(ours @ trained) + 1e-9)


def minimum_defence(policy: Policy, view: View, context: Context) -> Floats:
    """The best of the range that `policy` has here calls, just so often that a bluff breaks even.

    Whatever has the odds against value bets alone calls too, and nothing does that would lack the
    odds even if the bettor's whole range had bet.
    """
    betting, before, stack = view.betting, last_raise(view.betting), stack_in_play(view.betting)
    spot, strengths = view.public_at(before), hand_strengths(view.game, view.board)
    theirs = _their_range(policy, spot, before.actor, context)
    defenders = [at for at in before.unfolded if at != before.actor]
    ranges = [track_range(policy, spot, at, context) for at in defenders]

    def against(weights: Floats) -> Floats:
        return equities_against(view.game, view.board, weights)

    top = min(betting.top, stack)
    callers = [at for at in defenders if betting.put[at] >= top]
    risk, pot = top - before.put[before.actor], before.pot
    share = pot / (pot + max(risk, 1))
    # A bet that is all-in only in the tree is priced as if the rest went in too.
    in_for_all = (betting.actor, before.actor, *callers)
    final_pot = betting.pot + sum([stack - betting.put[at] for at in in_for_all])
    price = (stack - betting.put[betting.actor]) / final_pot

    # A value bet beats half of the calls. Before the flop hands run closer, so more are bet.
    value_bets = best_of(strengths, _best_hand(strengths, ranges), share / 2)
    if not view.board:
        value_bets = np.maximum(value_bets, best_of(strengths, theirs, min(4 * share, _PREMIUM)))
    against_value = against(theirs * value_bets)
    against_good = against(theirs * best_of(strengths, theirs, max(share, _QUARTER)))
    rank = (against_value + against_good) / 2 + 1e-6 * strengths

    if callers:  # they have seen to the bluffs, and each adds its odds of beating us
        others = [against(_their_range(policy, view, at, context)) for at in callers]
        odds = (1 / np.maximum([rank, *others], 1e-9) - 1).sum(axis=0)
        calls = (price * (1 + odds) <= 1).astype(float)
    else:
        ours, bluffs = _best_hand(rank, ranges), theirs * best_of(-strengths, theirs, _QUARTER)
        if top == stack:  # a bluff that is called still sees the showdown
            equity = float(bluffs @ against(ours * best_of(rank, ours, share))) / _QUARTER
            share = pot / (pot + max(risk - final_pot * equity, 1))
        calls = best_of(rank, ours, share)
        calls[against(theirs) < betting.to_call / (betting.pot + betting.to_call)] = 0
        calls[against_value >= price] = 1
    rates = quick_win_rates(view.game, view.board)
    calls[rates >= min(rates.max(), _UNBEATEN)] = 1
    return np.asarray(calls)


def _best_hand(rank: Floats, ranges: list[Floats]) -> Floats:
    """The range of the best hand among several players, who so defend together by one standard."""
    order, weights = np.argsort(-rank), np.empty(len(rank))
    all_worse = np.prod(1 - np.cumsum(np.array(ranges)[:, order], axis=1), axis=0)
    weights[order] = -np.diff(all_worse, prepend=1)
    return np.maximum(weights, 0)


def _their_range(policy: Policy, view: View, position: int, context: Context) -> Floats:
    return _with_surprise(track_range(policy, view, position, context), view)


def _with_surprise(tracked: Floats, view: View) -> Floats:
    return (1 - _SURPRISE) * tracked + _SURPRISE * any_cards(view)
