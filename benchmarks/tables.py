"""100 heads-up tables of simple bots at once, on loopback: `python -m benchmarks.tables [SECONDS]`.

A response is timed from a bot's `act` to the table's next message, as the bots' process sees it, so
it includes the queues at both ends. Flat out, the server is never idle and each answer waits behind
those of the other 99 tables: that is the worst case.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from typing import NamedTuple

import numpy as np
import psutil
from websockets.asyncio.client import connect

from benchmarks.support import print_markdown

TABLES = 100
WARM_UP = 0.25  # of the run: caches fill, and nothing is measured


class Load(NamedTuple):
    house: str  # `--bots`
    guests: int  # at each table
    think: float = 0.0  # a guest's mean seconds for an action


LOADS = {
    "two guests, flat out": Load("none", 2),
    "a guest and the house's `random`, flat out": Load("random", 1),
    "two guests who take 0.1 s": Load("none", 2, think=0.1),
}


class Tally:
    def __init__(self, bots: int) -> None:
        self.all_seated = asyncio.Barrier(bots + 1)
        self.responses: list[float] = []
        self.hands = 0
        self.acted_at: dict[str, float] = {}  # by table


def choose(legal: dict[str, dict[str, int]], rng: random.Random) -> dict[str, object]:
    action = rng.choice(list(legal))
    return {"action": action, "to": legal[action].get("min")}


async def play(url: str, counts_hands: bool, think: float, tally: Tally) -> None:
    rng = random.Random(f"{url}{counts_hands}"[-12:])
    async with connect(url, proxy=None, compression=None, open_timeout=60) as socket:
        await socket.send(json.dumps({"type": "hello", "protocol": 1}))
        async for frame in socket:
            if (acted_at := tally.acted_at.pop(url, None)) is not None:
                tally.responses.append(time.perf_counter() - acted_at)
            message = json.loads(frame)
            if message["type"] == "turn":
                if think:
                    await asyncio.sleep(rng.uniform(0, 2 * think))
                answer = {"type": "act", "id": message["id"], **choose(message["legal"], rng)}
                tally.acted_at[url] = time.perf_counter()
                await socket.send(json.dumps(answer))
            elif message["type"] == "hand":
                tally.hands += counts_hands
            elif message["type"] == "welcome":
                await tally.all_seated.wait()
            else:
                raise RuntimeError(f"unexpected: {frame!r}")


async def measure(page: str, server: psutil.Process, load: Load, seconds: float) -> list[str]:
    tally, base = Tally(TABLES * load.guests), page.replace("http", "ws", 1)
    async with asyncio.TaskGroup() as group:
        bots = [
            group.create_task(play(f"{base}tables/t{table}", guest == 0, load.think, tally))
            for table in range(TABLES)
            for guest in range(load.guests)
        ]
        await tally.all_seated.wait()
        await asyncio.sleep(WARM_UP * seconds)
        tally.responses, tally.hands = [], 0
        memory, cpu = server.memory_info().rss, sum(server.cpu_times()[:2])
        started = time.perf_counter()
        await asyncio.sleep((1 - WARM_UP) * seconds)
        elapsed, responses = time.perf_counter() - started, np.array(tally.responses)
        median, worst = 1000 * np.percentile(responses, [50, 99])
        row = [
            f"{tally.hands:,}",
            f"{len(responses) / elapsed:,.0f}",
            f"{median:.1f} ms",
            f"{worst:.1f} ms",
            f"{1e6 * (sum(server.cpu_times()[:2]) - cpu) / len(responses):.0f} µs",
            f"{memory / 1e6:.1f} → {server.memory_info().rss / 1e6:.1f} MB",
        ]
        for bot in bots:
            bot.cancel()
    return row


def run(load: Load, seconds: float) -> list[str]:
    names = ",".join(f"t{table}" for table in range(TABLES))
    command = [sys.executable, "-m", "regretless", "serve", "--port", "0", "--bots", load.house]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--no-keep", "--tables", names], text=True, **pipes) as server:
        try:
            page = server.stdout.readline().strip()
            return asyncio.run(measure(page, psutil.Process(server.pid), load, seconds))
        finally:
            server.kill()


def main() -> None:
    seconds = float(sys.argv[1]) if len(sys.argv) > 1 else 12
    headings = ["At each table", "Hands", "Responses a second", "Median", "99th percentile"]
    print_markdown(
        [*headings, "Server CPU a response", "Server memory"],
        ([label, *run(load, seconds)] for label, load in LOADS.items()),
    )


if __name__ == "__main__":
    main()
