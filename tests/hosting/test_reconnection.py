"""A seat outlives its connection."""

import asyncio
import random
import ssl
import subprocess
from contextlib import asynccontextmanager, suppress

import pytest

from regretless.adapters.table import Turn
from regretless.adapters.websocket import client
from regretless.adapters.websocket.client import WebSocketTable
from regretless.bot.hosting.settings import Stacks, with_players
from regretless.games.policy import Context
from regretless.games.rules.actions import CALL
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import RegretlessError
from regretless.policies.sparring.baselines import RandomPlayer
from tests.hosting.support import Wire, eventually, in_loop, play_through, serving
from tests.support import system_program


class Scissors:
    """A proxy that cuts connections at random, often in the middle of a frame or a handshake."""

    def __init__(self, port, chance):
        self.port, self.chance, self.cuts = port, chance, 0
        self.silent = set()
        self._rng, self._open = random.Random(5), set()

    @asynccontextmanager
    async def listening(self, tls=None):
        async with await asyncio.start_server(self._relay, "127.0.0.1", 0, ssl=tls) as proxy:
            yield f"{'wss' if tls else 'ws'}://127.0.0.1:{proxy.sockets[0].getsockname()[1]}"

    def go_silent(self):
        """Swallow everything on the present connections, as a dead network does."""
        self.silent |= self._open

    async def _relay(self, from_client, to_client):
        self._open.add(to_client)
        with suppress(OSError, asyncio.CancelledError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self.port)
            ends = to_client, to_server
            await asyncio.gather(
                self._pump(from_client, to_server, ends), self._pump(from_server, to_client, ends)
            )
        to_client.close()

    async def _pump(self, reader, writer, ends):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self._rng.random() < self.chance:
                    self.cuts += 1
                    writer.write(data[: self._rng.randrange(len(data) + 1)])
                    break
                if ends[0] not in self.silent:
                    writer.write(data)
        for end in ends:
            if ends[0] not in self.silent:
                end.close()


@in_loop
async def test_random_cuts_over_300_hands_lose_no_hand_and_no_chip(monkeypatch, caplog):
    monkeypatch.setattr(client, "_FIRST_DELAY", 0.001)
    caplog.set_level("ERROR")
    context = Context.seeded(3)

    def choose(view):
        return RandomPlayer().decide(view, context).draw(context.rng)

    game, names = with_players(HUNL, 3), ("ada", "bob", "cy")
    async with serving(game, hands=300, start_at=3, stacks=Stacks.CARRY, seed=4) as server:
        scissors = Scissors(server.port, chance=0.02)
        async with scissors.listening() as url:
            tables = [WebSocketTable(url, name) for name in names]
            heard = await asyncio.gather(*[play_through(table, choose) for table in tables])
    assert scissors.cuts > 45
    assert [hand.number for hand in server.hands] == list(range(300))
    stacks = dict.fromkeys(names, 20_000)
    for hand in server.hands:
        assert hand.game.stacks == tuple(stacks[name] for name in hand.names)
        assert sum(hand.net) == 0
        for name, net in zip(hand.names, hand.net, strict=True):
            stacks[name] = stacks[name] + net or 20_000
    totals = {}
    for name, table, ended in zip(names, tables, heard, strict=True):
        dealt = [it.seen_by(it.names.index(name)) for it in server.hands if name in it.names]
        assert [it.hand for it in ended] == dealt and len(dealt) > 180
        assert table.summary()["timeouts"] == 0 < table.summary()["reconnections"]
        totals[name] = sum(it.hand.net[it.position] for it in ended)
    assert totals == server.lobby.results()["main"]["net"]
    assert sum(totals.values()) == 0
    assert caplog.records == []


@in_loop
async def test_heartbeats_find_a_connection_that_died_in_silence(monkeypatch):
    monkeypatch.setattr(client, "HEARTBEAT_SECONDS", 0.5)
    monkeypatch.setattr(client, "_GOODBYE_SECONDS", 0.1)
    async with serving(bots=("call",), hands=1) as server:
        scissors = Scissors(server.port, chance=0)

        def choose(view):
            if view.round == 1:
                scissors.go_silent()
            return CALL

        async with scissors.listening() as url:
            table = WebSocketTable(url)
            [ended] = await play_through(table, choose)
    assert ended.hand.betting.showdown
    assert table.summary()["reconnections"] >= 1 and table.summary()["timeouts"] == 0


