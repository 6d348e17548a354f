"""Plain HTTP on the tables' port: the page's files, and the list of tables."""

from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from websockets.datastructures import Headers
from websockets.http11 import Response

_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_ALWAYS = {
    "Connection": "close",
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",  # the page's address may hold the join token
    "X-Content-Type-Options": "nosniff",
}


def response(status: HTTPStatus, body: str, suffix: str = ".txt", **headers: str) -> Response:
    content = body.encode(errors="replace")
    described = {
        "Content-Type": f"{_TYPES[suffix]}; charset=utf-8",
        "Content-Length": str(len(content)),
    }
    return Response(status.value, status.phrase, Headers(_ALWAYS | described | headers), content)


class Site:
    """A fixed set of files, read once, so that no request ever names a path on the disk."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self._files = {url: (file.read_text("utf-8"), file.suffix) for url, file in files.items()}

    def get(self, path: str) -> Response:
        if path not in self._files:
            return response(HTTPStatus.NOT_FOUND, "no such page\n")
        return response(HTTPStatus.OK, *self._files[path])
