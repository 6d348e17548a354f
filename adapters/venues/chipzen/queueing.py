"""Asking Chipzen for matches, within the quotas of a free account."""

import logging
import time
from contextlib import suppress
from http import HTTPStatus

from regretless.adapters.pacing import Backoff, Quota
from regretless.adapters.venues.common.http import FateUnknown, HttpClient, NotSent
from regretless.adapters.venues.common.keys import CHIPZEN_KEY, refused
from regretless.adapters.venues.settings import Queue
from regretless.games.support.errors import RegretlessError

log = logging.getLogger(__name__)

MATCHES_AN_HOUR = 20
MATCHES_A_DAY = 100
LOBBY_HOURS_A_DAY = 8
_HOUR = 3600.0
_DISPATCH = 120.0  # starting an opponent can take over a minute
_API = "/api/external-api"
_PATHS = {"house": f"{_API}/challenges/house-bot", "rated": f"{_API}/matchmaking/join"}
_PASSING = (HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)


class Matchmaker:
    def __init__(self, queue: Queue, http: HttpClient, haste: float) -> None:
        self._queue, self._http, self._haste = queue, http, haste
        self._hourly = Quota(MATCHES_AN_HOUR, _HOUR / haste)
        self._daily = Quota(MATCHES_A_DAY, 24 * _HOUR / haste)
        self._backoff = Backoff(5, 600)
        self._since = time.monotonic()
        self._queued = False

    @property
    def exhausted(self) -> bool:
        """Whether the day's allowance is spent, so that staying would only use up lobby time."""
        now = time.monotonic()
        too_long = now - self._since > LOBBY_HOURS_A_DAY * _HOUR
        return self._queue != "none" and (too_long or self._daily.wait(now) > 0)

    def matched(self) -> None:
        self._queued = False
        self._backoff.reset()
        self._hourly.use(time.monotonic())
        self._daily.use(time.monotonic())

    async def ask(self) -> float | None:
        """Ask for a match if we may. Returns how long to wait for it before asking again."""
        if self._queue == "none":
            return None
        if wait := self._hourly.wait(time.monotonic()):
            log.info("waiting for the hourly quota of matches", extra={"seconds": round(wait)})
            return wait
        try:
            self._queued = self._queue == "rated"
            response = await self._http.post(_PATHS[self._queue], {})
        except NotSent as error:
            return self._later(str(error))
        except FateUnknown:
            return _DISPATCH / self._haste
        if response.status == HTTPStatus.OK:
            log.info("waiting for a match", extra={"queue": self._queue})
            lasts = response.body.get("queue_ttl_seconds")
            return (lasts if isinstance(lasts, int) and lasts > 5 else _DISPATCH) / self._haste
        if response.status == HTTPStatus.UNAUTHORIZED:
            raise refused("Chipzen", CHIPZEN_KEY)
        if response.status in _PASSING or response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return self._later(f"HTTP {response.status}", response.seconds())
        raise RegretlessError(f"Chipzen's {self._queue} queue answers HTTP {response.status}")

    async def withdraw(self) -> None:
        """Leave the rated queue, or a match would be dealt to an empty seat."""
        if self._queued:
            self._queued = False
            with suppress(NotSent, FateUnknown):
                await self._http.post(f"{_API}/matchmaking/leave", {})

    def _later(self, why: str, asked: float = 0.0) -> float:
        wait = self._backoff.next(asked)
        log.info("no match for now", extra={"why": why, "again_in": round(wait)})
        return wait / self._haste
