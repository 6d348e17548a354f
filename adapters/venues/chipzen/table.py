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
from regretless.adapters.venues.chipzen.match import MatchProtocol
from regretless.adapters.venues.chipzen.queueing import Matchmaker
from regretless.adapters.venues.common.http import HttpClient
from regretless.adapters.venues.common.keys import (
    CHIPZEN_KEY,
    KEY_REFUSED,
    checked_url,
    from_environment,
    refused,
)
from regretless.adapters.venues.common.sockets import RATE_LIMITED, SocketTable
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, RegretlessError

log = logging.getLogger(__name__)

LIVE_URL = "wss://chipzen.ai"
_KEY_REVOKED, _TOO_LATE, _WRONG_VERSION = 4002, 4010, 4013
_RECONNECTIONS = 3  # in one match
_GRACE = 30.0  # seconds for each


class ChipzenTable(SocketTable):
    venue = "Chipzen"
    frames_per_second = 8
    default_think = 2.0
    default_idle = 4000.0  # longer than the wait for the hourly quota

    def __init__(self, settings: VenueSettings) -> None:
        url = checked_url(settings.url or LIVE_URL, "ws", "wss")
        self._key = from_environment(CHIPZEN_KEY, "your bot's token, which begins cz_extbot_")
        if "/" in self._key or "=" in self._key:  # it travels as the name of a subprotocol
            raise BadInput(f"{CHIPZEN_KEY} is not a bot's token, which begins cz_extbot_")
        if url.path in ("", "/"):
            bot_id = from_environment("CHIPZEN_BOT_ID", "the id of your bot at Chipzen")
            url = url._replace(path=f"/ws/external/bot/{quote(bot_id, safe='')}")
        super().__init__(settings, self._key)
        if settings.queue == "none":
            self.default_idle = 24 * 3600.0
        self._url = url._replace(fragment="")
        http = HttpClient(url, self._trace, {"Authorization": f"Bearer {self._key}"})
        self._matchmaker = Matchmaker(settings.queue, http, settings.haste)
        self._lobby = LobbyProtocol(self.ledger, self._url, self._key, self._matched)
        self._matches: asyncio.Queue[Pairing] = asyncio.Queue()
        self._known_matches: set[str] = set()

    @property
    def game(self) -> Game:
        return FIRST_HAND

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
            closed = await channel.converse(self._url.geturl())
            if closed.code in (*KEY_REFUSED, _KEY_REVOKED):
                raise refused(self.venue, f"{CHIPZEN_KEY} (and CHIPZEN_BOT_ID)")
            if "replaced" in closed.reason.lower():
                raise RegretlessError(REPLACED)
            if self._lobby.greeted:
                self._reached, self._lobby.greeted = True, False
                backoff.reset()
            await self._back_off(backoff, closed.reason, closed.code in RATE_LIMITED)

    def _matched(self, match: Pairing) -> None:
        """The lobby repeats a match in progress whenever we reconnect to it."""
        if match.id not in self._known_matches:
            self._known_matches.add(match.id)
            self._matchmaker.matched()
            self._matches.put_nowait(match)

    async def _play_matches(self) -> None:
        wait: float | None = 1 / self.settings.haste  # the lobby may have one to resume
        while self.ledger.counts["matches"] != self.settings.matches:
            match = None
            with suppress(TimeoutError):
                async with asyncio.timeout(wait):
                    match = await self._matches.get()
            if match is not None:
                await self._play(match)
                wait = 1 / self.settings.haste
            elif self._matchmaker.exhausted:
                log.info("the day's quota at Chipzen is spent")
                return
            elif self._lobby.greeted:
                wait = await self._matchmaker.ask()
            else:
                wait = 1 / self.settings.haste

    async def _play(self, match: Pairing) -> None:
        protocol = MatchProtocol(self.ledger, match.id)
        channel = self._channel("match", protocol)
        self._playing, backoff, connections = (protocol, channel), Backoff(0.5, 4), 0
        while True:
            closed = await channel.converse(
                match.url, subprotocols=["chipzen-bot-token", self._key]
            )
            if closed.code in KEY_REFUSED:
                raise refused(self.venue, CHIPZEN_KEY)
            if closed.code == _WRONG_VERSION:
                raise RegretlessError("Chipzen no longer speaks our version of its protocol")
            if protocol.finished:
                break
            if protocol.greeted:
                connections += 1
                backoff.reset()
            if closed.code == _TOO_LATE or connections > _RECONNECTIONS or backoff.waited > _GRACE:
                self.ledger.fault("matches_abandoned", "lost the match's socket", why=closed.reason)
                break
            await self._pause(backoff.next(2 if closed.code in RATE_LIMITED else 0))
        self._playing = None
        self.ledger.counts["matches"] += 1
