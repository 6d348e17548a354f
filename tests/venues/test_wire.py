"""Keys, addresses, the trace and waiting: what all venues share."""

import asyncio
import json
import logging

import pytest

from regretless.adapters.pacing import Backoff, Quota
from regretless.adapters.venues.common.keys import Secrets, checked_url
from regretless.adapters.venues.common.trace import WireTrace
from regretless.games.support.errors import BadInput, RegretlessError
from tests.venues.mocks.slumbot import PASSWORD, USER
from tests.venues.playing import MOCKS, first_event, play, table_at


@pytest.mark.parametrize("venue", MOCKS)
def test_no_key_reaches_the_trace_a_log_or_a_record(venue, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.WARNING, "websockets.server")  # the mock's side
    with MOCKS[venue]() as mock:
        if venue == "slumbot":
            mock.environment = (("SLUMBOT_PASSWORD", PASSWORD), ("SLUMBOT_USERNAME", USER))
        mock.reject_next = 1
        visit = play(mock, hands=4, trace=tmp_path / "wire")
    trace = (tmp_path / "wire").read_text()
    assert {json.loads(line)["way"] for line in trace.splitlines()} >= {"in", "out"}
    assert "[hidden]" in trace
    everything = trace + str([vars(record) for record in caplog.records]) + str(visit)
    for key in (mock.environment[0][1], *getattr(mock, "tokens", ()), "a session's own secret"):
        assert key not in everything


@pytest.mark.parametrize(
    ("venue", "environment", "advice"),
    [
        ("chipzen", {"CHIPZEN_BOT_ID": "b"}, "set CHIPZEN_EXTBOT_TOKEN"),
        ("chipzen", {"CHIPZEN_EXTBOT_TOKEN": "cz_extbot_x"}, "set CHIPZEN_BOT_ID"),
        ("openpoker", {"OPENPOKER_API_KEY": " "}, "set OPENPOKER_API_KEY"),
        ("openpoker", {"OPENPOKER_API_KEY": "two words"}, "stray characters"),
        ("slumbot", {"SLUMBOT_USERNAME": "u"}, "set both"),
        ("gtowizard", {"GTOWIZARD_API_KEY": ""}, "set GTOWIZARD_API_KEY"),
    ],
)
def test_a_missing_key_says_what_to_set(venue, environment, advice):
    with MOCKS[venue]() as mock, pytest.raises(BadInput, match=advice):
        table_at(mock, environment)


@pytest.mark.parametrize("venue", MOCKS)
def test_a_venue_that_is_not_there_is_given_up(venue):
    with MOCKS[venue]() as mock:
        table = table_at(mock)
    with pytest.raises(RegretlessError, match="cannot reach"):
        asyncio.run(first_event(table))


@pytest.mark.parametrize(
    ("venue", "settings", "advice"),
    [
        ("openpoker", {"buy_in": 999}, "from 1000 to 5000"),
        ("slumbot", {"buy_in": 2000}, "is for openpoker"),
        ("openpoker", {"queue": "rated"}, "is for chipzen"),
        ("gtowizard", {"hands_at_once": 21}, "from 1 to 20"),
        ("slumbot", {"trace_mb": 0}, "--trace-mb"),
    ],
)
def test_bad_settings(venue, settings, advice):
    with MOCKS[venue]() as mock, pytest.raises(BadInput, match=advice):
        table_at(mock, **settings)


@pytest.mark.parametrize(
    "url",
    [
        "ws://venue.invalid/ws",
        "https://localhost",
        "localhost:1",
        "ws://localhost:port",
        "ws://localhost/a b",
        "ws://me:secret@localhost",
        "ws://localhost/?token=secret",
    ],
)
def test_an_address_unfit_for_a_key_is_refused(url):
    with pytest.raises(BadInput) as refusal:
        checked_url(url, "ws", "wss")
    assert "secret" not in str(refusal.value)


def test_the_trace_keeps_its_newest_lines_within_the_cap(tmp_path):
    trace = WireTrace(tmp_path / "wire", 0.01, Secrets())
    trace.open()
    for number in range(1000):
        trace.write("in", "table", {"n": number} if number != 998 else "x" * 20_000)
    trace.close()
    assert 5000 < sum(file.stat().st_size for file in tmp_path.iterdir()) <= 10_000
    assert json.loads((tmp_path / "wire").read_text().splitlines()[-1])["data"] == {"n": 999}


def test_a_file_that_is_not_a_trace_is_left_alone(tmp_path):
    (tmp_path / "hands").write_text("precious\n")
    with pytest.raises(BadInput, match="not a trace"):
        WireTrace(tmp_path / "hands", 1, Secrets()).open()


def test_waits_double_up_to_a_limit_and_heed_the_venue():
    backoff = Backoff(1, 4)
    for step in (1, 2, 4, 4):
        assert 0.75 * step <= backoff.next() <= step
    assert backoff.next(at_least=30) == 30


def test_a_quota_slides():
    quota = Quota(2, 60)
    quota.use(0)
    assert quota.wait(1) == 0
    quota.use(10)
    assert (quota.wait(20), quota.wait(60)) == (40, 0)
