"""Bad messages get a clear error and harm nobody else."""

import asyncio
import http.client
import json
import socket

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from regretless.adapters.websocket import link, server
from regretless.adapters.websocket.access import Access
from regretless.adapters.websocket.client import WebSocketTable
from regretless.adapters.websocket.conversation import Conversation
from regretless.adapters.websocket.messages import encode
from regretless.adapters.websocket.turns import turn_message
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.rules.presets import LEDUC
from regretless.games.support.errors import BadInput
from tests.hosting.support import Wire, eventually, in_loop, serving
from tests.support import view_from

BAD_REQUESTS = [
    ("call", "malformed", "not JSON"),
    (b"{}", "malformed", "text frame"),
    ("[]", "malformed", "JSON object"),
    ("[" * 4000, "malformed", "nested over 64 levels"),
    ("{}", "malformed", "'type' is missing"),
    ('{"type":"hello"}', "malformed", "'hello' is not one of act, leave"),
    ('{"type":"act","action":"call"}', "malformed", "'id' is missing"),
    ('{"type":"act","id":"0-0","action":"dance"}', "malformed", "not one of fold, check"),
    ('{"type":"act","id":"0-0","action":"raise"}', "malformed", "'to' is missing"),
    ('{"type":"act","id":"0-0","action":"raise","to":NaN}', "malformed", "whole number"),
    ('{"type":"act","id":"0-0","action":"raise","to":true}', "malformed", "whole number"),
    ('{"type":"act","id":"0-0","action":"raise","to":250.5}', "malformed", "whole number"),
    ('{"type":"act","id":"0-0","action":"raise","to":1e300}', "illegal", "more chips"),
    ('{"type":"act","id":"0-0","action":"raise","to":150}', "illegal", "200 up to 20000"),
    ('{"type":"act","id":"0-0","action":"check"}', "illegal", "50 to call"),
    ('{"type":"act","id":"0-1","action":"call"}', "stale_turn", "the open turn is '0-0'"),
    ('{"type":"review"}', "no_review", "only a person's"),
]


@in_loop
async def test_bad_requests_are_explained_and_leave_the_turn_open():
    async with serving(hands=1) as hosted:
        ada, bob = await Wire.join(hosted.url()), await Wire.join(hosted.url())
        rail = await Wire.join(hosted.url(), watch=True)
        await ada.until("turn")
        for frame, code, words in BAD_REQUESTS:
            await ada.socket.send(frame)
            found, said = await ada.refusal()
            assert found == code and words in said, frame
        for wire, code in ((bob, "not_your_turn"), (rail, "not_seated")):
            await wire.send("act", id="0-0", action="fold")
            assert (await wire.refusal())[0] == code
        await ada.send("act", id="0-0", action="raise", to=300.0)
        await ada.send("act", id="0-0", action="raise", to=400)
        assert (await ada.refusal())[0] == "not_your_turn"
        await asyncio.gather(ada.play(), bob.play())
    assert hosted.hands[0].betting.actions()[:2] == [raise_to(300), CALL]


@in_loop
async def test_a_bad_hello_takes_no_seat(monkeypatch):
    async with serving() as hosted:
        for table, hello, code in [
            ("main", {"protocol": 2}, "version"),
            ("main", {"name": "x" * 25}, "bad_name"),
            ("main", {"name": "\x1b[2J"}, "bad_name"),
            ("main", {"name": "\ud800"}, "bad_name"),
            ("main", {"name": 7}, "malformed"),
            ("main", {"hands": 0}, "malformed"),
            ("a.b", {}, "no_table"),
            ("unopened", {"watch": True}, "no_table"),
        ]:
            wire = await Wire.greet(hosted.url(table), **hello)
            assert (await wire.refusal())[0] == code
            await wire.socket.wait_closed()
        monkeypatch.setattr(server, "HELLO_SECONDS", 0.01)
        assert (await (await Wire.open(hosted.url())).refusal())[0] == "too_slow"
        assert [table["players"] for table in hosted.lobby.tables()] == [[]]


@in_loop
async def test_an_oversized_message_or_a_flood_closes_only_that_connection(monkeypatch):
    monkeypatch.setattr(server, "CHATTER_PER_SECOND", 0)
    async with serving(bots=("call",), hands=1) as hosted:
        big = await Wire.join(hosted.url())
        await big.send("ping", padding="x" * 5000)
        with pytest.raises(ConnectionClosed, match=r"1009.*4096"):
            await big.until("pong")
        noisy = await Wire.join(hosted.url(), watch=True)
        for _ in range(server.CHATTER_BURST):
            await noisy.send("ping")
        assert (await noisy.refusal())[0] == "flood"
        await (await Wire.join(hosted.url(), token=big.welcome["token"])).play()
    assert hosted.hands[0].betting.showdown