@in_loop
async def test_the_token_takes_back_the_seat_and_the_open_turn():
    async with serving(bots=("call",)) as server:
        first = await Wire.join(server.url())
        turn = await first.until("turn")
        first.cut()
        assert (await (await Wire.greet(server.url())).refusal())[0] == "table_full"
        guess = await Wire.greet(server.url(), token=first.welcome["token"][:-1])
        assert (await guess.refusal())[0] == "unknown_token"
        second = await Wire.join(server.url(), token=first.welcome["token"])
        again = await second.until("turn")
        assert (again["id"], again["view"]) == (turn["id"], turn["view"])
        assert again["deadline"] == pytest.approx(turn["deadline"], abs=1)
        await Wire.join(server.url(), token=first.welcome["token"])
        assert (await second.refusal())[0] == "replaced"


@in_loop
async def test_a_seat_left_too_long_goes_to_a_newcomer():
    async with serving(bots=("call",), hold=0) as server:
        first = await Wire.join(server.url(), name="ada")
        first.cut()
        await eventually(lambda: server.table.describe()["open_seats"])
        await (await Wire.join(server.url(), name="bob")).until("turn")
        back = await Wire.greet(server.url(), token=first.welcome["token"], after=-1)
        assert (await back.until("hand"))["hand"]["names"] == ["call", "ada"]
        assert "newcomer" in (await back.until("bye"))["reason"]


@in_loop
async def test_the_client_takes_a_new_seat_at_a_server_that_has_forgotten_it(monkeypatch):
    monkeypatch.setattr(client, "_FIRST_DELAY", 0.001)
    async with serving(bots=("call",)) as old, serving(bots=("call",)) as new:
        scissors = Scissors(old.port, chance=0)

        def choose(view):
            if view.hand == 2 and scissors.port == old.port:
                scissors.port = new.port
                old.table.seating.guests()[0].link._connection.transport.abort()
            return CALL

        async with scissors.listening() as url:
            ended = await play_through(WebSocketTable(url, hands=5), choose)
    assert [it.hand.number for it in ended] == [0, 1, 0, 1, 2]


@in_loop
async def test_closing_the_client_gives_up_its_seat():
    async with serving(bots=("call",)) as server:
        events = WebSocketTable(server.url()).events()
        assert isinstance(await anext(events), Turn)
        await events.aclose()
        await eventually(lambda: server.hands)
        assert server.table.describe()["players"] == ["call"]


@in_loop
async def test_the_client_says_why_it_gives_up():
    async def failure(url):
        with pytest.raises(RegretlessError) as raised:
            await play_through(WebSocketTable(url, join_token="hush-hush", patience=0.1), None)
        assert "hush" not in str(raised.value)
        return str(raised.value)

    async with serving(bots=("call", "call"), lobby={"names": ["main"]}) as server:
        assert "every seat is taken: watch, or try another table" in await failure(server.url())
        assert "no table 'side'; try main" in await failure(server.url("side"))
        assert "HTTP 404" in await failure(f"ws://127.0.0.1:{server.port}/elsewhere")
        scissors = Scissors(server.port, chance=1)
        async with scissors.listening() as url:
            assert "cannot reach" in await failure(url)


@pytest.fixture
def certificate(tmp_path):
    """For 127.0.0.1, with its key in the same file."""
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=table"
    options = "-addext subjectAltName=IP:127.0.0.1 -keyout -"
    command = [system_program("openssl"), *request.split(), *options.split()]
    path = tmp_path / "table.pem"
    path.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    return path


@in_loop
async def test_the_client_plays_through_a_tls_proxy_that_it_trusts(certificate, monkeypatch):
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(certificate)
    async with serving(bots=("call",)) as server, Scissors(server.port, 0).listening(tls) as url:
        with pytest.raises(RegretlessError, match="certificate"):
            await play_through(WebSocketTable(url), None)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert len(await play_through(WebSocketTable(url, hands=2), lambda _: CALL)) == 2
