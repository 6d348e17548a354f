"""The values of actions, against the formulas and against sums done by hand."""

from collections import Counter

import numpy as np
import pytest

from regretless.games.cards import parse_cards
from regretless.games.policy import Context
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL, SIX_MAX, holdem
from regretless.games.strength.equity import equities
from regretless.games.strength.rules_of_thumb import GROUP_OF_HOLDING, chance_to_improve, count_outs
from regretless.games.view import View
from regretless.policies.agent import ThresholdsPolicy
from regretless.policies.expected_value import Stakes, chances, expected_value
from regretless.policies.opponents.spots import Setting
from regretless.policies.solving.ranges import track_range
from regretless.policies.values import Opponent
from tests.support import view_from

CONTEXT = Context.seeded(0)


def test_on_the_river_the_values_are_the_formulas(monkeypatch):
    view = view_from("1:0:r300c/cc/cc/r840:|Kd9c/Ks7h2c/4d/Jh")
    policy, all_in = ThresholdsPolicy(), raise_to(20_000)
    them = policy.reader.profile(HUNL, view.names, 0, 1).model
    monkeypatch.setattr(them, "confidence", lambda round_, bets: np.ones(len(bets)))
    weights = track_range(them, view, 0, CONTEXT) * HUNL.holdings.unblocked(view.hole)
    against = equities(HUNL, view.hole, view.board)
    folds = them.strategy(view.public_at(view.betting.after(all_in)), CONTEXT).chance_of(FOLD)

    decision = policy.decide(view, CONTEXT)
    for action, odds in (
        (CALL, chances(weights, against)),
        (all_in, chances(weights, against, folds)),
    ):
        wanted = expected_value(odds, Stakes(pot=1140, cost=540, added=max(action.to - 840, 0)))
        assert decision.evs[action] == pytest.approx(wanted, abs=0.5)
    assert decision.evs[FOLD] == 0
    assert decision.reasons["range_equity"] == pytest.approx(
        chances(weights, against).win, abs=1e-3
    )


def test_a_call_wins_only_the_pots_that_it_reaches():
    game = holdem([5000, 300, 1000, 5000], 50, 100)
    betting = Betting.of(game, [CALL] * 4 + [CALL] * 8)
    betting = Betting.of(game, [*betting.actions(), raise_to(5000), CALL])
    view = View(betting, 2, parse_cards("AhKh"), parse_cards("QhJhTh2c3d"))
    # The royal flush takes 1,000 from the shover, 300 from the caller, and the 200 of ours and the
    # last player's that are in already; that player may add 900 more.
    assert 1500 <= ThresholdsPolicy().decide(view, CONTEXT).evs[CALL] <= 1500 + 900 * 0.3


def test_chips_that_another_has_folded_count_only_up_to_our_stack():
    game = holdem([300, 5000, 5000], 50, 100)
    betting = Betting.of(game, [*[CALL] * 10, raise_to(2000), raise_to(5000)])
    view = View(betting, 0, parse_cards("AhKh"), parse_cards("QhJhTh2c3d"))
    # The royal flush takes 300 from each, whether the first bettor stays or not, and our 100.
    assert ThresholdsPolicy().decide(view, CONTEXT).evs[CALL] == pytest.approx(700, abs=5)


def test_a_short_all_in_contests_the_main_pot_alone():
    game = holdem([100, 5000, 5000], 50, 100)
    betting = Betting.of(game, [raise_to(1000), CALL, CALL, *[CALL] * 4, raise_to(5000)])
    view = View(betting, 2, parse_cards("2d3d"), parse_cards("AhKhQhJhTh"))
    # Everyone plays the board: half of the side pot of 9,800, and about a third of the 300.
    assert ThresholdsPolicy().decide(view, CONTEXT).evs[CALL] == pytest.approx(1000, abs=30)


def test_a_tie_costs_nothing_however_free_the_opponent_is():
    view = view_from("1:0:cc/cc/cc/c:|2c3d/AhKhQh/Jh/Th")
    assert 100 <= ThresholdsPolicy().decide(view, CONTEXT).evs[raise_to(20_000)] <= 200


def test_a_knockout_charges_a_call_for_the_risk_of_going_out():
    view, policy = view_from("0:0:r20000:JsTs|"), ThresholdsPolicy()
    cash, knockout = (policy.decide(view._replace(knockout=it), CONTEXT) for it in (False, True))
    assert cash.evs[CALL] - knockout.evs[CALL] == pytest.approx(20_000 / 4, abs=1)


def test_among_several_a_knockout_charges_only_our_own_stacks_risk():
    def charge(ours):
        betting = Betting.of(holdem([5000, ours, 5000], 50, 100), [raise_to(5000), CALL])
        view, policy = View(betting, 1, parse_cards("JsJh"), ()), ThresholdsPolicy()
        values = [policy.decide(view._replace(knockout=it), CONTEXT).evs for it in (False, True)]
        return values[0][CALL] - values[1][CALL]

    assert [charge(5000), charge(50_000)] == pytest.approx([1250, 125], rel=0.01)


def test_an_opponent_is_expected_to_answer_as_they_will_once_the_others_have_folded():
    ours = Betting(SIX_MAX)
    for folds in range(5):
        later = Betting.of(SIX_MAX, [raise_to(250), *[FOLD] * folds])
        assert Setting.of(ours, later.actor) == Setting.of(later, later.actor)
    assert Setting.of(ours, 1).rivals == 1


def test_sklanskys_groups():
    assert Counter(GROUP_OF_HOLDING.tolist())[1] == 28
    assert GROUP_OF_HOLDING[HUNL.holdings.index(parse_cards("Kh9c"))] == 8


@pytest.mark.parametrize(
    ("hole", "board", "outs"),
    [
        ("9h8h", "Ah2hKd", 15),
        ("9c8d", "7hTs2c", 14),
        ("5c5d", "AhKs9d2c", 2),
        ("AhKh", "QhJhTh", 0),
    ],
)
def test_outs(hole, board, outs):
    assert count_outs(parse_cards(hole), parse_cards(board)) == outs


def test_the_rule_of_thumb_for_outs():
    assert [chance_to_improve(outs, 2) for outs in (0, 4, 8, 15)] == [0, 0.16, 0.32, 0.53]
    assert chance_to_improve(9, 1) == 0.18


def test_equities_stay_shares_even_for_holdings_that_the_board_blocks():
    view = view_from("1:0:cc/cc/cc/c:|AsAd/KsTh7d/4c/2s")
    weights = HUNL.holdings.unblocked(view.board).astype(float)
    shares = Opponent.of(None, weights, view, np.arange(len(weights))).equities
    assert shares.min() >= 0
    assert shares.max() <= 1 + 1e-6
