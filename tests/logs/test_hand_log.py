import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from regretless.games.notation.json_hands import hand_from_json, hand_to_json
from regretless.games.record import DecisionNote, Origin
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.replays.hand_log import HandLog, json_line
from tests.logs.hands import hand_of, random_hands

HAND = hand_of("r300f", "7c2d|AsKs")


def test_any_hand_comes_back_from_json():
    for hand in random_hands(100):
        assert hand_from_json(json.loads(json_line(hand))) == hand


def test_notes_and_origin_come_back():
    mix, evs = {CALL: 0.25, raise_to(300): 0.75}, {FOLD: 0, raise_to(300): 81.5}
    note = DecisionNote(0, mix, evs, {"type": "tight-passive"}, 0.004, "too slow")
    hand = replace(HAND, notes=(note,), origin=Origin("7", "2024-05-01", "main", "EUR", 100))
    assert hand_from_json(json.loads(json_line(hand))) == hand


def test_odd_reasons_do_not_cost_the_hand():
    loop = []
    loop.append(loop)
    reasons = {"equity": np.float32(0.5), "gap": float("nan"), "path": Path("x"), "loop": loop}
    note = DecisionNote(0, {CALL: np.float32(1)}, {CALL: float("inf")}, reasons, 0)
    text = json.dumps(hand_to_json(replace(HAND, notes=(note,))), allow_nan=False)
    [read] = hand_from_json(json.loads(text)).notes
    assert (read.reasons["equity"], read.reasons["gap"], read.evs) == (0.5, None, {})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"regretless": 2}, "format '2'"),
        ({"actions": "r300"}, "before its betting is over"),
        ({"holes": ["AsKs", "AsQd"]}, "As appears twice"),
        ({"names": ["Ann"]}, "1 names for 2 players"),
        ({"net": [1, "x"]}, "'net' must be a number"),
        ({"game": {"stacks": [[1]]}}, "'game' must hold"),
        ({"notes": [{"step": 9}]}, "a note is about"),
    ],
)
def test_a_wrong_field_is_named(change, message):
    with pytest.raises(BadInput, match=message):
        hand_from_json(hand_to_json(HAND) | change)


@pytest.mark.parametrize("kept", [3, 60])
def test_appending_after_a_cut_starts_a_new_line(tmp_path, kept):
    path = tmp_path / "log.jsonl"
    path.write_text(json_line(HAND)[:kept])
    with HandLog(path) as log:
        log.append(HAND)
        assert path.read_text() == json_line(HAND)[:kept] + "\n" + json_line(HAND)


def test_another_kind_of_file_is_left_alone(tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("my notes\n")
    with pytest.raises(BadInput, match="not a regretless hand log"):
        HandLog(path)
    assert path.read_text() == "my notes\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_named():
    with HandLog("/dev/full") as log, pytest.raises(RegretlessError, match="No space left"):
        log.append(HAND)
