import json

import numpy as np
import pytest

from regretless import BadInput, read_hands
from regretless.bot.arena import comparison
from regretless.bot.arena.api import match
from regretless.cli.commands import match as command
from regretless.games.rules.presets import LEDUC
from regretless.policies.solving.best_response import expected_value
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from tests.arena.players import Quirky, SlowLearner
from tests.arena.test_commands import invoke


def test_a_policy_may_be_a_name_a_class_or_an_instance():
    learner = SlowLearner(after=0)
    runs = [
        match(it, "random", game="kuhn", hands=40, seed=1, aivat=False, match_hands=20)
        for it in ("call", AlwaysCall, learner)
    ]
    assert [run.results[0].name for run in runs] == ["call", "AlwaysCall", "SlowLearner"]
    assert len({run.results[0].mbb_per_hand for run in runs}) == 1
    assert learner.left == 0, "copies of it played"


def test_the_difference_is_right_and_tighter_than_that_of_separate_matches():
    class Timid(Quirky):
        def strategy(self, view, context):
            return (AlwaysCall() if view.pot > 12 else super()).strategy(view, context)

        decide = Quirky.decide

    result = match(Quirky, Timid, against="random", game=LEDUC, hands=300, seed=1)
    first, second = result.results
    [(name, gain, radius)] = result.differences
    assert (name, gain) == ("Timid", pytest.approx(first.mbb_per_hand - second.mbb_per_hand))
    assert 0 < radius < 0.8 * np.hypot(first.ci95, second.ci95)
    true = [1000 * expected_value(it(), RandomPlayer(), LEDUC) for it in (Quirky, Timid)]
    assert gain == pytest.approx(true[0] - true[1], abs=1.5 * radius)


def test_like_play_differs_by_nothing_whatever_it_is_called_and_whether_or_not_it_learns():
    field = ["call", "random"]
    result = match(
        "call", SlowLearner(0), against=field, game="6max", hands=30, seed=1, aivat=False
    )
    assert result.field == ["call", "random", "call", "random", "call"]
    assert result.results[0].ci95 > 0
    assert result.differences == [("SlowLearner", 0, 0)]


def test_the_command_reports_and_logs_every_version(tmp_path):
    line = "raise call --against fold --game kuhn --hands 20 --seed 1"
    report = json.loads(invoke(command, f"{line} --json --log {tmp_path}/hands.jsonl"))
    assert report == match("raise", "call", against="fold", game="kuhn", hands=20, seed=1).to_json()
    assert [it["mbb_per_hand"] for it in report["differences"]] == pytest.approx([1000], abs=1)
    assert len(list(read_hands(tmp_path / "hands.jsonl"))) == 40
    assert "raise wins 1,000.0 ± 0.0 mbb/hand more than call" in invoke(command, line)


def test_an_interrupted_version_is_compared_on_the_deals_that_it_finished(monkeypatch):
    def interrupt(hands, note):
        if hands > 150:
            raise KeyboardInterrupt

    run = comparison.run_comparison
    monkeypatch.setattr(
        "regretless.bot.arena.api.run_comparison", lambda *it: run(*it[:3], interrupt)
    )
    result = match("random", "random", "call", against="raise", game="kuhn", hands=100, seed=1)
    assert result.interrupted
    assert [it.hands for it in result.runs] == [100, 40]
    assert result.differences == [("random#2", 0, 0)]


@pytest.mark.parametrize(
    ("policies", "options", "message"),
    [
        (["call", 7], {}, "a policy is a name, a file, a Policy class or an instance, not int"),
        ([], {"against": "call"}, "at least one policy"),
        (["call"], {"against": ["call", "fold"], "game": "hunl"}, "no room for a field of 2"),
        (["call", "nobody"], {"against": "call"}, "unknown policy 'nobody'"),
    ],
)
def test_bad_input_names_its_cause(policies, options, message):
    with pytest.raises(BadInput, match=message):
        match(*policies, **options)
