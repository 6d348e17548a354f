"""A real Mosquitto on a free loopback port, and someone who watches it."""

import asyncio
import getpass
import json
import socket
import subprocess
import time
from contextlib import asynccontextmanager, suppress

import aiomqtt

from tests.acpc.support import LOOPBACK, WAIT
from tests.support import system_program


class Mosquitto:
    def __init__(self, folder, *settings):
        with socket.create_server((LOOPBACK, 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"mqtt://{LOOPBACK}:{self.port}"
        self._config = folder / "mosquitto.conf"
        lines = [f"user {getpass.getuser()}", f"listener {self.port} {LOOPBACK}"]
        self._config.write_text("\n".join([*lines, *(settings or ["allow_anonymous true"]), ""]))
        self._process = None

    def start(self):
        command = [system_program("mosquitto"), "-c", self._config]
        self._process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        while self._process.poll() is None:
            with suppress(ConnectionError), socket.create_connection((LOOPBACK, self.port)):
                return self
            time.sleep(0.02)
        raise AssertionError("mosquitto did not start")

    def stop(self):
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


class Watcher:
    def __init__(self, client):
        self.client, self.heard = client, []

    def on(self, topic):
        return [payload for name, payload in self.heard if name == f"regretless/{topic}"]

    def state(self):
        return self.on("status")[-1]["state"] if self.on("status") else None

    async def command(self, text, retain=False):
        await self.client.publish("regretless/commands", text, qos=1, retain=retain)


@asynccontextmanager
async def watching(broker, **options):
    async def collect():
        async for message in client.messages:
            if not message.topic.matches("+/commands"):
                watcher.heard.append((message.topic.value, json.loads(message.payload)))

    async with aiomqtt.Client(LOOPBACK, broker.port, timeout=WAIT, **options) as client:
        await client.subscribe("#", qos=1)
        watcher, collecting = Watcher(client), asyncio.create_task(collect())
        try:
            yield watcher
        finally:
            collecting.cancel()
