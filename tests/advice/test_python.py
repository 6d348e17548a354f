"""The library, used as in a notebook."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest

import regretless
from regretless import CALL, BadInput, deal, equity, format_cards, raise_to
from tests.support import ROOT

LOG = ROOT / "replays" / "samples" / "six-max.phhs"


def test_importing_loads_nothing_heavy():
    script = "import json, sys; from regretless import *; print(json.dumps(list(sys.modules)))"
    loaded = set(json.loads(subprocess.check_output([sys.executable, "-c", script])))
    assert not loaded & {"numba", "sklearn", "rich", "gymnasium", "regretless.bot"}


def test_the_examples_in_the_manual_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    manual = (ROOT / "docs" / "study.md").read_text(encoding="utf-8")
    notebook, training = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    exec(notebook + training, names := {})
    assert len(names["decisions"]) > 100 and names["observation"] in names["env"].observation_space


def test_a_hand_is_dealt_and_stepped_to_its_payout():
    hand = deal("6max", seed=3, holes=["AsAh", "", "KsKh"], board="2c7d9hJc")
    assert hand == deal("6max", seed=3, holes=["AsAh", "", "KsKh"], board="2c7d9hJc")
    assert format_cards(hand.view().hole) == "KsKh"
    hand = hand.after(raise_to(300))
    while not hand.finished:
        hand = hand.after(CALL if hand.actor == 0 else hand.betting.check_or_fold())
    record = hand.record()
    assert format_cards(record.board).startswith("2c7d9hJc")
    assert record.net == (400, -100, -300, 0, 0, 0)
    with pytest.raises(BadInput, match="As appears twice"):
        deal(holes=["AsAh"], board="As")


def test_equity_takes_a_range_in_words():
    assert equity("hunl", "AsAh", weights="KK") == pytest.approx(0.82, abs=0.005)
    assert equity("hunl", "QsQh", "Ks8d4c3h2d", "KK,JJ:0.5") == pytest.approx(0.5)


def test_rows_go_into_a_table_and_add_up():
    hands = list(regretless.read_hands(str(LOG)))
    results = pd.DataFrame(regretless.hand_rows(hands))
    assert len(results) == 6 * len(hands)
    assert results.groupby("hand")["net_bb"].sum().abs().max() < 1e-9
    decisions = pd.DataFrame(regretless.decision_rows(hands))
    assert len(decisions) == sum(len(hand.betting.actions()) for hand in hands)
    assert set(decisions.query("player == 'call'")["action"]) == {"check", "call"}
    view, _ = next(hands[0].turns())
    assert regretless.advise(view, policy="call").rows()[0]["action"] == "c"


def test_a_match_gives_a_rate_and_its_interval():
    winner, _ = regretless.match("raise", "fold", game="hunl", hands=20, seed=1).results
    assert (winner.mbb_per_hand, winner.ci95) == pytest.approx((750, 0), abs=1e-6)


def test_the_example_goes_from_a_log_to_a_plot(tmp_path):
    command = [
        sys.executable,
        ROOT / "examples" / "study.py",
        LOG,
        "tight-aggressive",
        tmp_path / "study.png",
    ]
    assert "preflop, " in subprocess.check_output(command, text=True)
    assert (tmp_path / "study.png").read_bytes().startswith(b"\x89PNG")
