"""The protocol of one Chipzen match, across any reconnections."""

import logging
from collections.abc import Mapping

from regretless.adapters.venues.chipzen.hands import SHORTEST_CLOCK_MS, MatchHands, offer_in
from regretless.adapters.venues.common.frames import Frame, chips
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.offers import Reply
from regretless.adapters.venues.common.protocol import (
    RESUMED_TURN,
    ActionRequest,
    Handler,
    PlayingProtocol,
)
from regretless.games.support import product
from regretless.games.support.errors import RegretlessError

log = logging.getLogger(__name__)

VERSION = "1.0"
CLOSED_FOR_GOOD = (4003, 4005, 4006, 4010)  # full, ended, not our match, and too late
_AFTER_RATE_LIMIT = 1.0


class MatchProtocol(PlayingProtocol):
    def __init__(self, ledger: SeatLedger, match_id: str) -> None:
        self._hands, self._match_id = MatchHands(ledger, match_id), match_id
        super().__init__(ledger)
        ledger.stack = None

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "hello": self._hello,
            "ping": lambda _: self._say("pong"),
            "match_start": self._hands.seated,
            "reconnected": self._reconnected,
            "round_start": self._hands.round_start,
            "phase_change": self._hands.phase_change,
            "turn_request": self._turn_request,
            "turn_result": self._turn_result,
            "action_rejected": self._action_rejected,
            "action_timeout": self._action_timeout,
            "round_result": self._round_result,
            "match_end": self._match_end,
            "error": self._error,
        }

    @property
    def in_hand(self) -> bool:
        return self._hands.in_hand

    def opened(self) -> None:
        super().opened()
        self._say("authenticate", token="")  # the gateway has checked our key, but wants the frame

    def wake(self) -> None:
        if self.request is not None:
            self._send(self.request)

    def _say(self, kind: str, **fields: object) -> None:
        self.outbox.append({"type": kind, "match_id": self._match_id, **fields})

    def _action_frame(self, request: ActionRequest, reply: Reply) -> Frame:
        params = {} if reply.amount is None else {"amount": reply.amount}
        return {"type": "turn_action", **request.ids, "action": reply.name, "params": params}

    def _hello(self, frame: Frame) -> None:
        if VERSION not in (frame.get("supported_versions") or [VERSION]):
            self.fail(
                RegretlessError(f"Chipzen no longer speaks version {VERSION} of its protocol")
            )
            return
        self.greeted = True
        client = {"client_name": product.NAME, "client_version": product.VERSION}
        self._say("hello", supported_versions=[VERSION], **client)

    def _reconnected(self, frame: Frame) -> None:
        self._hands.seated(frame)
        self.ledger.counts["reconnections"] += 1
        if pending := frame.get("pending_request"):
            self._turn_request(pending, longest=RESUMED_TURN)

    def _turn_request(self, frame: Frame, longest: float = 600) -> None:
        ids = {"match_id": self._match_id, "request_id": frame["request_id"]}
        request = ActionRequest(f"{self._match_id}/{frame['request_id']}", ids, offer_in(frame))
        clock = (chips(frame.get("timeout_ms")) or SHORTEST_CLOCK_MS) / 1000
        self._ask(request, min(clock, longest), lambda: self._hands.turn(frame))

    def _turn_result(self, frame: Frame) -> None:
        details = frame.get("details") or {}
        if details.get("seat", frame.get("seat")) != self._hands.seat:
            return
        if self.request is not None and self.request.sent:
            self.request = None
        if details.get("is_timeout") or frame.get("is_timeout"):
            self.ledger.fault("timeouts", "Chipzen's clock ran out, and it acted for us")

    def _action_timeout(self, frame: Frame) -> None:
        if self._is_current(frame):
            self.request = None

    def _action_rejected(self, frame: Frame) -> None:
        why = f"{frame.get('reason')}: {frame.get('message')}"
        self.ledger.fault("rejections", "Chipzen rejected our action", why=why)
        request = self.request
        if request is not None and request.reply is not None and self._is_current(frame):
            names = frozenset(frame.get("valid_actions") or request.offer.names)
            self._retry(request, request.offer._replace(names=names).instead_of(request.reply))

    def _is_current(self, frame: Frame) -> bool:
        return self.request is not None and self.request.ids["request_id"] == frame["request_id"]

    def _round_result(self, frame: Frame) -> None:
        self.request = None
        self._hands.round_result(frame)

    def _match_end(self, frame: Frame) -> None:
        self.finished, self.request = True, None
        won = self._hands.match_end(frame)
        self.ledger.counts["matches_won"] += won
        log.info("the match is over", extra={"won": won, "why": str(frame.get("reason"))[:60]})

    def _error(self, frame: Frame) -> None:
        if (code := frame.get("code")) == "match_cancelled":
            self.finished, self.request = True, None
            self.ledger.fault("matches_cancelled", "Chipzen has cancelled the match")
            return
        self.ledger.error("Chipzen", code)
        if code == "rate_limited" and self.request is not None:
            self.request.sent, self.alarm = False, _AFTER_RATE_LIMIT  # it dropped our frame
