"""A seat at Open Poker, held through dropped connections, busts and the ends of seasons."""

import asyncio
import time
from collections.abc import Mapping
from typing import Any

from regretless.adapters.pacing import Backoff, Quota
from regretless.adapters.venues.common.keys import (
    KEY_REFUSED,
    OPENPOKER_KEY,
    checked_url,
    from_environment,
    refused,
)
from regretless.adapters.venues.common.sockets import RATE_LIMITED, SocketTable
from regretless.adapters.venues.openpoker.hands import STAKES
from regretless.adapters.venues.openpoker.protocol import (
    LEAST_BUY_IN,
    MOST_BUY_IN,
    USUAL_BUY_IN,
    VENUE,
    OpenPokerProtocol,
)
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.rules.game import Game
from regretless.games.rules.presets import holdem
from regretless.games.support.errors import BadInput

LIVE_URL = "wss://openpoker.ai/ws"
_CONNECTIONS_A_MINUTE = 8


class OpenPokerTable(SocketTable):
    venue = VENUE
    frames_per_second = 15
    default_think = 2.0
    default_idle = 1200.0  # a rebuy's cooldown, then the wait for a seat

    def __init__(self, settings: VenueSettings) -> None:
        url = checked_url(settings.url or LIVE_URL, "ws", "wss")
        self._buy_in = USUAL_BUY_IN if settings.buy_in is None else settings.buy_in
        if not LEAST_BUY_IN <= self._buy_in <= MOST_BUY_IN:
            raise BadInput(f"--buy-in must be from {LEAST_BUY_IN} to {MOST_BUY_IN} chips")
        self._key = from_environment(OPENPOKER_KEY, "the key that Open Poker gave you")
        super().__init__(settings, url, self._key)
        self.longest_wait = 300.0  # five opponents, each with a long clock
        self._protocol = OpenPokerProtocol(self.ledger, self._buy_in, settings.rebuy)
        self._table = self._channel("table", self._protocol)
        self._playing = self._protocol, self._table

    @property
    def game(self) -> Game:
        return holdem([self._buy_in] * 6, *STAKES)

    def summary(self) -> Mapping[str, Any]:
        return self.ledger.summary("busts", "rebuys", "reconnections")

    async def _serve(self) -> None:
        protocol, backoff = self._protocol, Backoff(1, 20)
        attempts = Quota(_CONNECTIONS_A_MINUTE, 60 / self.settings.haste)
        headers = {"Authorization": f"Bearer {self._key}"}
        while True:
            await asyncio.sleep(attempts.wait(time.monotonic()))
            attempts.use(time.monotonic())
            closed = await self._table.converse(
                self._url.geturl(), self._proxy, additional_headers=headers
            )
            if closed.code in KEY_REFUSED:
                raise refused(self.venue, OPENPOKER_KEY)
            if protocol.finished:
                return
            if protocol.greeted:
                self._reached = True
                self.ledger.counts["reconnections"] += 1
                backoff.reset()
            self._note_close(closed)
            await self._back_off(backoff, closed.reason, closed.code in RATE_LIMITED)

    async def _say_goodbye(self) -> None:
        self._protocol.leave()
        await self._table.flush()
