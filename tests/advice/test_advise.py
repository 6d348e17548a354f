import json
import re
import subprocess

import numpy as np
import pytest

from regretless.bot.study.advice import advice_on
from regretless.bot.study.grid import range_grid
from regretless.bot.study.questions import spot_from_parts, spot_from_state
from regretless.cli.advice_output import print_advice
from regretless.games.policy import Context, Decision, Policy
from regretless.games.record import Origin
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.presets import HUNL, KUHN, SIX_MAX
from regretless.games.support.errors import BadInput, RegretlessError
from tests.support import REGRETLESS, run, run_json


class RaisesPairs(Policy):
    def decide(self, view, context):
        if view.hole[0] >> 2 != view.hole[1] >> 2:
            return Decision.always(view.betting.check_or_fold())
        reasons = {"alpha": 0.41234, "read": {"type": "[bold]\x1b[2J"}, "outs": None}
        return Decision({view.pot_raise(1): 3, CALL: 1}, {FOLD: 0, CALL: 12.5}, reasons)


class Illegal(Policy):
    def decide(self, view, context):
        return Decision.always(raise_to(101))


def spot(hole, board="", actions="", game=HUNL):
    return spot_from_parts(game, hole, board, actions, "Ada")


def test_both_spellings_of_a_spot_agree():
    state = spot_from_state(HUNL, "MATCHSTATE:1:0:r300c/c:|AsKd/2c3dTh", "Ada")
    assert state == spot("as kd", "2c 3d 10h", "r300 c / c")
    assert state.names == ("Ada", "you")


def test_the_named_opponent_is_the_last_to_have_stayed_in():
    assert spot("AsKd", actions="fr300f", game=SIX_MAX).names.index("Ada") == 3


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (("As",), "--hole needs 2 cards"),
        (("AsXd",), "'Xd' in 'AsXd' is not a card"),
        (("AsKd", "2c3d4h"), "the board has 0 cards, but --board gives 3"),
        (("AsKd", "As3d4h", "cc/"), "As appears twice"),
        (("AsKd", "", "r150"), "a raise must be to 200"),
        (("AsKd", "", "f"), "the hand is over"),
    ],
)
def test_a_bad_spot_names_its_fault(parts, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        spot(*parts)


def test_probabilities_are_normalised_and_unknown_evs_are_null():
    advice = advice_on(RaisesPairs(), spot("AsAd"), Context.seeded(0))
    assert advice.to_json()["actions"] == [
        {"action": "f", "probability": 0, "ev": 0},
        {"action": "c", "probability": 0.25, "ev": 12.5},
        {"action": "r300", "probability": 0.75, "ev": None},
    ]


def test_an_illegal_answer_is_reported():
    with pytest.raises(RegretlessError, match="illegal action r101"):
        advice_on(Illegal(), spot("AsAd"), Context.seeded(0))


def test_the_grid_holds_only_hands_that_played_this_way():
    grid = range_grid(RaisesPairs(), spot("AsAd", "", "r300r900"), Context.seeded(0))
    assert np.array_equal(grid.presence.reshape(13, 13), np.eye(13))
    assert grid.overall[grid.actions.index(CALL)] == pytest.approx(0.25)
    with pytest.raises(BadInput, match="the grid is for hold'em"):
        range_grid(RaisesPairs(), spot("As", game=KUHN), Context.seeded(0))


def test_the_text_shows_reasons_as_plain_text_and_the_grid(capsys):
    print_advice(
        advice_on(RaisesPairs(), spot("AsAd"), Context.seeded(0), with_grid=True), Origin()
    )
    text = capsys.readouterr().out
    assert re.search(r"α +0\.412\n", text) and "outs" not in text
    assert "read: type  [bold]\\x1b[2J" in text
    assert re.search(r"\nK +f100 +r75 +f100 ", text)


def test_the_command_answers_in_json():
    answer = run_json("advise", "MATCHSTATE:1:0::|AsKd", "--policy", "raise", "--grid")
    assert answer["actions"] == [{"action": "r300", "probability": 1, "ev": None}]
    assert answer["grid"]["72o"] == {"weight": pytest.approx(1), "actions": {"r300": 1}}


def test_each_line_of_standard_input_gets_one_line_even_if_it_is_bad():
    lines = "\ufeffMATCHSTATE:1:0::|AsKd\r\n\n# note\nMATCHSTATE:0:0::AsKd|\nMATCHSTATE:0:1:c:2c2d|"
    done = run("advise", "--policy", "raise", input=lines, status=2)
    first, second, third = done.stdout.splitlines()
    assert (first, third) == ("r300 1.000", "r300 1.000")
    assert second.startswith("error: line 4: it is the turn of position 1")


def test_an_answer_comes_before_the_next_question():
    command = [*REGRETLESS, "advise", "--policy", "call", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"MATCHSTATE:1:0::|AsKd\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["actions"][0]["action"] == "c"
    assert process.returncode == 0
