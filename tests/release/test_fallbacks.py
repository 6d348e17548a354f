"""A run in which most of a policy's decisions fell back has failed, and says why."""

import json

import pytest

from regretless.bot.fallbacks import FallbackCount, check_fallbacks
from regretless.games.support.errors import RegretlessError
from tests.acpc.support import dealer_with_a_caller
from tests.support import FORMAT_1, run

SOURCE = """
from regretless import Policy

class Broken(Policy):
    def decide(self, view, context): raise KeyError("model")
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my.py").write_text(SOURCE)
    return tmp_path


def fails(folder, command):
    done = run(*command.split(), "--json", cwd=folder, status=1, input="c\n" * 20)
    last = done.stderr.splitlines()[-1]
    assert " fell back in " in last and last.endswith("KeyError: 'model' (my.py:5)")
    return done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "demo --game kuhn --policy my.py:Broken --opponent call --hands 4",
        "match call call my.py:Broken --hands 6 --raw",
        "match my.py:Broken raise --elimination --matches 2 --stack 3",
        f"match my.py:Broken --against call --schedule {FORMAT_1 / 'schedule.json'}",
        "serve --game kuhn --bots my.py:Broken,call --hands 4 --pace 0 --port 0 --no-keep",
        "play terminal --game kuhn --policy my.py:Broken --hands 4 --no-keep",
    ],
    ids=["demo", "match", "elimination", "contest", "serve", "terminal"],
)
def test_the_run_fails_after_its_report(folder, command):
    assert json.loads(fails(folder, command).splitlines()[-1])["hands"]


def test_a_seat_at_a_dealer_fails_after_its_report(folder):
    address, _ = dealer_with_a_caller(4)
    assert json.loads(fails(folder, f"play {address} --policy my.py:Broken --no-keep"))["hands"]


@pytest.mark.parametrize(
    "command",
    [
        "exploitability my.py:Broken --game kuhn",
        "demo --game kuhn --policy call --opponent my.py:Broken --hands 4",
    ],
)
def test_no_figure_is_given_against_a_policy_that_did_not_play(folder, command):
    assert not fails(folder, command)


def test_a_policy_is_judged_over_all_its_tables_and_half_is_not_most():
    counts = [FallbackCount("a", 2, 2, "late"), FallbackCount("b", 90), FallbackCount("a", 2)]
    check_fallbacks(counts)
    with pytest.raises(RegretlessError, match=r"a fell back in 3 of 5 decisions.*late"):
        check_fallbacks([*counts, FallbackCount("a", 1, 1, "stuck")])
