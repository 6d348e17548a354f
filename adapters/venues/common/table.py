"""What the tables of the venues share."""

import asyncio
import logging
from abc import abstractmethod
from collections.abc import AsyncGenerator
from contextlib import suppress

from regretless.adapters.pacing import Backoff
from regretless.adapters.table import Event, Table, Turn
from regretless.adapters.venues.common.books import Books
from regretless.adapters.venues.common.keys import Secrets
from regretless.adapters.venues.common.link import Link
from regretless.adapters.venues.common.protocol import PlayingProtocol, Protocol
from regretless.adapters.venues.common.trace import Trace
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.actions import Action
from regretless.games.support.errors import RegretlessError

log = logging.getLogger(__name__)

_FIRST_PATIENCE = 5.0  # seconds of waiting for a venue that has never answered
_PATIENCE = 600.0  # and for one that has
_RATE_LIMIT_WAIT = 10.0
_GOODBYE = 3.0


class VenueTable(Table):
    venue: str  # for messages

    def __init__(self, settings: VenueSettings, *keys: str) -> None:
        self.settings = settings
        self.books = Books()
        self._secrets = Secrets(*keys)
        self._trace = Trace(settings.trace, settings.trace_mb, self._secrets)
        self._reached = False

    async def _pause(self, seconds: float) -> None:
        await asyncio.sleep(seconds / self.settings.haste)

    async def _back_off(
        self, backoff: Backoff, why: str, rate_limited: bool = False, asked: float = 0.0
    ) -> None:
        """Wait before another try, or give up if the venue has been away for too long."""
        patience = _PATIENCE if self._reached or rate_limited else _FIRST_PATIENCE
        if backoff.waited > patience:
            raise RegretlessError(f"cannot reach {self.venue}: {why}")
        wait = backoff.next(asked or (_RATE_LIMIT_WAIT if rate_limited else 0))
        log.info("trying again", extra={"venue": self.venue, "why": why, "in": round(wait, 1)})
        await self._pause(wait)


class SocketTable(VenueTable):
    """A task of its own serves the sockets, so that pings are answered while the policy thinks."""

    frames_per_second: int  # a little under the venue's limit

    def __init__(self, settings: VenueSettings, *keys: str) -> None:
        super().__init__(settings, *keys)
        self._events: asyncio.Queue[Event | None] = asyncio.Queue()
        self._playing: tuple[PlayingProtocol, Link] | None = None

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
            protocol, link = self._playing
            protocol.answer(turn, action)
            await link.flush()

    def _is_open(self, turn: Turn) -> bool:
        request = self._playing[0].request if self._playing else None
        return request is not None and request.id == turn.id

    def _link(self, name: str, protocol: Protocol) -> Link:
        emit, rate, haste = self._events.put_nowait, self.frames_per_second, self.settings.haste
        return Link(name, protocol, emit, self._trace, self._secrets, rate, haste)
