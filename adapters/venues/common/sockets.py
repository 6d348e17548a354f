"""The thin layer that moves a protocol's frames over a WebSocket, and the table built on it."""

import asyncio
import json
import logging
import time
from abc import abstractmethod
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import SplitResult

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from regretless.adapters.pacing import Quota
from regretless.adapters.table import Event, Turn
from regretless.adapters.venues.common.frames import MAX_FRAME_BYTES, decode
from regretless.adapters.venues.common.http import USER_AGENT
from regretless.adapters.venues.common.keys import Secrets, proxy_for
from regretless.adapters.venues.common.protocol import PlayingProtocol, SocketProtocol
from regretless.adapters.venues.common.table import VenueTable
from regretless.adapters.venues.common.trace import WireTrace
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.actions import Action

# At the debug level websockets logs whole headers and frames, keys and all.
_QUIET = logging.getLogger(f"{__name__}.websockets")
_QUIET.setLevel(logging.WARNING)

RATE_LIMITED = (429, 1008, 4009)
_VENUES_OWN_CODES = 4000
_GOODBYE = 3.0


class Closed(NamedTuple):
    code: int  # a close code, the HTTP status of a refusal, or 0 if there was neither
    reason: str


class _Connect(connect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc  # following one would hand our key to another host


class Channel:
    def __init__(
        self,
        name: str,
        protocol: SocketProtocol,
        emit: Callable[[Event], None],
        trace: WireTrace,
        secrets: Secrets,
        frames_per_second: int,
        haste: float,
    ) -> None:
        self._name, self._protocol, self._emit = name, protocol, emit
        self._trace, self._secrets, self._haste = trace, secrets, haste
        self._frames = Quota(frames_per_second, 1 / haste)
        self._socket: ClientConnection | None = None
        self._sending = asyncio.Lock()

    async def converse(self, url: str, proxy: str | None, **options: Any) -> Closed:
        """Connect once, and carry frames until the protocol finishes or the connection ends."""
        self._protocol.greeted = False
        try:
            async with _Connect(
                url,
                user_agent_header=USER_AGENT,
                max_size=MAX_FRAME_BYTES,
                close_timeout=2,
                proxy=proxy,
                logger=_QUIET,
                **options,
            ) as self._socket:
                self._trace.write("note", self._name, "connected")
                self._protocol.opened()
                await self._listen(self._socket)
            closed = Closed(1000, "finished")
        except ConnectionClosed as error:
            closed = Closed(error.rcvd.code if error.rcvd else 0, str(error))
        except InvalidStatus as error:
            closed = Closed(error.response.status_code, f"HTTP {error.response.status_code}")
        except (OSError, EOFError, WebSocketException) as error:
            closed = Closed(0, str(error) or type(error).__name__)
        finally:
            self._socket = None
        self._trace.write("note", self._name, closed.reason)
        if self._protocol.failure:
            raise self._protocol.failure
        return closed._replace(reason=self._secrets.strike(closed.reason))

    async def flush(self) -> None:
        """Send what the protocol has to say. A lost connection is left for `converse` to find."""
        outbox = self._protocol.outbox
        async with self._sending:
            while outbox and self._socket is not None:
                if wait := self._frames.wait(time.monotonic()):
                    await asyncio.sleep(wait)
                    continue
                self._frames.use(time.monotonic())
                frame = outbox.pop(0)
                self._trace.write("out", self._name, frame)
                with suppress(ConnectionClosed):
                    await self._socket.send(json.dumps(frame))

    async def _listen(self, socket: ClientConnection) -> None:
        protocol, wake_at = self._protocol, None
        await self.flush()
        while not protocol.finished:
            if protocol.alarm is not None:
                wake_at = asyncio.get_running_loop().time() + protocol.alarm / self._haste
                protocol.alarm = None
            try:
                async with asyncio.timeout_at(wake_at):
                    text = await socket.recv()
            except TimeoutError:
                wake_at = None
                protocol.wake()
            else:
                self._receive(text)
            await self.flush()

    def _receive(self, text: str | bytes) -> None:
        # Striking keys out first keeps one that the venue echoes from every log and message.
        text = self._secrets.strike(
            text if isinstance(text, str) else text.decode(errors="replace")
        )
        frame = decode(text)
        self._trace.write("in", self._name, "not a JSON object" if frame is None else frame)
        if frame is not None:
            for event in self._protocol.feed(frame, time.monotonic()):
                self._emit(event)


class SocketTable(VenueTable):
    """A task of its own serves the sockets, so that pings are answered while the policy thinks."""

    frames_per_second: int  # a little under the venue's limit

    def __init__(self, settings: VenueSettings, url: SplitResult, *keys: str) -> None:
        super().__init__(settings, *keys)
        self._url, self._proxy = url._replace(fragment=""), proxy_for(url)
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()
        self._playing: tuple[PlayingProtocol, Channel] | None = None

    @abstractmethod
    async def _serve(self) -> None:
        """Connect, reconnect and play until there is no more to play."""

    @abstractmethod
    async def _say_goodbye(self) -> None:
        """Give up the seat, or the place in a queue, while the sockets are still open."""

    @property
    def in_hand(self) -> bool:
        unreported = not self._events.empty()
        return unreported or (self._playing is not None and self._playing[0].in_hand)

    async def events(self) -> AsyncGenerator[Event, None]:
        self._trace.open()
        serving = asyncio.create_task(self._serve())
        serving.add_done_callback(lambda _: self._events.put_nowait(None))
        try:
            while (event := await self._events.get()) is not None:
                if not isinstance(event, Turn) or self._is_open(event):
                    yield event
            serving.result()
        finally:
            try:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._say_goodbye(), _GOODBYE)
            finally:
                serving.cancel()
                await asyncio.gather(serving, return_exceptions=True)
                self._trace.close()

    async def act(self, turn: Turn, action: Action) -> None:
        if self._playing is not None:
            protocol, channel = self._playing
            protocol.answer(turn, action)
            await channel.flush()

    def _note_close(self, closed: Closed) -> None:
        """A close code of the venue's own is an error, where a dropped connection is none."""
        if closed.code >= _VENUES_OWN_CODES:
            self.ledger.error(self.venue, closed.reason)

    def _is_open(self, turn: Turn) -> bool:
        request = self._playing[0].request if self._playing else None
        return request is not None and request.id == turn.id

    def _channel(self, name: str, protocol: SocketProtocol) -> Channel:
        emit, rate, haste = self._events.put_nowait, self.frames_per_second, self.settings.haste
        return Channel(name, protocol, emit, self._trace, self._secrets, rate, haste)
