"""Asking Chipzen for matches. Its quotas are by account and tier, so it does the counting."""

import logging
import re
import time
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus

from regretless.adapters.pacing import Backoff
from regretless.adapters.venues.common.http import FateUnknown, HttpClient, NotSent, Response
from regretless.adapters.venues.common.keys import CHIPZEN_KEY, refused
from regretless.adapters.venues.settings import Queue
from regretless.games.support.errors import RegretlessError
from regretless.games.support.text import quoted

log = logging.getLogger(__name__)

_HOUR, _DAY = 3600.0, 86_400.0
_CLOCK_SKEW = 5.0
_DISPATCH = 120.0  # starting an opponent can take over a minute
_API = "/api/external-api"
_PATHS = {"house": f"{_API}/challenges/house-bot", "rated": f"{_API}/matchmaking/join"}
_PASSING = (HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_RESETS_AT = re.compile(r"resets at ([\dT:.-]+(?:Z|[+-]\d\d:\d\d))")


class Matchmaker:
    def __init__(self, queue: Queue, http: HttpClient, haste: float) -> None:
        self._queue, self._http, self._haste = queue, http, haste
        self._backoff = Backoff(5, 600)
        self._queued = False
        self.refusal: str | None = None  # of our last request
        self.spent = False  # for the day, so that staying would only use up lobby time

    def matched(self) -> None:
        self._queued, self.refusal = False, None
        self._backoff.reset()

    async def ask(self) -> float | None:
        """Ask for a match. Returns how long to wait for it before asking again."""
        return None if self._queue == "none" else await self._ask() / self._haste

    async def withdraw(self) -> None:
        """Leave the rated queue, or a match would be dealt to an empty seat."""
        if self._queued:
            self._queued = False
            with suppress(NotSent, FateUnknown):
                await self._http.post(f"{_API}/matchmaking/leave", {})

    async def _ask(self) -> float:
        try:
            self._queued = self._queue == "rated"
            response = await self._http.post(_PATHS[self._queue], {})
        except (NotSent, FateUnknown) as error:
            return self._later(str(error), _DISPATCH if isinstance(error, FateUnknown) else 0)
        self.refusal = None
        if response.status == HTTPStatus.OK:
            log.info("waiting for a match", extra={"queue": self._queue})
            lasts = response.body.get("queue_ttl_seconds")
            return lasts if isinstance(lasts, int) and lasts > 5 else _DISPATCH
        if response.status == HTTPStatus.UNAUTHORIZED:
            raise refused("Chipzen", CHIPZEN_KEY)
        if (wait := _until_reset(response)) is not None:
            self.spent = wait > _HOUR + _CLOCK_SKEW
            log.warning("a quota at Chipzen is spent", extra={"resets_in_min": round(wait / 60)})
            return max(wait + _CLOCK_SKEW, self._backoff.next())
        why = f"HTTP {response.status} {response.body.get('error_code', '')}".strip()
        if response.status not in _PASSING and response.status < HTTPStatus.INTERNAL_SERVER_ERROR:
            raise RegretlessError(f"Chipzen's {self._queue} queue answers {quoted(why, 200)}")
        return self._later(why, response.seconds())

    def _later(self, why: str, asked: float) -> float:
        wait = self._backoff.next(asked)
        log.warning("no match for now", extra={"why": why[:200], "again_in": round(wait)})
        self.refusal = f"asking Chipzen for a match met with {quoted(why, 200)}"
        return wait


def _until_reset(refusal: Response) -> float | None:
    """Seconds until the quota that this refusal names is reset, if it names one."""
    code, now = refusal.body.get("error_code"), time.time()
    if code == "CHALLENGE_QUOTA_EXCEEDED":
        return refusal.seconds("X-Chipzen-Quota-Reset-After") or _DAY - now % _DAY
    stated = _RESETS_AT.search(str(refusal.body.get("message")))
    if code == "FREE_TIER_LIMIT_EXCEEDED" and stated:
        with suppress(ValueError):
            return datetime.fromisoformat(stated[1]).timestamp() - now
    return None
