"""What the mocks share: a thread to run on, dice for faults, and the truth to check against."""

import asyncio
import json
import random
import threading
import time
from collections import Counter, deque
from contextlib import suppress

from websockets.exceptions import ConnectionClosed

from regretless.games.rules.actions import CALL
from regretless.policies.sparring.baselines import RandomPlayer

LOOPBACK = "127.0.0.1"


def spot(view):
    """All that a policy is told about the play, in a form that can be compared."""
    return view.game, tuple(view.betting.actions()), view.position, view.hole, view.board


class Mock:
    """A venue on a loopback port, for the length of a `with` block.

    `faults` is the chance of each kind of trouble at each point where it could strike, and `haste`
    divides the venue's waits and quota periods as it does the client's.
    """

    deals_on = True  # whether hands go on without the client's asking

    def __init__(self, seed=0, faults=0.0, haste=1000.0):
        self.rng, self.faults, self.haste = random.Random(seed), faults, haste
        self.seen = Counter()  # faults caused, and other things that happened
        self.complaints = []  # each thing that the client did wrong, rejected actions included
        self.spots = set()  # the true state at each of the client's turns
        self.hands = {}  # by id: the true record, the client's position, and its net so far
        self.net = 0
        self.received = []
        self.reject_next = 0  # refuse this many actions, however legal
        self._arrivals = deque()
        self._tasks, self._seed, self._dice = set(), seed, {}
        self._crash = None

    def __enter__(self):
        self.loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self._thread.start()
        self.run(self.start())
        return self

    def __exit__(self, *_):
        self.run(self._shut_down())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()
        if self._crash:
            raise self._crash

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(60)

    def spawn(self, coroutine):
        task = asyncio.create_task(coroutine)
        self._tasks.add(task)
        task.add_done_callback(self._reap)
        return task

    def strikes(self, fault, weight=1.0):
        """Each fault has its own dice, so that the timing of one does not shift the rest."""
        if fault not in self._dice:
            self._dice[fault] = random.Random(f"{self._seed}/{fault}")
        struck = self._dice[fault].random() < self.faults * weight
        self.seen[fault] += struck
        return struck

    def house_action(self, betting):
        """Mostly calls, so that hands reach every street, and now and then anything at all."""
        if self.rng.random() < 0.55:
            return CALL if betting.to_call < 5 * betting.game.big_blind else betting.check_or_fold()
        if betting.max_raise and self.rng.random() < 0.3:
            return betting.nearest_raise(betting.min_raise + self.rng.randrange(50))
        mix = RandomPlayer().mix(betting)
        return self.rng.choices(list(mix), mix.values())[0]

    def settle(self, hand_id, record, position):
        self.net += record.net[position]
        self.hands[hand_id] = record, position, self.net

    def read_frame(self, text, per_second):
        now, frame = time.monotonic(), json.loads(text)
        self.received.append(frame)
        self._arrivals.append(now)
        while self._arrivals[0] < now - 1 / self.haste:
            self._arrivals.popleft()
        if len(self._arrivals) > per_second:
            self.complaints.append("too many frames a second")
        return frame

    def sent(self, kind):
        return [frame for frame in self.received if frame.get("type") == kind]

    async def pause(self, seconds):
        await asyncio.sleep(seconds / self.haste)

    def _reap(self, task):
        self._tasks.discard(task)
        if not task.cancelled():
            self._crash = self._crash or task.exception()

    async def _shut_down(self):
        await self.stop()
        others = asyncio.all_tasks() - {asyncio.current_task()}
        for task in others:
            task.cancel()
        await asyncio.gather(*others, return_exceptions=True)


async def tell(socket, frame):
    """Send a frame, which is simply lost if the client is away."""
    if socket is not None:
        with suppress(ConnectionClosed):
            await socket.send(frame if isinstance(frame, str) else json.dumps(frame))


async def read_request(reader):
    """The head of an HTTP request, its method and path, and its headers in lower case."""
    head = await reader.readuntil(b"\r\n\r\n")
    first, *lines = head.decode().strip().split("\r\n")
    headers = {name.lower(): value for name, value in (line.split(": ", 1) for line in lines)}
    return head, *first.split()[:2], headers


def http_response(status, body, extra=""):
    text = json.dumps(body)
    return f"HTTP/1.1 {status} X\r\nContent-Length: {len(text)}\r\n{extra}\r\n{text}".encode()


async def pump(reader, writer):
    try:
        while data := await reader.read(2**16):
            writer.write(data)
    finally:
        writer.close()
