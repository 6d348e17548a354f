import re

import pytest

from regretless.bot.study.advice import advise
from regretless.bot.study.lines import describe_line, in_big_blinds
from regretless.bot.study.questions import game_of, read_betting, spot_from_log
from regretless.games.notation.betting import format_betting
from regretless.games.policy import Decision, Policy
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.rules.presets import HUNL, SIX_MAX
from regretless.games.support.errors import BadInput
from tests.logs.hands import hand_of, random_hands
from tests.support import ROOT, run_json


def betting_after(line, has_board=False, **table):
    return read_betting(game_of(line, **table), "", line, has_board)


@pytest.mark.parametrize(
    ("line", "table", "actions"),
    [
        ("BTN raises 2.5, BB calls / BB checks, BTN bets 33%", {}, "r250c/cr415"),
        ("btn opens to 2.5bb; bb calls 1.5 / BTN bets pot", {}, "r250c/cr750"),
        ("CO raises 2.5, BB 3-bets 4x, CO calls / bet 50% pot", {}, "ffr250ffr1000c/r2025"),
        ("BTN raises 2, BB?", {"seats": 6}, "fffr200f"),
        ("UTG limps, Button goes all in", {"stacks": "BTN=20"}, "cffr2000"),
        ("SB completes", {"seats": 2}, "c"),
        ("UTG+1 raises 3", {}, "fr300"),
        ("BTN raises, BB calls / BB bets", {"game": "limit"}, "rc/r"),
    ],
)
def test_a_line_in_words_is_the_same_betting(line, table, actions):
    assert format_betting(betting_after(line, **table)) == actions


def test_a_board_ends_the_preflop_round():
    assert format_betting(betting_after("CO raises 2.5, BTN calls", True)) == "ffr250cff/"


def test_what_is_written_reads_back():
    for hand in random_hands(60, game=SIX_MAX):
        betting = hand.betting.previous
        line = describe_line(betting, in_big_blinds(SIX_MAX)).replace(", all-in", "")
        if betting.last != FOLD:
            assert betting_after(line, game=SIX_MAX) == betting


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("BTN raises 2, BB cals", "character 15, in 'BB cals': 'cals' is not an action; did you"),
        ("BTM raises 2", "'btm' is not a position; did you mean 'BTN'?"),
        ("BTN raises 1.5", "the size must be from 2.00 bb to 200.00 bb"),
        ("BTN raises", "the size must be such as"),
        ("BTN raises 3, BB checks", "there is a bet of 2.00 bb to call"),
        ("BTN raises 3, BB calls 5", "a call is 2.00 bb"),
        ("BTN limps / BB calls", "there is no bet to call"),
        ("BTN limps / BB checks, BB bets 2", "not the turn of BB"),
        ("BTN raises 3, BB raises 9, CO calls", "CO has folded"),
        ("CO raises 3 / BB checks", "the hand is over before the preflop ends"),
        ("check, " * 1000, "over 2,000 characters"),
    ],
)
def test_a_mistake_is_pointed_out_where_it_is(line, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        betting_after(line)


def test_a_table_needs_no_game_file():
    game = game_of(seats=3, stack=40, stacks="bb=12.5", ante="BB=1")
    assert (game.stacks, game.antes) == ((4000, 1250, 4000), (0, 100, 0))
    assert (game_of(), game_of("CO raises 2"), game_of(ante=0.1).antes) == (HUNL, SIX_MAX, (10, 10))
    for table, message in [
        ({"stacks": "CO=20"}, "there is no CO here"),
        ({"stacks": "20,30"}, "name the position"),
        ({"ante": "nan"}, "not a number of big blinds"),
        ({"seats": 6, "game": "hunl"}, "not both"),
    ]:
        with pytest.raises(BadInput, match=message):
            game_of(**table)


def test_a_decision_comes_from_a_log():
    hands = [hand_of("r300c/cr600f", "7c2d|AsAh/Kd9s5c", number=4)]
    assert format_betting(spot_from_log(hands, 4, None).betting) == "r300c/cr600"
    assert spot_from_log(hands, 4, 0).hole == hands[0].holes[1]
    with pytest.raises(BadInput, match="hand 4 has 5 decisions"):
        spot_from_log(hands, 4, 5)
    log = ROOT / "replays" / "samples" / "six-max.phhs"
    answer = run_json("advise", "--from-log", log, "--hand", 3, "--step", 0, "--policy", "call")
    assert (answer["betting"], answer["position"]) == ("", 2)


def test_values_that_contradict_the_choice_are_not_shown():
    class Confused(Policy):
        def decide(self, view, context):
            return Decision({FOLD: 1}, {FOLD: 0, CALL: 5967})

    advice = advise(hole="AsKd", line="BTN raises 3", policy=Confused())
    assert [it.ev for it in advice.options] == [None, None] and "values" in advice.reasons
