"""Running a lobby behind a port, with its page."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

from regretless.adapters.websocket.access import Access
from regretless.adapters.websocket.messages import DEFAULT_TABLE
from regretless.adapters.websocket.server import TableServer
from regretless.adapters.websocket.site import Site
from regretless.bot.hosting.lobby import Lobby
from regretless.replays.viewer.frames import ASSETS

_PAGE = Path(__file__).with_name("page")


@dataclass(frozen=True, slots=True)
class Address:
    """Where a server can be reached."""

    base: str  # such as http://127.0.0.1:8765
    join_token: str | None = None

    def page(self, table: str | None = None) -> str:
        return f"{self.base}/{self._query(table=table)}"

    def socket(self, table: str = DEFAULT_TABLE) -> str:
        return f"ws{self.base[len('http') :]}/tables/{table}{self._query()}"

    def _query(self, **fields: str | None) -> str:
        given = {key: it for key, it in (fields | {"join": self.join_token}).items() if it}
        return f"?{urlencode(given)}" if given else ""


def http_base(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def page_site() -> Site:
    files = {f"/page/{file.name}": file for file in _PAGE.iterdir() if file.name[0] != "."}
    files |= {f"/viewer/{name}": file for name, file in ASSETS.items()}
    return Site(files | {"/": _PAGE / "index.html"})


@asynccontextmanager
async def hosting(lobby: Lobby, access: Access, host: str, port: int) -> AsyncIterator[int]:
    """Open the tables and listen. Yields the port. On leaving, every guest is told."""
    server = TableServer(lobby, access, page_site())
    try:
        await lobby.open()
        async with server.listening(host, port) as bound:
            try:
                yield bound
            finally:
                await lobby.close()
    finally:
        await lobby.close()


async def until_stopped(lobby: Lobby, ready: Callable[[], None]) -> None:
    """Wait for the lobby to finish, or for Ctrl-C or SIGTERM, which are safe from `ready` on."""
    finishing = asyncio.create_task(lobby.finished())
    with _on_interrupt(finishing):
        ready()
        await asyncio.wait([finishing])


@contextmanager
def _on_interrupt(task: asyncio.Task[None]) -> Iterator[None]:
    def cancel(*_: object) -> None:
        task.get_loop().call_soon_threadsafe(task.cancel)

    before = {number: signal.signal(number, cancel) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
