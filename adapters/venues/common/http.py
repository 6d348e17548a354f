"""JSON over HTTP, in a way that tells a request that never left from one that may have arrived."""

import asyncio
import json
import ssl
import threading
import urllib.request
from concurrent.futures import Future
from contextlib import suppress
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import URLError
from urllib.parse import SplitResult

from regretless.adapters.venues.common.frames import MAX_FRAME_BYTES, Frame
from regretless.adapters.venues.common.keys import Secrets, proxy_for
from regretless.adapters.venues.common.trace import WireTrace
from regretless.games.support import product
from regretless.games.support.parsing import parse_json

USER_AGENT = f"{product.NAME}/{product.VERSION}"  # venues may block a library's default


class NotSent(Exception):
    """The request did not leave whole, so it is safe to repeat."""


class FateUnknown(Exception):
    """The request may or may not have been carried out."""


class Credential(NamedTuple):
    value: str
    header: str = "Authorization"
    prefix: str = "Bearer "


class Response(NamedTuple):
    status: int
    json: Any  # None unless the reply was JSON, whole
    headers: Message

    @property
    def body(self) -> Frame:
        return self.json if isinstance(self.json, dict) else {}

    def seconds(self, header: str = "Retry-After") -> float:
        return float(text) if (text := self.headers.get(header, "")).isdecimal() else 0


class HttpClient:
    """For one host. Its opener has no handler for redirects, since requests carry keys."""

    def __init__(
        self, url: SplitResult, trace: WireTrace, key: Credential | None = None, timeout: float = 30
    ) -> None:
        self._origin, self._trace = f"{url.scheme.replace('ws', 'http')}://{url.netloc}", trace
        self._headers = {"Content-Type": "application/json", "User-Agent": USER_AGENT}
        self._headers |= {key.header: key.prefix + key.value} if key else {}
        self._secrets = Secrets(key.value if key else "")
        self._opener, self._timeout = urllib.request.OpenerDirector(), timeout
        if proxy := proxy_for(url):
            self._opener.add_handler(urllib.request.ProxyHandler({"https": proxy}))
        self._opener.add_handler(
            urllib.request.HTTPSHandler(context=ssl.create_default_context())
            if self._origin.startswith("https")
            else urllib.request.HTTPHandler()
        )

    async def get(self, path: str) -> Response:
        return await self._request(path, None)

    async def post(self, path: str, body: Frame) -> Response:
        return await self._request(path, body)

    async def _request(self, path: str, body: Frame | None) -> Response:
        self._trace.write("out", path, body)
        data, outcome = None if body is None else json.dumps(body).encode(), Future[Response]()
        request = urllib.request.Request(self._origin + path, data, self._headers)
        outcome.set_running_or_notify_cancel()
        # Not `asyncio.to_thread`, whose thread would keep Ctrl-C waiting for a silent server.
        threading.Thread(target=self._send, args=(request, outcome), daemon=True).start()
        try:
            response = await asyncio.wrap_future(outcome)
        except (OSError, HTTPException) as error:
            self._trace.write("note", path, repr(error))
            if isinstance(error, URLError):  # urllib wraps only what fails before the reply is due
                raise NotSent(str(error.reason)) from error
            raise FateUnknown(type(error).__name__) from error
        if response.status != HTTPStatus.OK:
            self._trace.write("note", path, f"HTTP {response.status}")
        self._trace.write("in", path, response.json)
        return response

    def _send(self, request: urllib.request.Request, outcome: Future[Response]) -> None:
        try:
            with self._opener.open(request, timeout=self._timeout) as reply:
                text = reply.read(MAX_FRAME_BYTES).decode(errors="replace")
            body = None
            with suppress(ValueError):
                body = parse_json(self._secrets.strike(text))
            outcome.set_result(Response(reply.status, body, reply.headers))
        except Exception as error:
            outcome.set_exception(error)
