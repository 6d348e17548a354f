"""The server's wire: it checks who connects and what they send, and knows nothing of dealing."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Protocol
from urllib.parse import parse_qs, urlencode

from websockets import http11
from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from regretless.adapters.websocket.access import Access
from regretless.adapters.websocket.link import Link, library_log
from regretless.adapters.websocket.messages import (
    DEFAULT_TABLE,
    HEARTBEAT_SECONDS,
    MAX_REQUEST_BYTES,
    Message,
    Refusal,
    encode,
)
from regretless.adapters.websocket.requests import (
    Act,
    Hello,
    Request,
    Signal,
    parse_hello,
    parse_request,
    table_name,
)
from regretless.adapters.websocket.site import Site, response
from regretless.games.support.errors import Malformed, RegretlessError

log = logging.getLogger(__name__)

MAX_CONNECTIONS = 900  # under the common limit of 1,024 open files, with room for logs
HELLO_SECONDS = 10.0
CHATTER_BURST, CHATTER_PER_SECOND = 100, 20
_CLOSE_SECONDS = 3.0


class Visit(Protocol):
    """One connection's stay at a table."""

    def begin(self) -> None:
        """The welcome has reached the client."""

    def receive(self, request: Request) -> None:
        """May raise a Refusal, which the client hears and outlives."""

    def end(self) -> None: ...


class Host(Protocol):
    async def welcome(self, table: str, hello: Hello, link: Link) -> Visit:
        """Send the welcome, or raise a Refusal."""

    def tables(self) -> Sequence[Message]: ...


class _Allowance:
    """A token bucket for every message that does not move a hand on."""

    def __init__(self) -> None:
        self._left, self._counted_at = float(CHATTER_BURST), time.monotonic()

    def spend(self) -> None:
        now = time.monotonic()
        earned = (now - self._counted_at) * CHATTER_PER_SECOND
        self._left, self._counted_at = min(self._left + earned, CHATTER_BURST) - 1, now
        if self._left < 0:
            raise Refusal("flood", f"over {CHATTER_PER_SECOND} messages a second besides actions")


class TableServer:
    def __init__(self, host: Host, access: Access, site: Site) -> None:
        self._host, self._access, self._site = host, access, site
        self._connections = 0

    @asynccontextmanager
    async def listening(self, address: str, port: int) -> AsyncIterator[int]:
        """Yields the port, which the system picks if it is 0."""
        try:
            server = await serve(
                self._handle,
                address,
                port,
                process_request=self._route,
                compression=None,
                server_header=None,
                ping_interval=HEARTBEAT_SECONDS,
                ping_timeout=2 * HEARTBEAT_SECONDS,
                close_timeout=_CLOSE_SECONDS,
                max_size=MAX_REQUEST_BYTES,
                logger=library_log,
                backlog=MAX_CONNECTIONS,
            )
        except (OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise RegretlessError(f"cannot listen on {address} port {port}: {reason}") from error
        try:
            yield next(iter(server.sockets)).getsockname()[1]
        finally:
            server.close()
            # Browsers hold spare connections open, and we need not wait for those.
            await asyncio.wait([asyncio.create_task(server.wait_closed())], timeout=_CLOSE_SECONDS)

    def _route(self, _: ServerConnection, request: http11.Request) -> http11.Response | None:
        """Answer plain HTTP, or return None to let a WebSocket through."""
        path, join = _path_and_token(request)
        host, origin, upgrade = (
            ",".join(request.headers.get_all(name)) for name in ("Host", "Origin", "Upgrade")
        )
        try:
            self._access.check_site(host, origin or None)
            if path == "/tables.json":
                self._access.check_token(join)
                return response(HTTPStatus.OK, encode(self._host.tables()), ".json")
        except Refusal as refusal:
            return response(HTTPStatus.FORBIDDEN, f"{refusal}\n")
        names_table = path.startswith("/tables/")
        if upgrade.lower() == "websocket" and (names_table or path == "/"):
            if self._connections >= MAX_CONNECTIONS:
                return response(HTTPStatus.SERVICE_UNAVAILABLE, "too many connections\n")
            return None
        if names_table:
            query = {"table": _table_in(path)} | ({"join": join} if join else {})
            location = f"../?{urlencode(query, errors='replace')}"
            return response(HTTPStatus.SEE_OTHER, "", Location=location)
        return self._site.get(path)

    async def _handle(self, connection: ServerConnection) -> None:
        link, visit = Link(connection), None
        self._connections += 1
        try:
            visit = await self._greet(connection, link)
            # A pong proves that the welcome, with its token, has arrived. Without this a cut just
            # now would leave a seat that nobody can ever claim.
            async with asyncio.timeout(HELLO_SECONDS):
                await (await connection.ping())
            visit.begin()
            await self._listen(connection, link, visit)
        except (Refusal, Malformed) as error:
            link.close(_error_message(error))
        except TimeoutError:
            link.close(Refusal("too_slow", f"no hello or pong in {HELLO_SECONDS:g} s").message())
        except ConnectionClosed:
            pass
        except Exception:
            log.exception("a connection failed")
        finally:
            self._connections -= 1
            if visit is not None:
                visit.end()

    async def _greet(self, connection: ServerConnection, link: Link) -> Visit:
        assert connection.request is not None
        path, join = _path_and_token(connection.request)
        async with asyncio.timeout(HELLO_SECONDS):
            frame = await connection.recv()
        self._access.check_token(join)
        return await self._host.welcome(table_name(_table_in(path)), parse_hello(frame), link)

    async def _listen(self, connection: ServerConnection, link: Link, visit: Visit) -> None:
        allowance = _Allowance()
        async for frame in connection:
            try:
                request = parse_request(frame)
                if request is Signal.PING:
                    link.send({"type": "pong"})
                else:
                    visit.receive(request)
                if isinstance(request, Act):
                    continue
            except (Refusal, Malformed) as error:
                link.send(_error_message(error))
            allowance.spend()


def _error_message(error: Refusal | Malformed) -> Message:
    return (error if isinstance(error, Refusal) else Refusal("malformed", str(error))).message()


def _path_and_token(request: http11.Request) -> tuple[str, str]:
    path, _, query = request.path.partition("?")
    return path.rstrip("/") or "/", parse_qs(query).get("join", [""])[-1]


def _table_in(path: str) -> str:
    return DEFAULT_TABLE if path == "/" else path.removeprefix("/tables/")
