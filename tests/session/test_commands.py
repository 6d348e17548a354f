"""`play` and `demo` as a user runs them."""

import json
import os
import signal
import time
from pathlib import Path

import pytest

from regretless.cli.live.checks import parse_duration
from regretless.games.notation.json_hands import hand_from_json
from regretless.games.support.errors import BadInput
from tests.acpc.support import (
    LOOPBACK,
    WAIT,
    dealer_with_a_caller,
    on_the_wire,
    running,
    scripted_dealer,
)
from tests.support import ROOT, run, run_json


def hands_in(log):
    return [hand_from_json(json.loads(line)) for line in log.read_text().splitlines()]


def our_net(hands):
    return sum(hand.net[hand.names.index("regretless")] for hand in hands)


def test_the_agent_plays_a_match_and_remembers_only_a_named_opponent(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRETLESS_PROFILES", str(tmp_path / "home" / "profiles"))
    log = tmp_path / "hands.jsonl"
    address, totals = dealer_with_a_caller(30)
    report = run_json("play", address, "--think", 0, "--patience", WAIT, "--log", log)
    assert (report["hands"], report["fallbacks"]) == (30, 0)
    assert report["net"] == totals.result(WAIT)[0] == our_net(hands_in(log))
    note = hands_in(log)[-1].notes[0]
    assert note.probabilities and note.evs and note.seconds and note.reasons["type"]
    assert not (tmp_path / "home").exists()
    for seen in (5, 10):
        address, _ = dealer_with_a_caller(5)
        report = run_json("play", address, "--think", 0, "--opponent", "Ann")
        assert report["opponents"]["Ann"]["hands"] == seen


def test_the_default_store_is_not_announced_when_the_agent_has_its_own(tmp_path):
    address, _ = dealer_with_a_caller(2)
    policy = f"agent,profiles={tmp_path / 'mine'}"
    done = run("play", address, "--think", 0, "--opponent", "Ann", "--policy", policy)
    assert "Keeping hands" in done.stderr and "profiles in" not in done.stderr
    assert (tmp_path / "mine").exists()


@pytest.mark.parametrize(
    ("number", "reason"), [(signal.SIGINT, "Ctrl-C"), (signal.SIGTERM, "SIGTERM")]
)
def test_a_signal_leaves_a_whole_log_and_a_report(tmp_path, number, reason):
    log, (address, _) = tmp_path / "hands.jsonl", dealer_with_a_caller(10**6)
    with running("play", address, "--policy", "random", "--log", log, "--json") as bot:
        while bot.poll() is None and not (log.exists() and log.stat().st_size):
            time.sleep(0.02)
        bot.send_signal(number)
        stdout, stderr = bot.communicate(timeout=WAIT)
    report, hands = json.loads(stdout), hands_in(log)
    assert (bot.returncode, report["stopped"], stderr) == (0, reason, "")
    assert (report["hands"], report["net"]) == (len(hands), our_net(hands))


def test_a_full_disk_under_the_log_ends_play_with_a_report():
    if not Path("/dev/full").exists():
        pytest.skip("needs /dev/full")
    address, _ = dealer_with_a_caller(100)
    done = run("play", address, "--policy", "call", "--log", "/dev/full", status=1)
    assert "Hands" in done.stdout and "mbb/hand" in done.stdout
    assert "STATE:0:" in done.stderr
    assert done.stderr.endswith("error: cannot write the log /dev/full: No space left on device\n")


def test_a_hung_policy_does_not_keep_the_process_alive(tmp_path):
    (tmp_path / "bot.py").write_text(
        "from regretless import CALL, Decision, Policy\n"
        "class Spins(Policy):\n"
        "    def decide(self, view, context):\n"
        "        while view.hand == 1 and not view.round: pass\n"
        "        print('this must not spoil the JSON')\n"
        "        return Decision.always(CALL)\n"
    )
    address, _ = dealer_with_a_caller(2)
    report = run_json(
        "play", address, "--policy", "bot.py:Spins", "--think", 0, "--patience", 0.7, cwd=tmp_path
    )
    assert (report["hands"], report["fallbacks"]) == (2, 1)


@pytest.mark.parametrize("command", [("demo", "--hands", 2), ("advise", "--hole", "AsKd")])
def test_what_a_policy_prints_stays_out_of_the_json(command):
    done = run(*command, "--policy", "tests/arena/players.py:Clumsy", "--json", cwd=ROOT)
    assert json.loads(done.stdout) and "thinking aloud" in done.stderr


def test_the_wrong_game_is_one_line():
    state = on_the_wire("MATCHSTATE:0:0::Ks|")
    with scripted_dealer(lambda connection, _: connection.sendall(state)) as port:
        done = run("play", f"acpc://{LOOPBACK}:{port}", "--policy", "call", status=2)
    [line] = done.stderr.splitlines()
    assert line.startswith("error: the game contradicts the dealer") and not done.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["http://x"], "unknown table"), (["terminal", "--buy-in", 2000], "--buy-in is only for")],
)
def test_a_mistake_in_the_options_is_named(arguments, cause):
    assert cause in run("play", *arguments, status=2).stderr


def test_durations():
    assert [parse_duration("--for", it) for it in ("90", "1.5m", "1h 30m")] == [90, 90, 5400]
    for text in ("", "0", "-5", "soon", "5x", "1h30", "nan"):
        with pytest.raises(BadInput, match="--for takes a time"):
            parse_duration("--for", text)


def test_the_demo_repeats_from_its_seed_and_shows_its_hands_on_a_terminal(tmp_path):
    report = run_json("demo", "--hands", 25, "--seed", 4, "--log", tmp_path / "demo.jsonl")
    assert (report["hands"], report["fallbacks"], list(report["opponents"])) == (
        25,
        0,
        ["opponent"],
    )
    assert report["net"] == our_net(hands_in(tmp_path / "demo.jsonl"))
    done = run("demo", "--hands", 25, "--seed", 4, env=os.environ | {"FORCE_COLOR": "1"})
    assert f"{report['net']:+,} chips" in done.stdout
    assert "holding" in done.stderr and "█" in done.stderr
