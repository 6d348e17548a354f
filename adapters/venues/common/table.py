"""What the tables of the venues share."""

import asyncio
import logging

from regretless.adapters.pacing import Backoff
from regretless.adapters.table import Table
from regretless.adapters.venues.common.keys import Secrets
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.trace import WireTrace
from regretless.adapters.venues.settings import VenueSettings
from regretless.games.support.errors import RegretlessError

log = logging.getLogger(__name__)

_FIRST_PATIENCE = 5.0  # seconds of waiting for a venue that has never answered
_PATIENCE = 600.0  # and for one that has
_RATE_LIMIT_WAIT = 10.0


class VenueClient:
    """What goes with one key: the ledger, the trace, and patience with the venue."""

    venue: str  # for messages

    def __init__(self, settings: VenueSettings, *keys: str) -> None:
        self.settings = settings
        self.ledger = SeatLedger()
        self._secrets = Secrets(*keys)
        self._trace = WireTrace(settings.trace, settings.trace_mb, self._secrets)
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


class VenueTable(VenueClient, Table):
    @property
    def unresolved_error(self) -> str | None:
        return self.ledger.unresolved_error