@in_loop
async def test_a_slow_reader_is_dropped_and_play_goes_on(monkeypatch, caplog):
    monkeypatch.setattr(link, "MAX_UNREAD_BYTES", 20_000)
    async with serving(bots=("call",)) as hosted:
        player = await Wire.join(hosted.url())
        slow = await Wire.join(hosted.url(), watch=True)
        slow.socket.transport.pause_reading()
        [watched] = hosted.table.screen.spectators
        buffer = watched._connection.transport.get_extra_info("socket")
        buffer.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        await player.play(until=lambda it: it["type"] == "hand" and not watched.open)
        await eventually(lambda: not hosted.table.screen.spectators)
        await player.play(until=lambda it: it["type"] == "hand")
    assert "does not read its messages" in caplog.text


@in_loop
async def test_connections_are_limited(monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 1)
    async with serving() as hosted:
        await Wire.join(hosted.url())
        with pytest.raises(InvalidStatus, match="503"):
            await Wire.open(hosted.url())


def fetch(port, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as answer:
        return answer.status, answer.read().decode(), answer.headers


@in_loop
async def test_only_our_own_pages_may_connect():
    async with serving() as hosted:
        await Wire.open(hosted.url(), origin=f"http://127.0.0.1:{hosted.port}")
        for origin in ("https://other.example", "null", "http://127.0.0.1:1", "http://["):
            with pytest.raises(InvalidStatus, match="403"):
                await Wire.open(hosted.url(), origin=origin)
        renamed = {"Host": "other.example", "Origin": "http://other.example"}
        status, words, _ = await asyncio.to_thread(fetch, hosted.port, "/", **renamed)
        assert status == 403 and "--public-url" in words


@in_loop
async def test_a_public_server_needs_its_join_token():
    access = Access.for_server("127.0.0.1", None, "https://poker.example/")
    async with serving(access=access) as hosted:
        for query in ("", "?join=wrong", "?join=%FF%00"):
            for hello in ({}, {"watch": True}):
                wire = await Wire.greet(hosted.url() + query, **hello)
                assert (await wire.refusal())[0] == "join_token"
        assert (await asyncio.to_thread(fetch, hosted.port, "/tables.json"))[0] == 403
        invited = f"?join={access.join_token}"
        await Wire.open(hosted.url() + invited, origin="https://poker.example")
        await Wire.join(hosted.url() + invited, name="ada")
        _, listing, _ = await asyncio.to_thread(fetch, hosted.port, f"/tables.json{invited}")
        assert json.loads(listing)[0]["players"] == ["ada"]


def test_listening_beyond_loopback_always_brings_a_join_token():
    for host in ("0.0.0.0", "::", "", "192.0.2.1", "poker.example"):
        assert len(Access.for_server(host, None, None).join_token) >= 22
    for host in ("127.0.0.1", "::1", "localhost"):
        assert Access.for_server(host, None, None).join_token is None


@in_loop
async def test_only_the_pages_own_files_are_served():
    async with serving() as hosted:
        status, page, headers = await asyncio.to_thread(fetch, hosted.port, "/")
        assert status == 200 and "//" not in page
        assert "default-src 'self'" in headers["Content-Security-Policy"]
        for path in ("/page/../table.py", "/page", "/nothing"):
            assert (await asyncio.to_thread(fetch, hosted.port, path))[0] == 404
        status, _, headers = await asyncio.to_thread(fetch, hosted.port, "/tables/side")
        assert (status, headers["Location"]) == (303, "../?table=side")


@pytest.mark.parametrize(
    "url", ["ws://", "http://localhost", "ws://localhost:x", "ws://[", "ws://a..b"]
)
def test_the_client_refuses_a_bad_address(url):
    with pytest.raises(BadInput, match="ws://HOST:PORT"):
        WebSocketTable(url)


@pytest.mark.parametrize(
    "view", [view_from("0:7:r300c/:AsKd|/2c3c4c"), view_from("0:0::As|", LEDUC)]
)
def test_a_view_crosses_the_wire_whole_and_a_repeated_turn_gets_the_same_answer(view):
    talk, frame = Conversation("ada"), encode(turn_message("t", view, 30))
    turn = talk.feed(frame, now=100)
    assert (turn.view, turn.deadline) == (view, 129)
    talk.answer(turn, CALL)
    assert talk.feed(frame, now=101) is None
    assert talk.take_replies() == [{"type": "act", "id": "t", "action": "call"}]
