"""Chipzen's remote track: a lobby that stays open, and a socket for each match."""

import asyncio
import logging
from collections.abc import Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from regretless.adapters.pacing import Backoff
from regretless.adapters.venues.chipzen.hands import FIRST_HAND
from regretless.adapters.venues.chipzen.lobby import REPLACED, LobbyProtocol, Pairing
from regretless.adapters.venues.chipzen.match import CLOSED_FOR_GOOD, MatchProtocol
from regretless.adapters.venues.chipzen.queueing import Matchmaker
from regretless.adapters.venues.common.http import Credential, HttpClient
from regretless.adapters.venues.common.keys import (
    CHIPZEN_KEY,
    KEY_REFUSED,
    checked_url,
    from_environment,
    refused,
)
from regretless.adapters.venues.common.sockets import RATE_LIMITED, Closed, SocketTable
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, RegretlessError

log = logging.getLogger(__name__)

LIVE_URL = "wss://chipzen.ai"
_PONG_MISSED, _KEY_REVOKED, _WRONG_VERSION = 4000, 4002, 4013
_RECONNECTIONS = 3  # in one match
_GRACE = 30.0  # seconds for each
_RESUMPTION = 10.0  # seconds for the lobby to offer a lost match again


class ChipzenTable(SocketTable):
    venue = "Chipzen"
    frames_per_second = 8
    default_think = 2.0
    default_idle: float | None = 4000.0  # longer than the wait for the hourly quota

    def __init__(self, settings: VenueSettings) -> None:
        url = checked_url(settings.url or LIVE_URL, "ws", "wss")
        self._key = from_environment(CHIPZEN_KEY, "your bot's token, which begins cz_extbot_")
        if "/" in self._key or "=" in self._key:  # it travels as the name of a subprotocol
            raise BadInput(f"{CHIPZEN_KEY} is not a bot's token, which begins cz_extbot_")
        if url.path in ("", "/"):
            bot_id = from_environment("CHIPZEN_BOT_ID", "the id of your bot at Chipzen")
            url = url._replace(path=f"/ws/external/bot/{quote(bot_id, safe='')}")
        super().__init__(settings, url, self._key)
        if settings.queue == "none":
            self.default_idle = None  # the next fixture may be days away
        http = HttpClient(url, self._trace, Credential(self._key))
        self._matchmaker = Matchmaker(settings.queue, http, settings.haste)
        self._offered: asyncio.Queue[Pairing] = asyncio.Queue()
        self._lobby = LobbyProtocol(self.ledger, self._url, self._key, self._offered.put_nowait)
        self._over: set[str] = set()
        self._left: dict[str, MatchProtocol] = {}  # matches that may go on without us

    @property
    def game(self) -> Game:
        return FIRST_HAND

    @property
    def unresolved_error(self) -> str | None:
        return self.ledger.unresolved_error or self._matchmaker.refusal

    def summary(self) -> Mapping[str, Any]:
        return self.ledger.summary("matches", "matches_won", "reconnections", "timeouts")

    async def _serve(self) -> None:
        tasks = [asyncio.create_task(work) for work in (self._hold_lobby(), self._play_matches())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _say_goodbye(self) -> None:
        if self._playing is not None:
            log.warning("leaving in the middle of a match, which forfeits it")
        await self._matchmaker.withdraw()

    async def _hold_lobby(self) -> None:
        channel, backoff = self._channel("lobby", self._lobby), Backoff(1, 60)
        while True:
            closed = await channel.converse(self._url.geturl(), self._proxy)
            if closed.code in (*KEY_REFUSED, _KEY_REVOKED):
                raise refused(self.venue, f"{CHIPZEN_KEY} (and CHIPZEN_BOT_ID)")
            if "replaced" in closed.reason.lower():
                raise RegretlessError(REPLACED)
            if self._lobby.greeted:
                self._reached, self._lobby.greeted = True, False
                backoff.reset()
            if closed.code != _PONG_MISSED:
                self._note_close(closed)
            await self._back_off(backoff, closed.reason, closed.code in RATE_LIMITED)

    async def _play_matches(self) -> None:
        """The lobby offers a match in progress again whenever we reconnect to it."""
        second = 1 / self.settings.haste
        wait: float | None = second
        while not self._matchmaker.spent:
            was_in_lobby, match = self._lobby.greeted, None
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    match = await self._offered.get()
            if match is not None:
                await self._play(match)
                wait = second if match.id in self._over else _RESUMPTION * second
                if match.id in self._over and self._played_enough:
                    return
            elif not (was_in_lobby and self._lobby.greeted):
                wait = min(wait or second, _RESUMPTION * second)
            elif self._played_enough:
                return
            else:
                wait = await self._matchmaker.ask()

    @property
    def _played_enough(self) -> bool:
        return self.ledger.counts["matches"] == self.settings.matches

    async def _play(self, match: Pairing) -> None:
        if protocol := self._left.pop(match.id, None):
            self.ledger.counts.subtract(["matches", "matches_abandoned"])
        elif match.id in self._over or self._played_enough:
            return
        else:
            protocol = MatchProtocol(self.ledger, match.id)
            self._matchmaker.matched()
        closed = await self._stay_in(match, protocol)
        self._playing = None
        self.ledger.counts["matches"] += 1
        if not protocol.finished:
            self.ledger.fault("matches_abandoned", "lost the match's socket", why=closed.reason)
        if protocol.finished or closed.code in CLOSED_FOR_GOOD:
            self._over.add(match.id)
        else:
            self._left[match.id] = protocol
            self._note_close(closed)

    async def _stay_in(self, match: Pairing, protocol: MatchProtocol) -> Closed:
        """Play, and redial, until the match ends or there is no way back into it."""
        channel, offers = self._channel("match", protocol), ["chipzen-bot-token", self._key]
        self._playing, backoff, connections = (protocol, channel), Backoff(0.5, 4), 0
        while True:
            closed = await channel.converse(match.url, self._proxy, subprotocols=offers)
            if closed.code in KEY_REFUSED:
                raise refused(self.venue, CHIPZEN_KEY)
            if closed.code == _WRONG_VERSION:
                raise RegretlessError("Chipzen no longer speaks our version of its protocol")
            if protocol.greeted:
                connections += 1
                backoff.reset()
            hopeless = connections > _RECONNECTIONS or backoff.waited > _GRACE
            if protocol.finished or closed.code in CLOSED_FOR_GOOD or hopeless:
                return closed
            await self._pause(backoff.next(2 if closed.code in RATE_LIMITED else 0))
