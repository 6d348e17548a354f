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
from regretless.games.support.jit import accelerate, accelerated
from regretless.games.view import View
from regretless.policies.agent.advice import advise
from regretless.policies.agent.openings import GROUP_OF_HOLDING
from regretless.policies.agent.outs import chance_to_improve, count_outs
from regretless.policies.agent.policy import ThresholdsPolicy
from regretless.policies.agent.showdown import against_levels
from regretless.policies.expected_value import chances, expected_value, stakes
from regretless.policies.opponents.levels import levels_on
from regretless.policies.opponents.ranges import ModelledPlayer
from regretless.policies.opponents.thresholds import Thresholds
from regretless.policies.solving.ranges import track_range
from tests.support import view_from

CONTEXT = Context.seeded(0)


def test_on_the_river_the_values_are_the_formulas():
    view = view_from("1:0:r300c/cc/cc/r840:|Kd9c/Ks7h2c/4d/Jh")
    policy, all_in = ThresholdsPolicy(), raise_to(20_000)
    rival = policy.reader.rival(HUNL, view.names, 0)
    rival.doubt.by_class[:] = 0
    them = ModelledPlayer(rival.profile.model)
    weights = track_range(them, view, 0, CONTEXT) * HUNL.holdings.unblocked(view.hole)
    against = equities(HUNL, view.hole, view.board)
    folds = them.strategy(view.public_at(view.betting.after(all_in)), CONTEXT).chance_of(FOLD)

    decision = policy.decide(view, CONTEXT)
    for action, odds in (
        (CALL, chances(weights, against)),
        (all_in, chances(weights, against, folds)),
    ):
        wanted = expected_value(odds, stakes(view.betting, action))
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


def test_a_short_all_in_contests_the_main_pot_alone():
    game = holdem([100, 5000, 5000], 50, 100)
    betting = Betting.of(game, [raise_to(1000), CALL, CALL, *[CALL] * 4, raise_to(5000)])
    view = View(betting, 2, parse_cards("2d3d"), parse_cards("AhKhQhJhTh"))
    # Everyone plays the board: half of the side pot of 9,800, and about a third of the 300.
    assert ThresholdsPolicy().decide(view, CONTEXT).evs[CALL] == pytest.approx(1000, abs=30)


def test_the_opening_guide_widens_with_position():
    assert Counter(GROUP_OF_HOLDING.tolist())[1] == 28
    policy, shares = ThresholdsPolicy(), []
    for folds in range(4):
        view = View(Betting.of(SIX_MAX, [FOLD] * folds), folds + 2, parse_cards("AhAd"), ())
        shares.append(1 - policy.strategy(view, CONTEXT).chance_of(FOLD).mean())
        assert policy.decide(view, CONTEXT).reasons["source"] == "guide"
    assert np.all(np.diff(shares) > 0)
    assert shares[0] < 0.2 < 0.35 < shares[-1]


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


@pytest.mark.parametrize(
    "state", ["1:0::|AsQd", "0:0:r300c/cr900:9h8h|/Ah2hKd", "1:0:cc/cc/cc/r200:|KdQc/Ks7h2c/4d/Jh"]
)
def test_the_kernels_and_numpy_agree(state):
    view, before, answers = view_from(state), accelerated(), []
    for compiled in (False, True):
        accelerate(compiled)
        rival = ThresholdsPolicy().reader.rival(HUNL, view.names, 1 - view.position)
        rival.profile.model = Thresholds(rival.profile.model.weights)  # without its cache
        answers.append(advise(view, {1 - view.position: rival}, np.arange(0, 1326, 50)).values)
    accelerate(before)
    assert answers[0] == pytest.approx(answers[1], abs=0.1)


def test_equities_stay_shares_even_for_holdings_that_the_board_blocks():
    board = parse_cards("KsTh7d4c2s")
    levels = levels_on(HUNL, board, 3)
    weights = HUNL.holdings.unblocked(board).astype(float)
    _, equities = against_levels(HUNL, board, np.arange(len(weights)), weights, levels)
    assert equities.min() >= 0
    assert equities.max() <= 1 + 1e-9
