"""Open Poker's protocol: getting a seat, playing in it, and catching up after a gap."""

import logging
import uuid
from collections.abc import Callable, Iterable, Mapping

from regretless.adapters.pacing import Backoff
from regretless.adapters.venues.common.frames import MALFORMED, Frame, chips
from regretless.adapters.venues.common.keys import OPENPOKER_KEY, refused
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.offers import Offer, Reply
from regretless.adapters.venues.common.protocol import (
    RESUMED_TURN,
    ActionRequest,
    Handler,
    PlayingProtocol,
)
from regretless.adapters.venues.openpoker.hands import HandState
from regretless.games.view import View

log = logging.getLogger(__name__)

VENUE = "Open Poker"
LEAST_BUY_IN, USUAL_BUY_IN, MOST_BUY_IN = 1000, 2000, 5000
REBUY = 1500
_THROTTLED = ("rate_limited", "flood_warning")
_LONGEST_PAUSE_IN_PLAY = 8  # seconds: the clock runs meanwhile
_LONGEST_COOLDOWN = 3600
_REBUY_GRACE = 30  # seconds for a scheduled rebuy to land before we ask for one
CLOCK = 45.0
_RESYNCS_A_HAND = 3
_LONGEST_ALONE = 60  # seconds at an empty table, before we look for another
_SHORT_OF_CHIPS = ("insufficient_funds", "insufficient_season_chips")
_SEAT_GONE = ("not_at_table", "table_not_found")
_OUT_OF_STEP = ("stale_turn_token", "stale_hand_action", "not_your_turn", "no_hand_in_progress")


