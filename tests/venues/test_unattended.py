"""The limits of a session, and the `play` command, at each venue."""

import json
import os
import signal
import subprocess

import pytest

from regretless.bot.session.controls import Limits
from regretless.bot.session.session import Session
from regretless.policies.sparring.baselines import AlwaysFold
from tests.support import REGRETLESS, run, run_json
from tests.venues.playing import MOCKS, table_at, wait_until

each_venue = pytest.mark.parametrize("venue", MOCKS)


def session_at(mock, **limits):
    return Session([table_at(mock)], AlwaysFold, limits=Limits(**limits)).run_blocking()


@each_venue
def test_stop_loss(venue):
    with MOCKS[venue]() as mock:
        report = session_at(mock, stop_loss=150)
    assert "stop-loss" in report.stopped
    nets = [net for _, _, net in mock.hands.values()]
    assert report.net == next(net for net in nets if net <= -150)


@each_venue
def test_time_limit(venue):
    with MOCKS[venue]() as mock:
        report = session_at(mock, seconds=0.2)
    assert "time" in report.stopped
    assert report.net == [0, *(net for _, _, net in mock.hands.values())][report.hands]


@pytest.mark.parametrize("venue", ["chipzen", "openpoker", "slumbot"])
def test_idle_exit(venue):
    with MOCKS[venue](faults=venue == "slumbot", haste=10) as mock:  # Slumbot answers only 429
        mock.deals_matches = mock.seats_players = False
        report = session_at(mock, idle=0.3)
    assert "idle" in report.stopped
    assert (report.hands, report.error) == (0, None)


@each_venue
def test_an_unknown_error_is_never_the_cause_of_a_quiet_exit(venue):
    with MOCKS[venue](haste=2 if venue in ("openpoker", "slumbot") else 30) as mock:
        mock.lobby_error = mock.refusal = "a_new_code"
        mock.refuse_requests = 1000
        report = session_at(mock, idle=1)
    assert "a_new_code" in str(report.error)


@each_venue
def test_sigterm_leaves_after_the_hand(venue, tmp_path):
    trace, log = tmp_path / "wire.jsonl", tmp_path / "hands.jsonl"
    with MOCKS[venue]() as mock:
        flags = ["--url", mock.url, "--policy", "call", "--trace", trace, "--log", log, "--json"]
        environment = os.environ | dict(mock.environment)
        command = [*REGRETLESS, "play", venue, *map(str, flags)]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as playing:
            try:
                wait_until(lambda: mock.hands and mock.spots)
            finally:
                playing.send_signal(signal.SIGTERM)
            report = json.loads(playing.communicate(timeout=100)[0])
    assert (playing.returncode, report["stopped"], mock.complaints) == (0, "SIGTERM", [])
    assert report["net"] == [net for _, _, net in mock.hands.values()][report["hands"] - 1]
    assert report["hands"] == len(log.read_text().splitlines())
    assert trace.stat().st_size
    assert "bad_frames" not in report


def test_a_missing_key_exits_with_advice():
    with MOCKS["openpoker"]() as mock:
        environment = os.environ | {"OPENPOKER_API_KEY": ""}
        done = run("play", "openpoker", "--url", mock.url, status=2, env=environment)
    assert "set OPENPOKER_API_KEY" in done.stderr
    assert not mock.seen["connections"]


def test_slumbots_report_has_less_variance_and_the_same_net():
    with MOCKS["slumbot"]() as mock:
        report = run_json("play", "slumbot", "--url", mock.url, "--policy", "call", "--hands", 100)
    assert (report["hands"], report["net"]) == (100, mock.net)
    assert report["raw_mbb_per_hand"] == pytest.approx(mock.net * 10 / 100)
    assert report["ci95"] < 0.8 * report["raw_ci95"]
    assert abs(report["mbb_per_hand"] - report["raw_mbb_per_hand"]) < 1.5 * report["raw_ci95"]
