"""A real server on loopback, and clients that play it."""

import asyncio
import functools
import json
import subprocess
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import asynccontextmanager, contextmanager
from typing import NamedTuple

from websockets.asyncio.client import connect

from regretless.adapters.table import Turn
from regretless.adapters.websocket.access import Access
from regretless.bot.hosting.lobby import Lobby
from regretless.bot.hosting.service import hosting
from regretless.bot.hosting.settings import TableSettings
from regretless.games.cards import parse_cards
from regretless.games.rules.deals import Deal
from regretless.games.rules.presets import HUNL
from tests.support import REGRETLESS

PATIENCE = 60


def in_loop(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        asyncio.run(test(*arguments, **fixtures))

    return run


class Server(NamedTuple):
    lobby: Lobby
    port: int
    hands: list  # as the dealer recorded them, with every card

    @property
    def table(self):
        return self.lobby["main"]

    @property
    def page(self):
        return f"http://127.0.0.1:{self.port}/"

    def url(self, table="main"):
        return f"ws://127.0.0.1:{self.port}/tables/{table}"


@asynccontextmanager
async def serving(game=HUNL, *, access=None, port=0, lobby=None, **rules):
    hands = []
    settings = TableSettings(game, **{"pace": 0, "think": 0, "clock": PATIENCE} | rules)
    lobby = Lobby(settings, sink=hands.append, **lobby or {})
    async with hosting(lobby, access or Access(), "127.0.0.1", port) as port:
        yield Server(lobby, port, hands)
    assert lobby.failure is None or "log" in lobby.failure


@contextmanager
def serving_aside(*arguments, **rules):
    """As `serving`, on a thread of its own, for a test that drives a browser."""
    started, stop = Future(), threading.Event()

    async def serve():
        async with serving(*arguments, **rules) as server:
            started.set_result(server)
            await asyncio.to_thread(stop.wait)

    with ThreadPoolExecutor() as pool:
        done = pool.submit(asyncio.run, serve())
        try:
            wait([started, done], return_when=FIRST_COMPLETED)
            yield done.result() if done.done() else started.result()
        finally:
            stop.set()
    done.result()


def won_by_position(*order):
    """Lobby options under which the positions in `order` hold the best hands, best first."""
    holes = dict(zip(order, ("AsAh", "KsKh", "QsQh"), strict=False))

    def deal(game, _number):
        spare = iter(("4s5h", "4h5s", "4d5c"))
        cards = "".join(holes.get(at) or next(spare) for at in range(game.players))
        return Deal.from_cards(game, parse_cards(f"{cards}2c7d9hJcTs"))

    return {"deals_for": lambda _: deal}


@contextmanager
def serve_command(*arguments):
    """Yields the process and the page's address."""
    command = [*REGRETLESS, "serve", "--port", "0", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()
            yield process, address
        finally:
            process.kill()


class Wire:
    """A client that speaks the protocol by hand, and keeps every frame."""

    def __init__(self, socket):
        self.socket, self.frames, self.unread = socket, [], []

    @classmethod
    async def open(cls, url, **options):
        return cls(await connect(url, proxy=None, max_queue=None, **options))

    @classmethod
    async def greet(cls, url, **hello):
        wire = await cls.open(url)
        await wire.send("hello", **{"protocol": 1} | hello)
        return wire

    @classmethod
    async def join(cls, url, **hello):
        wire = await cls.greet(url, **hello)
        wire.welcome = await wire.next()
        assert wire.welcome["type"] == "welcome", wire.welcome
        await wire.send("ping")  # by its answer, the server has taken us in
        early = []
        while (message := await wire.next())["type"] != "pong":
            early.append(message)
        wire.unread = early
        return wire

    async def send(self, kind, **fields):
        await self.socket.send(json.dumps({"type": kind, **fields}))

    async def next(self):
        if self.unread:
            return self.unread.pop(0)
        self.frames.append(await asyncio.wait_for(self.socket.recv(), PATIENCE))
        return json.loads(self.frames[-1])

    async def until(self, *kinds):
        while (message := await self.next())["type"] not in kinds:
            pass
        return message

    async def refusal(self):
        error = await self.until("error")
        return error["code"], error["message"]

    async def play(self, choose=lambda turn: {"action": "call"}, until=None):
        """Answer turns until the table says goodbye or a message passes `until`."""
        while (message := await self.next())["type"] != "bye" and not (until and until(message)):
            assert message["type"] != "error", message
            if message["type"] == "turn":
                await self.send("act", id=message["id"], **choose(message))
        return message

    def cut(self):
        self.socket.transport.abort()


def at_random(rng):
    def choose(turn):
        action, sizes = rng.choice(list(turn["legal"].items()))
        if action != "raise":
            return {"action": action}
        return {"action": action, "to": rng.choice([sizes["min"]] * 5 + [sizes["max"]])}

    return choose


async def play_through(table, choose):
    """Drive one of our own clients. Returns each HandEnded."""
    ended = []
    async for event in table.events():
        if isinstance(event, Turn):
            await table.act(event, choose(event.view))
        else:
            ended.append(event)
    return ended


async def eventually(condition):
    for _ in range(100 * PATIENCE):
        if condition():
            return
        await asyncio.sleep(0.01)
    raise TimeoutError
