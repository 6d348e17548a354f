"""Rules that other poker software has got wrong, and where ACPC and casino rules part."""

import pickle
import random
from dataclasses import replace

import pytest

from regretless.games.cards import parse_cards
from regretless.games.hand import Hand, settle
from regretless.games.notation.betting import format_betting, parse_betting
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.deals import shuffled_deal
from regretless.games.rules.presets import HUNL, LIMIT, holdem
from regretless.games.support.errors import BadInput, IllegalAction
from regretless.policies.solving.menu import MENUS


def net(game, actions, holes, board="2c7d9hJs3d"):
    return settle(parse_betting(game, actions), [*map(parse_cards, holes)], parse_cards(board))


@pytest.mark.parametrize(("rules", "may_raise"), [("casino", False), ("acpc", True)])
def test_a_short_all_in_reopens_the_betting_only_under_acpc_rules(rules, may_raise):
    betting = parse_betting(holdem([19, 200, 16, 200], 1, 2, rules=rules), "r16cr19c")
    assert (betting.actor, betting.to_call) == (3, 3)
    assert betting.allows(FOLD) and bool(betting.max_raise) == may_raise


@pytest.mark.parametrize(
    ("stacks", "actions", "acpc", "casino"),
    [
        ([1200, 9000, 9000], "r1000r1200", 1900, 2100),
        ([9000, 9000, 150], "r150", 200, 250),
        ([130, 9000, 9000], "ccc/r130", 200, 230),
        ([9000, 500, 1000], "r1000", 1900, 0),
    ],
)
def test_the_least_raise_after_an_all_in(stacks, actions, acpc, casino):
    for rules, least in (("acpc", acpc), ("casino", casino)):
        assert parse_betting(holdem(stacks, 50, 100, rules=rules), actions).min_raise == least


def test_a_short_all_in_is_legal_after_earlier_streets():
    betting = parse_betting(HUNL, "r200r1103c/r2043c/r2821r9000r15179r20000")
    assert betting.behind(1) == 0 and betting.to_call == 4821


def test_a_menu_drops_sizes_that_the_stack_does_not_allow():
    betting = parse_betting(HUNL.with_depth(12), "r300r900")
    assert MENUS["standard"](betting) == [FOLD, CALL, raise_to(1200)]


def test_a_short_call_is_a_call():
    betting = parse_betting(holdem([130, 9000], 50, 100), "cc/cr200")
    assert betting.to_call == 30 and betting.nearest_raise(130) == CALL
    with pytest.raises(IllegalAction, match="no raise is allowed"):
        betting.after(raise_to(130))


def test_heads_up_the_button_posts_the_small_blind_and_acts_first_then_last():
    assert parse_betting(HUNL, "").put == (100, 50)
    turns = parse_betting(HUNL, "cc/cc/cc/cc").steps()
    assert [before.actor for before, _ in turns] == [1, 0, 0, 1, 0, 1, 0, 1]


def test_side_pots():
    game = holdem([50, 100, 100], 1, 2)
    assert net(game, "r100cc", ["AsAh", "KsKh", "QsQh"]) == (100, 0, -100)


def test_ties_with_side_pots():
    game = holdem([10, 10, 100, 100], 1, 2)
    assert net(game, "r100ccc", ["AsAh", "AdAc", "KsKh", "QsQh"]) == (10, 10, 80, -100)


def test_a_pot_that_does_not_divide():
    holes = ["4s5s", "AsKh", "AdKc"]
    assert net(holdem([99] * 3, 1, 2, rules="acpc"), "cfc/cc/cc/cc", holes) == (-1, 0.5, 0.5)
    assert net(holdem([99] * 3, 1, 2), "cfc/cc/cc/cc", holes) == (-1, 1, 0)


def test_a_big_blind_ante_is_dead_money_that_a_short_stack_can_win():
    game = replace(holdem([500, 500, 50], 10, 20), antes=(0, 20, 0))
    assert net(game, "r50fc", ["4s5s", "KsKh", "AsAh"]) == (-10, -70, 80)


def test_limit_betting_is_capped():
    assert parse_betting(LIMIT, "rr").min_raise == 40
    assert not parse_betting(LIMIT, "rrr").max_raise


@pytest.mark.parametrize("text", ["c", "cc/", "r300c/cr900f", "r20000c///", "cc/cc/r20000c/"])
def test_betting_strings_do_not_lag_and_survive_a_round_trip(text):
    betting = parse_betting(HUNL, text.rstrip("/"))
    assert format_betting(betting) == text
    assert pickle.loads(pickle.dumps(betting)) == betting


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("r150", "200 up to 20000"),
        ("cf", "no bet to fold to"),
        ("c/", "before the round is over"),
        ("ccc", "'/' must come"),
        ("fc", "hand is over"),
        ("r", "needs a size"),
        ("x", "not an action"),
    ],
)
def test_a_bad_betting_string_names_its_fault(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse_betting(HUNL, text)


@pytest.mark.parametrize(("short", "owed"), [(30, 0), (70, 20)])
def test_alone_against_a_short_blind_the_price_is_only_what_that_blind_put_in(short, owed):
    betting = parse_betting(holdem([1000, short, 1000], 50, 100), "f")
    assert (betting.actor, betting.to_call, betting.allows(FOLD)) == (0, owed, owed > 0)


def test_a_whole_amount_of_any_type_is_kept_as_an_integer():
    assert format_betting(parse_betting(HUNL, "").after(raise_to(2.5 * 100))) == "r250"


def test_a_hand_is_paid_only_at_its_end_and_then_has_no_turn_to_show():
    hand = Hand.start(HUNL, shuffled_deal(HUNL, random.Random(1)))
    assert (hand.view().hole, hand.view().board) == (hand.deal.holes[1], ())
    with pytest.raises(BadInput, match="before its betting is over"):
        hand.record()
    folded = hand.after(FOLD)
    assert (folded.record().net, hand.finished) == ((50, -50), False)
    with pytest.raises(BadInput, match="nobody is to act"):
        folded.view()