class OpenPokerProtocol(PlayingProtocol):
    def __init__(self, ledger: SeatLedger, buy_in: int = USUAL_BUY_IN, rebuy: bool = True) -> None:
        super().__init__(ledger)
        self.table_id = ""  # empty while we have no seat
        self._seat = -1
        self._opponents: set[int] | None = None  # their seats, once this connection shows them
        self._sequence = 0  # the highest `table_seq` that we have applied
        self._hand: HandState | None = None
        self._settled_id = ""
        self._resyncs = 0  # in this hand
        self._resyncing = False
        self._wanted = self._buy_in = buy_in
        self._rebuy = rebuy
        self._backoff = Backoff(2, 300)
        self._in_lobby = self._rebuy_is_due = False
        self._table_unnamed = False  # we are seated, and any frame from the table will say where

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "hand_start": self._hand_start,
            "hole_cards": self._to_hand(HandState.hole_cards),
            "community_cards": self._to_hand(HandState.community_cards),
            "player_action": self._to_hand(HandState.player_action),
            "table_state": self._table_state,
            "your_turn": self._your_turn,
            "action_rejected": self._action_rejected,
            "hand_result": self._hand_result,
            "player_joined": self._player_joined,
            "player_left": self._player_left,
            "resync_response": self._resync_response,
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

    @property
    def in_hand(self) -> bool:
        return self._hand is not None and bool(self._hand.hole)

    def handle(self, frame: Frame) -> None:
        kind, sequence = frame.get("type"), frame.get("table_seq")
        if self._table_unnamed and frame.get("table_id") and kind != "error":
            self._return_to(str(frame["table_id"]))
        if kind in ("table_joined", "resync_response") or not isinstance(sequence, int):
            super().handle(frame)
            return
        is_ours = self.table_id and frame.get("table_id", self.table_id) == self.table_id
        is_news = sequence > self._sequence or (kind, sequence) == ("table_state", self._sequence)
        if is_ours and is_news and not self._resyncing:  # a replay will bring it, in its place
            self._sequence = sequence
            super().handle(frame)

    def _sit_at(self, table_id: str, seat: int = -1, sequence: int = 0) -> None:
        self.table_id, self._seat, self._sequence = table_id, seat, sequence
        self._hand = self.request = self._opponents = None
        self._resyncing = False

    def _resync(self) -> None:
        self._doubt_request()
        self._resyncing = True
        self.outbox.append(
            {"type": "resync_request", "table_id": self.table_id, "last_table_seq": self._sequence}
        )

    def _resync_response(self, frame: Frame) -> None:
        self._resyncing = False
        snapshot, events = frame.get("snapshot") or {}, frame.get("replayed_events") or []
        hero = snapshot.get("hero") or {}
        hand_id = snapshot.get("hand_id", frame.get("hand_id"))
        self._seat = int(hero.get("seat", self._seat))
        if self.ledger.stack is None:  # earlier hands were another process's to report
            events = [
                it for it in events if it.get("hand_id") == hand_id and hero.get("hole_cards")
            ]
        for event in events:
            if event.get("type") not in ("resync_response", "your_turn"):
                self.handle(event)
        if not self.table_id:
            return
        if frame.get("role") == "spectator":
            self._seat_lost()
            return
        self._sequence = max(self._sequence, chips(snapshot.get("table_seq")))
        snapshot = snapshot | {"hand_id": hand_id}
        self._table_state(snapshot)
        if token := hero.get("turn_token"):
            turn = snapshot | {"turn_token": token, "valid_actions": hero["valid_actions"]}
            self._your_turn(turn, RESUMED_TURN)

    def _current(self, frame: Frame) -> HandState | None:
        """The hand that `frame` is about, unless it is settled."""
        hand_id = frame.get("hand_id")
        if hand_id is not None and str(hand_id) == self._settled_id:
            return None
        if hand_id is not None and (self._hand is None or self._hand.id != str(hand_id)):
            self._hand, self._resyncs = HandState(str(hand_id)), 0
        return self._hand

    def _to_hand(self, method: Callable[[HandState, Frame], None]) -> Handler:
        def handler(frame: Frame) -> None:
            if hand := self._current(frame):
                method(hand, frame)

        return handler

    def _hand_start(self, frame: Frame) -> None:
        self._to_hand(HandState.start)(frame)
        if frame.get("seat") is not None:
            self._seat = int(frame["seat"])

    def _table_state(self, frame: Frame) -> None:
        self._to_hand(HandState.table_state)(frame)
        if seats := frame.get("seats"):
            self._see_seats(int(it["seat"]) for it in seats if it.get("stack") or it.get("in_hand"))

    def _see_seats(self, taken: Iterable[int]) -> None:
        before, self._opponents = self._opponents, set(taken) - {self._seat}
        if not self._opponents and self._opponents != before:
            self.alarm = _LONGEST_ALONE

    def _player_joined(self, frame: Frame) -> None:
        self._see_seats([*(self._opponents or ()), int(frame["seat"])])

    def _player_left(self, frame: Frame) -> None:
        if frame["seat"] == self._seat:
            self._seat_lost()
            return
        if self._hand is not None:
            self._hand.player_left(frame["seat"])
        if self._opponents:
            self._see_seats(self._opponents - {frame["seat"]})

    def _your_turn(self, frame: Frame, seconds: float = CLOCK) -> None:
        if (hand := self._current(frame)) is None:
            return
        offers = {str(it["action"]): it for it in frame["valid_actions"]}
        bounds = offers.get("raise", {})
        offer = Offer(frozenset(offers), chips(bounds.get("min")), chips(bounds.get("max")))
        ids = {"hand_id": frame["hand_id"], "turn_token": frame["turn_token"]}
        request = ActionRequest(f"{hand.id}/{frame['turn_token']}", ids, offer)
        self._ask(request, seconds, lambda: self._view(hand, frame) or offer.stay_in())

    def _view(self, hand: HandState, turn: Frame) -> View | None:
        number = self.ledger.hand_number(hand.id)
        if self._seat in hand.stacks:
            self.ledger.reconcile(hand.stacks[self._seat])
        hand.see_board(turn.get("community_cards"))
        try:
            return hand.view(self._seat, chips(turn["pot"]), number)
        except MALFORMED as error:
            self.ledger.fault("sketched_turns", "playing from the snapshot alone", why=error)
            return hand.approximate_view(self._seat, number)

    def _action_frame(self, request: ActionRequest, reply: Reply) -> Frame:
        frame = {"type": "action", **request.ids, "client_action_id": str(uuid.uuid4())}
        amount = {} if reply.amount is None else {"amount": reply.amount}
        return frame | {"action": reply.name} | amount

    def _action_rejected(self, frame: Frame) -> None:
        code = frame.get("code") or (frame.get("details") or {}).get("code")
        self.ledger.fault("rejections", "Open Poker rejected our action", code=code)
        if code in _SEAT_GONE:
            self._seat_lost()
        elif code not in _OUT_OF_STEP:
            if code != "invalid_action":
                self.ledger.error(VENUE, code)
            if self.request is not None:
                self._retry(self.request, self.request.offer.give_up())
        elif self._resyncs < _RESYNCS_A_HAND:
            self._resyncs += 1
            self.request = None
            self._resync()

    def _hand_result(self, frame: Frame) -> None:
        if (hand := self._current(frame)) is None:
            return
        self._hand, self._settled_id, self.request = None, hand.id, None
        final = {int(seat): chips(stack) for seat, stack in frame["final_stacks"].items()}
        if not hand.hole:  # we were not dealt in, or heard nothing of it
            if self._seat in final:
                self.ledger.reconcile(final[self._seat])
            return
        stack = final.setdefault(self._seat, 0)
        try:
            number = self.ledger.hand_number(hand.id)
            self.ledger.hand_ended(*hand.record(frame, self._seat, final, number, self.table_id))
        except MALFORMED as error:
            self.ledger.fault("unrecorded_hands", "cannot rebuild a hand", why=error)
            self.ledger.reconcile(stack)

    def wake(self) -> None:
        self._rebuy_is_due = False
        if self.table_id and self._opponents == set() and not self.in_hand:
            log.info("alone at the table, so leaving it for another")
            self.outbox.append({"type": "leave_table"})
            self.alarm = _LONGEST_ALONE
        elif self.table_id:
            self._resync()
        elif not self._in_lobby:
            self._join()

    def leave(self) -> None:
        self.outbox.append({"type": "leave_table"})
        self.finished = True

    def _connected(self, frame: Frame) -> None:
        self.greeted, self._in_lobby, self._opponents = True, False, None
        self.wake()

    def _join(self) -> None:
        self._in_lobby = True
        self.outbox.append({"type": "join_lobby", "buy_in": self._buy_in})
        self.outbox.append({"type": "set_auto_rebuy", "enabled": self._rebuy})

    def _lobby_joined(self, frame: Frame) -> None:
        self.ledger.stack = self._buy_in
        log.info("waiting for a seat", extra={"buy_in": self._buy_in})

    def _table_joined(self, frame: Frame) -> None:
        table_id, seat = str(frame["table_id"]), int(frame["seat"])
        self._in_lobby = self._table_unnamed = False
        if table_id != self.table_id or seat != self._seat:
            self._sit_at(table_id, seat, chips(frame.get("table_seq")))
            [self.ledger.stack] = [chips(p["stack"]) for p in frame["players"] if p["seat"] == seat]
            log.info("seated", extra={"seat": seat, "chips": self.ledger.stack})
            self._see_seats(int(it["seat"]) for it in frame["players"])
        self._buy_in, self.ledger.unresolved_error = self._wanted, None
        self._backoff.reset()

    def _return_to(self, table_id: str) -> None:
        self._in_lobby = self._table_unnamed = False
        self._sit_at(table_id)
        self._resync()

    def _seat_lost(self, busted: bool = False) -> None:
        if self.table_id:
            if busted:
                self.ledger.reconcile(0)
            busted = self.ledger.stack == 0
            self.ledger.counts["busts"] += busted
            self.ledger.stack, self._in_lobby = None, False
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
        self.ledger.counts["rebuys"] += 1
        self._rebuy_is_due, self.ledger.unresolved_error = False, None
        if not self.table_id and not self._in_lobby:
            self._buy_in = min(self._wanted, max(chips(frame.get("chip_balance")), REBUY))
            self._join()

    def _rebuy_scheduled(self, frame: Frame) -> None:
        cooldown = min(chips(frame["cooldown_seconds"]), _LONGEST_COOLDOWN)
        log.info("waiting for a rebuy", extra={"seconds": cooldown})
        self.ledger.unresolved_error = None
        self._rebuy_is_due, self.alarm = True, cooldown + _REBUY_GRACE

    def _error(self, frame: Frame) -> None:
        code = frame.get("code")
        if code == "auth_failed":
            self.fail(refused(VENUE, OPENPOKER_KEY))
        elif code == "already_seated":
            self._already_seated(
                frame.get("table_id") or (frame.get("details") or {}).get("table_id")
            )
        elif code in _SHORT_OF_CHIPS:
            self._short_of_chips()
        elif code in _SEAT_GONE:
            self._seat_lost()
        elif code != "already_in_lobby":
            self._start_over(code)

    def _start_over(self, code: object) -> None:
        """Our last frame may have been dropped, so pause and then find out where we stand."""
        self.ledger.error(VENUE, code)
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
            self.ledger.unresolved_error = f"{VENUE} says that we have too few chips for a buy-in"
            self.alarm = self._backoff.next()
        else:
            log.info("too few chips for a buy-in, and not rebuying")
            self.finished = True
