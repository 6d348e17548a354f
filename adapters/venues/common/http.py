"""POSTing JSON, in a way that tells a request that never left from one that may have arrived."""

import asyncio
import http.client
import json
import socket
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import SplitResult

from regretless.adapters.venues.common.frames import MAX_FRAME_BYTES, Frame, decode
from regretless.adapters.venues.common.trace import Trace
from regretless.games.support import product

USER_AGENT = f"{product.NAME}/{product.VERSION}"  # venues may block a library's default

_TIMEOUT = 30.0
_KEEP_ALIVE = 2.0  # seconds: a server may drop an older connection just as we use it


class NotSent(Exception):
    """No connection was made, so the request is safe to repeat."""


class FateUnknown(Exception):
    """The request may or may not have been carried out."""


class Response(NamedTuple):
    status: int
    body: Frame  # empty unless it was a JSON object
    retry_after: float = 0.0


class HttpClient:
    """One request at a time, to one host. It follows no redirect, since requests carry keys."""

    def __init__(self, url: SplitResult, trace: Trace, bearer: str | None = None) -> None:
        secure = url.scheme in ("https", "wss")
        kind = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        self._connection = kind(url.netloc, timeout=_TIMEOUT)
        self._trace, self._last_used = trace, 0.0
        self._headers = {"Content-Type": "application/json", "User-Agent": USER_AGENT}
        if bearer:
            self._headers["Authorization"] = f"Bearer {bearer}"

    async def post(self, path: str, body: Frame) -> Response:
        self._trace.write("out", path, body)
        try:
            response = await asyncio.to_thread(self._post, path, json.dumps(body).encode())
        except (NotSent, FateUnknown) as error:
            self._trace.write("note", path, repr(error))
            raise
        if response.status != http.HTTPStatus.OK:
            self._trace.write("note", path, f"HTTP {response.status}")
        self._trace.write("in", path, response.body)
        return response

    def close(self) -> None:
        """Also wakes a thread that still waits for an answer."""
        if (open_socket := self._connection.sock) is not None:
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)
            open_socket.close()

    def _post(self, path: str, body: bytes) -> Response:
        connection = self._connection
        try:
            if connection.sock is None or time.monotonic() - self._last_used > _KEEP_ALIVE:
                connection.close()
                connection.connect()
        except OSError as error:
            connection.close()
            raise NotSent(error.strerror or str(error)) from error
        try:
            connection.request("POST", path, body, self._headers)
            answer = connection.getresponse()
            if (answer.length or 0) > MAX_FRAME_BYTES:
                raise http.client.HTTPException("the reply is too long")
            text = answer.read(MAX_FRAME_BYTES)
            if not answer.isclosed():
                raise http.client.HTTPException("the reply is too long, or was cut short")
        except (OSError, http.client.HTTPException) as error:
            connection.close()
            raise FateUnknown(type(error).__name__) from error
        self._last_used = time.monotonic()
        wait = answer.getheader("Retry-After", "")
        return Response(answer.status, decode(text) or {}, float(wait) if wait.isdecimal() else 0)
