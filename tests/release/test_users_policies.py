"""A user's policy, with its slips and quirks, under each command that runs one."""

import pytest

from regretless.replays.reading import read_hands
from tests.support import run, run_json

SOURCE = """
import numpy as np
from regretless import CALL, Decision, Policy, Strategy, raise_to

class Loose(Policy):
    def decide(self, view, context):
        opening = {raise_to(2.5 * view.game.big_blind): 3} if view.pot == 150 else {}
        return Decision(opening or {CALL: 2}, None, {"share": np.float32(0.5)})

class Unprepared(Loose):
    def prepare(self, game): raise KeyError("model")

class Misshapen(Policy):
    def decide(self, view, context): return Decision.always(CALL)
    def strategy(self, view, context): return Strategy((CALL,), np.ones(len(view.game.holdings)))

class Quits(Loose):
    def observe(self, hand, position): raise SystemExit
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my.py").write_text(SOURCE)
    return tmp_path


@pytest.mark.parametrize(
    "command", ["match my.py:Loose call --raw", "demo --policy my.py:Loose --opponent call"]
)
def test_weights_and_whole_floats_are_logged_as_chances_and_chips(folder, command):
    assert not run_json(*command.split(), "--hands", 4, "--log", "log", cwd=folder)["fallbacks"]
    hands = list(read_hands([folder / "log"], strict=True))
    assert len(hands) == 4 and "r250" in {str(hand.betting.actions()[0]) for hand in hands}
    assert {sum(note.probabilities.values()) for hand in hands for note in hand.notes} == {1}


def test_advice_gives_a_numpy_reason_as_a_number(folder):
    advice = run_json("advise", "--policy", "my.py:Loose", "--hole", "AsKd", cwd=folder)
    assert advice["reasons"] == {"share": 0.5}


@pytest.mark.parametrize(
    "command",
    ["advise --hole AsKd --policy", "play terminal --policy", "demo --opponent", "match call"],
)
def test_a_failure_to_prepare_is_one_line(folder, command):
    done = run(*command.split(), "my.py:Unprepared", cwd=folder, status=1, input="")
    assert done.stderr.endswith("failed in prepare: KeyError: 'model' (my.py:11)\n")


def test_a_policy_that_exits_while_it_learns_ends_no_match(folder):
    options = ("--hands", 4, "--no-aivat")
    assert run_json("match", "my.py:Quits", "call", *options, cwd=folder)["hands"] == 4


def test_a_long_path_still_gives_a_log_that_reads(folder):
    spec = "./" * 150 + "my.py:Loose"
    run("match", spec, spec, "--raw", "--hands", 2, "--log", "log", cwd=folder)
    assert len(list(read_hands([folder / "log"], strict=True))) == 2


@pytest.mark.parametrize("options", ["--hands 8", "--game kuhn"])
def test_a_broken_strategy_gets_no_figure_of_exploitability(folder, options):
    done = run("exploitability", "my.py:Misshapen", *options.split(), cwd=folder, status=1)
    assert not done.stdout and "strategy" in done.stderr.splitlines()[-1]
