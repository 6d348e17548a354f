"""Open Poker's protocol: getting a seat and keeping one, on top of playing in it."""

import logging
from collections.abc import Mapping

from regretless.adapters.pacing import Backoff
from regretless.adapters.venues.common.books import Books
from regretless.adapters.venues.common.frames import Frame, chips
from regretless.adapters.venues.common.keys import OPENPOKER_KEY, refused
from regretless.adapters.venues.common.protocol import Handler
from regretless.adapters.venues.openpoker.play import SeatedProtocol

log = logging.getLogger(__name__)

LEAST_BUY_IN, USUAL_BUY_IN, MOST_BUY_IN = 1000, 2000, 5000
REBUY = 1500
_THROTTLED = ("rate_limited", "flood_warning")
_LONGEST_PAUSE_IN_PLAY = 8  # seconds: the clock runs meanwhile
_LONGEST_COOLDOWN = 3600
_REBUY_GRACE = 30  # seconds for a scheduled rebuy to land before we ask for one


class OpenPokerProtocol(SeatedProtocol):
    def __init__(self, books: Books, buy_in: int = USUAL_BUY_IN, rebuy: bool = True) -> None:
        super().__init__(books)
        self._wanted = self._buy_in = buy_in
        self._rebuy = rebuy
        self._backoff = Backoff(2, 300)
        self._in_lobby = self._rebuy_is_due = False
        self._table_unnamed = False  # we are seated, and any frame from the table will say where

    def handlers(self) -> Mapping[str, Handler]:
        return {
            **super().handlers(),
            "connected": self._connected,
            "lobby_joined": self._lobby_joined,
            "table_joined": self._table_joined,
            "busted": lambda _: self._seat_lost(busted=True),
            "table_closed": lambda _: self._seat_lost(),
            "season_ended": self._season_ended,
            "rebuy_confirmed": self._rebuy_confirmed,
            "auto_rebuy_scheduled": self._rebuy_scheduled,
            "error": self._error,
        }

    def handle(self, frame: Frame) -> None:
        if self._table_unnamed and frame.get("table_id") and frame.get("type") != "error":
            self._return_to(str(frame["table_id"]))
        super().handle(frame)

    def wake(self) -> None:
        self._rebuy_is_due = False
        if self.table_id:
            self._resync()
        elif not self._in_lobby:
            self._join()

    def leave(self) -> None:
        self.outbox.append({"type": "leave_table"})
        self.finished = True

    def _connected(self, frame: Frame) -> None:
        self.greeted, self._in_lobby = True, False
        self.wake()

    def _join(self) -> None:
        self._in_lobby = True
        self.outbox.append({"type": "join_lobby", "buy_in": self._buy_in})
        self.outbox.append({"type": "set_auto_rebuy", "enabled": self._rebuy})

    def _lobby_joined(self, frame: Frame) -> None:
        self.books.stack = self._buy_in
        log.info("waiting for a seat", extra={"buy_in": self._buy_in})

    def _table_joined(self, frame: Frame) -> None:
        table_id, seat = str(frame["table_id"]), int(frame["seat"])
        self._in_lobby = self._table_unnamed = False
        if table_id != self.table_id or seat != self._seat:
            self._sit_at(table_id, seat, chips(frame.get("table_seq")))
            [self.books.stack] = [chips(p["stack"]) for p in frame["players"] if p["seat"] == seat]
            log.info("seated", extra={"seat": seat, "chips": self.books.stack})
        self._buy_in = self._wanted
        self._backoff.reset()

    def _return_to(self, table_id: str) -> None:
        self._in_lobby = self._table_unnamed = False
        self._sit_at(table_id)
        self._resync()

    def _seat_lost(self, busted: bool = False) -> None:
        if self.table_id:
            if busted:
                self.books.reconcile(0)
            busted = self.books.stack == 0
            self.books.counts["busts"] += busted
            self.books.stack, self._in_lobby = None, False
            self._sit_at("")
        if busted and not self._rebuy:
            log.info("out of chips, and not buying in again")
            self.finished = True
        elif not self._in_lobby:
            self._join()

    def _season_ended(self, frame: Frame) -> None:
        self._in_lobby = False  # the lobby ends with it
        self._seat_lost()

    def _rebuy_confirmed(self, frame: Frame) -> None:
        self.books.counts["rebuys"] += 1
        self._rebuy_is_due = False
        if not self.table_id and not self._in_lobby:
            self._buy_in = min(self._wanted, max(chips(frame.get("chip_balance")), REBUY))
            self._join()

    def _rebuy_scheduled(self, frame: Frame) -> None:
        cooldown = min(chips(frame["cooldown_seconds"]), _LONGEST_COOLDOWN)
        log.info("waiting for a rebuy", extra={"seconds": cooldown})
        self._rebuy_is_due, self.alarm = True, cooldown + _REBUY_GRACE

    def _error(self, frame: Frame) -> None:
        code = frame.get("code")
        if code == "auth_failed":
            self.fail(refused("Open Poker", OPENPOKER_KEY))
        elif code == "already_seated":
            self._already_seated(
                frame.get("table_id") or (frame.get("details") or {}).get("table_id")
            )
        elif code == "insufficient_funds":
            self._short_of_chips()
        elif code == "not_at_table":
            self._seat_lost()
        elif code != "already_in_lobby":
            self._start_over(code)

    def _start_over(self, code: object) -> None:
        """Our last frame may have been dropped, so pause and then find out where we stand."""
        self.books.mishap("errors", "Open Poker reports an error", code=code)
        if self._resyncing and code not in _THROTTLED:  # the table is gone, as after a restart
            self._sit_at("")
        self._in_lobby, self.alarm = False, self._backoff.next()
        if self.table_id:
            self.alarm = min(self.alarm, _LONGEST_PAUSE_IN_PLAY)

    def _already_seated(self, table_id: object) -> None:
        if not self.table_id and table_id:
            self._return_to(str(table_id))
        elif not self.table_id:
            self._table_unnamed = True

    def _short_of_chips(self) -> None:
        self._in_lobby = False
        if self._rebuy_is_due:
            return
        if self._buy_in > LEAST_BUY_IN:
            self._buy_in = max(LEAST_BUY_IN, self._buy_in * 3 // 4)
            self._join()
        elif self._rebuy:
            self.outbox.append({"type": "rebuy", "amount": REBUY})
            self.alarm = self._backoff.next()
        else:
            log.info("too few chips for a buy-in, and not rebuying")
            self.finished = True
