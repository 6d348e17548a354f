"""A seat at a WebSocket table, kept through lost connections."""

import asyncio
import logging
import ssl
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from regretless.adapters.pacing import Backoff
from regretless.adapters.table import Event, HandEnded, Table, Turn
from regretless.adapters.websocket.access import is_loopback
from regretless.adapters.websocket.conversation import Conversation
from regretless.adapters.websocket.link import library_log
from regretless.adapters.websocket.messages import (
    DEFAULT_TABLE,
    HEARTBEAT_SECONDS,
    MAX_SERVER_MESSAGE_BYTES,
    Refusal,
    encode,
)
from regretless.adapters.websocket.requests import player_name
from regretless.games.rules.actions import Action
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.text import quoted

log = logging.getLogger(__name__)

_FIRST_DELAY, _LONGEST_DELAY = 0.05, 5.0
_FIRST_PATIENCE = 5.0  # for a server that has never answered: its address is probably wrong
_WELCOME_SECONDS = 60.0  # opening a table loads its bots
_GOODBYE_SECONDS = 2.0
_MOST_UNREAD_EVENTS = 1000

_Inbox = asyncio.Queue[Event | Exception | None]  # None ends the match


class WebSocketTable(Table):
    """Reconnects into the same seat and hand for up to `patience` seconds."""

    default_think = 1.0

    def __init__(
        self,
        url: str,
        name: str = "regretless",
        join_token: str | None = None,
        hands: int | None = None,
        patience: float = 120.0,
    ) -> None:
        self._url = _table_url(url, join_token)
        parts = urlsplit(self._url)
        self._address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        self._local = is_loopback(parts.hostname or "")
        self._talk = Conversation(player_name(name), hands)
        self._patience = patience
        self._socket: ClientConnection | None = None
        self._hellos = self._welcomes = 0
        self._last_hands: list[HandEnded] = []

    @property
    def game(self) -> None:
        return None

    async def events(self) -> AsyncGenerator[Event, None]:
        # A task of its own reads on while we think, so a cut is mended before the answer is due.
        inbox = _Inbox(_MOST_UNREAD_EVENTS)
        reader = asyncio.create_task(self._fill(inbox))
        try:
            while (event := await inbox.get()) is not None:
                if isinstance(event, Exception):
                    raise event
                yield event
        finally:
            try:
                if self._socket is not None and self._talk.farewell is None:
                    await self._leave(self._socket, inbox)
            finally:
                reader.cancel()
                await asyncio.wait([reader])
                while not inbox.empty():
                    self._keep_if_a_hand(inbox.get_nowait())

    def last_hands(self) -> list[HandEnded]:
        return self._last_hands

    async def act(self, turn: Turn, action: Action) -> None:
        self._talk.answer(turn, action)
        await self._send_replies()

    def summary(self) -> Mapping[str, Any]:
        return {
            "table": self._talk.table,
            "reconnections": max(self._welcomes - 1, 0),
            "timeouts": self._talk.timeouts,
        }

    async def _leave(self, socket: ClientConnection, inbox: _Inbox) -> None:
        """The next hand may have been dealt already. The table folds it, and says what it cost."""
        try:
            async with asyncio.timeout(_GOODBYE_SECONDS):
                await socket.send(encode({"type": "leave"}))
                while isinstance(event := await inbox.get(), Turn | HandEnded):
                    self._keep_if_a_hand(event)
        except (ConnectionClosed, TimeoutError):
            log.warning("left before the end of a hand, which is not in the report")

    def _keep_if_a_hand(self, event: object) -> None:
        if isinstance(event, HandEnded):
            self._last_hands.append(event)

    async def _fill(self, inbox: _Inbox) -> None:
        try:
            await self._stay_connected(inbox)
        except Exception as error:
            await inbox.put(error)
        else:
            log.info("left the table", extra={"reason": self._talk.farewell})
            await inbox.put(None)

    async def _stay_connected(self, inbox: _Inbox) -> None:
        backoff, lost_at = Backoff(_FIRST_DELAY, _LONGEST_DELAY), time.monotonic()
        while self._talk.farewell is None:
            welcomes = self._welcomes
            try:
                await self._converse(inbox)
            except (OSError, WebSocketException, BadInput) as error:
                reason = self._worth_retrying(error)
                if self._welcomes > welcomes:
                    backoff.reset()
                    lost_at = time.monotonic()
                    log.warning("connection lost; reconnecting", extra={"table": self._address})
                patience = self._patience if self._hellos else min(self._patience, _FIRST_PATIENCE)
                if time.monotonic() - lost_at >= patience:
                    raise RegretlessError(f"cannot reach {self._address}: {reason}") from error
                await asyncio.sleep(backoff.next())

    def _worth_retrying(self, error: Exception) -> str:
        """Why the connection failed. Raises an error if another try would fail alike."""
        if isinstance(error, Refusal):
            if error.code == "unknown_token":
                log.warning("the table no longer knows our seat; asking for a new one")
                self._talk.forget_seat()
            elif not (error.code == "table_full" and self._hellos > 1):  # perhaps with our ghost
                raise RegretlessError(f"{self._address} turned us away: {error}") from error
        elif isinstance(error, InvalidStatus):
            if (status := error.response.status_code) < 500:
                words = quoted(bytes(error.response.body).decode(errors="replace").strip(), 200)
                raise RegretlessError(f"{self._address} answered HTTP {status}: {words}") from error
        elif isinstance(error, BadInput | ssl.SSLCertVerificationError):
            raise RegretlessError(f"{self._address}: {error}") from error
        return str(error) or "no answer"

    async def _converse(self, inbox: _Inbox) -> None:
        socket = await connect(
            self._url,
            compression=None,
            proxy=None if self._local else True,
            ping_interval=HEARTBEAT_SECONDS,
            ping_timeout=HEARTBEAT_SECONDS,
            close_timeout=_GOODBYE_SECONDS,
            max_size=MAX_SERVER_MESSAGE_BYTES,
            logger=library_log,
        )
        try:
            self._socket = socket
            self._hellos += 1
            await socket.send(encode(self._talk.hello()))
            async with asyncio.timeout(_WELCOME_SECONDS):
                while not self._talk.seated and self._talk.farewell is None:
                    await self._receive(socket, inbox)
            self._welcomes += 1
            while self._talk.farewell is None:
                await self._receive(socket, inbox)
        finally:
            self._socket = None
            await socket.close()

    async def _receive(self, socket: ClientConnection, inbox: _Inbox) -> None:
        if (event := self._talk.feed(await socket.recv(), time.monotonic())) is not None:
            await inbox.put(event)
        await self._send_replies()

    async def _send_replies(self) -> None:
        for reply in self._talk.take_replies():
            if self._socket is not None:
                with suppress(ConnectionClosed):  # the table will ask again when we are back
                    await self._socket.send(encode(reply))


def _table_url(url: str, join_token: str | None) -> str:
    """The address in full: with a table, and with the join token if there is one."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("ws", "wss") or not parts.hostname or parts.port == 0:
            raise ValueError("it needs a host")
        parts.hostname.encode("idna")
    except ValueError as error:
        raise BadInput(
            f"{quoted(url.partition('?')[0], 200)} is not like ws://HOST:PORT/tables/NAME: {error}"
        ) from error
    query = {key: values[-1] for key, values in parse_qs(parts.query).items()}
    path = parts.path.rstrip("/")
    if "/tables/" not in path:
        path = f"{path.removesuffix('/tables')}/tables/{query.pop('table', DEFAULT_TABLE)}"
    if join_token:
        query["join"] = join_token
    return parts._replace(path=path, query=urlencode(query), fragment="").geturl()
