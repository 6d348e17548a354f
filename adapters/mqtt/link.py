"""A connection to a broker that never keeps its caller waiting."""

import asyncio
import json
import logging
import socket
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self

import aiomqtt

from regretless.adapters.mqtt.broker import PASSWORD_VARIABLE, USERNAME_VARIABLE, Broker
from regretless.adapters.mqtt.outbox import Outbox, Publication
from regretless.adapters.pacing import Backoff

log = logging.getLogger(__name__)
_library_log = logging.Logger("aiomqtt", logging.CRITICAL)  # its failures are reported here

STATUS = "status"
COMMANDS = "commands"

_BATCH = 200
_TICK = 0.05
_KEEPALIVE = 15
_FLUSH = 10.0  # seconds at most, on closing, for a live broker to take what is waiting
_FIRST_CONTACT = 2.0  # and for one that has yet to answer


class MqttLink:
    """Publishes JSON under the broker's prefix, and reconnects for as long as it is open.

    It has a thread and an event loop of its own. So a slow broker cannot delay play, and the loop
    can be the selector kind that aiomqtt needs, which is not the default on Windows.
    """

    def __init__(self, broker: Broker, on_command: Callable[[bytes], None] | None = None) -> None:
        """Without `on_command`, which runs on the caller's loop, nothing is subscribed to."""
        self._broker, self._on_command = broker, on_command
        self._outbox = Outbox()
        self._unconfirmed: list[Publication] = []
        self._closing = self._connected = False
        self._complaint = ""
        self._thread = threading.Thread(target=self._serve, name="mqtt", daemon=True)

    async def __aenter__(self) -> Self:
        self._callers_loop = asyncio.get_running_loop()
        self._thread.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closing = True
        await asyncio.to_thread(self._thread.join, _FIRST_CONTACT)
        if self._connected:
            await asyncio.to_thread(self._thread.join, _FLUSH)
        if lost := self._outbox.dropped + len(self._outbox) + len(self._unconfirmed):
            log.warning("some MQTT messages were not delivered", extra={"messages": lost})

    def publish(self, topic: str, payload: Mapping[str, Any], retain: bool = False) -> None:
        self._outbox.put(Publication(self._topic(topic), payload, retain))

    def _topic(self, name: str) -> str:
        return f"{self._broker.prefix}/{name}"

    def _serve(self) -> None:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._stay_connected())

    async def _stay_connected(self) -> None:
        backoff = Backoff(0.25, 10)
        while True:
            last_try = self._closing
            try:
                return await self._converse()
            except aiomqtt.MqttError as error:
                self._complain(error)
            if self._connected:
                backoff.reset()
            self._connected = False
            self._outbox.start_over(self._unconfirmed)
            self._unconfirmed = []
            if last_try:
                return None
            for _ in range(round(backoff.next() / _TICK)):
                await asyncio.sleep(0 if self._closing else _TICK)

    async def _converse(self) -> None:
        async with self._new_client() as client:
            if self._on_command is not None:
                await client.subscribe(self._topic(COMMANDS), qos=1)
            self._connected, self._complaint = True, ""
            log.info("connected to the MQTT broker", extra={"broker": str(self._broker)})
            listening = asyncio.create_task(self._listen(client))
            try:
                while not listening.done() and (self._outbox or not self._closing):
                    await self._send_batch(client, listening)
                if listening.done():
                    listening.result()
            finally:
                listening.cancel()

    async def _send_batch(self, client: aiomqtt.Client, listening: asyncio.Task[None]) -> None:
        self._unconfirmed = self._outbox.take(_BATCH)
        if not self._unconfirmed:
            await asyncio.sleep(_TICK)
            return
        sending = asyncio.gather(
            *[
                client.publish(topic, json.dumps(payload), qos=1, retain=retain)
                for topic, payload, retain in self._unconfirmed
            ],
            return_exceptions=True,
        )
        either: list[asyncio.Future[Any]] = [sending, listening]
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not sending.done():  # the connection is gone
            sending.cancel()
            await asyncio.gather(sending, return_exceptions=True)
            return
        for failure in filter(None, sending.result()):
            raise aiomqtt.MqttError(str(failure))
        self._unconfirmed = []

    async def _listen(self, client: aiomqtt.Client) -> None:
        """Ends, with an error, only when the connection does."""
        async for message in client.messages:
            # A retained command was meant for an earlier session.
            if self._on_command is not None and not message.retain:
                with suppress(RuntimeError):  # the caller's loop has closed
                    self._callers_loop.call_soon_threadsafe(self._on_command, message.payload)

    def _new_client(self) -> aiomqtt.Client:
        broker = self._broker
        will = aiomqtt.Will(self._topic(STATUS), json.dumps({"state": "offline"}), 1, retain=True)
        client = aiomqtt.Client(
            broker.host,
            broker.port,
            username=broker.username,
            password=broker.password,
            tls_context=broker.tls,
            will=will,
            keepalive=_KEEPALIVE,
            logger=_library_log,
            max_inflight_messages=_BATCH,
            max_queued_incoming_messages=100,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )
        client.pending_calls_threshold = 10 * _BATCH
        return client

    def _complain(self, error: aiomqtt.MqttError) -> None:
        """Once for each cause, however often it is retried."""
        cause = "the connection was lost" if self._connected else str(error)
        if "authorized" in cause or "password" in cause:
            cause += f": set {USERNAME_VARIABLE} and {PASSWORD_VARIABLE}"
        if cause != self._complaint:
            self._complaint = cause
            details = {"broker": str(self._broker), "cause": cause}
            log.warning("no MQTT broker for now; play goes on", extra=details)
