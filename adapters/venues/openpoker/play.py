"""The part of Open Poker's protocol that plays at a table, and catches up after a gap."""

import uuid
from abc import abstractmethod
from collections.abc import Callable, Mapping

from regretless.adapters.venues.common.books import Books
from regretless.adapters.venues.common.frames import MALFORMED, Frame, chips
from regretless.adapters.venues.common.offers import Offer, Reply
from regretless.adapters.venues.common.protocol import (
    RESUMED_TURN,
    Handler,
    PlayingProtocol,
    Request,
)
from regretless.adapters.venues.openpoker.hands import Hand
from regretless.games.view import View

CLOCK = 45.0
_RESYNCS_A_HAND = 3
_OUT_OF_STEP = ("stale_turn_token", "stale_hand_action", "not_your_turn", "no_hand_in_progress")


class SeatedProtocol(PlayingProtocol):
    def __init__(self, books: Books) -> None:
        super().__init__(books)
        self.table_id = ""  # empty while we have no seat
        self._seat = -1
        self._sequence = 0  # the highest `table_seq` that we have applied
        self._hand: Hand | None = None
        self._settled_id = ""
        self._resyncs = 0  # in this hand
        self._resyncing = False

    @abstractmethod
    def _seat_lost(self) -> None: ...

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "hand_start": self._hand_start,
            "hole_cards": self._to_hand(Hand.hole_cards),
            "community_cards": self._to_hand(Hand.community_cards),
            "player_action": self._to_hand(Hand.player_action),
            "table_state": self._table_state,
            "your_turn": self._your_turn,
            "action_rejected": self._action_rejected,
            "hand_result": self._hand_result,
            "player_left": self._player_left,
            "resync_response": self._resync_response,
        }

    @property
    def in_hand(self) -> bool:
        return self._hand is not None and bool(self._hand.hole)

    def handle(self, frame: Frame) -> None:
        kind, sequence = frame.get("type"), frame.get("table_seq")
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
        self._hand = self.request = None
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
        if self.books.stack is None:  # earlier hands were another process's to report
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

    def _current(self, frame: Frame) -> Hand | None:
        """The hand that `frame` is about, unless it is settled."""
        hand_id = frame.get("hand_id")
        if hand_id is not None and str(hand_id) == self._settled_id:
            return None
        if hand_id is not None and (self._hand is None or self._hand.id != str(hand_id)):
            self._hand, self._resyncs = Hand(str(hand_id)), 0
        return self._hand

    def _to_hand(self, method: Callable[[Hand, Frame], None]) -> Handler:
        def handler(frame: Frame) -> None:
            if hand := self._current(frame):
                method(hand, frame)

        return handler

    def _hand_start(self, frame: Frame) -> None:
        self._to_hand(Hand.start)(frame)
        if frame.get("seat") is not None:
            self._seat = int(frame["seat"])

    def _table_state(self, frame: Frame) -> None:
        self._to_hand(Hand.table_state)(frame)

    def _player_left(self, frame: Frame) -> None:
        if frame["seat"] == self._seat:
            self._seat_lost()
        elif self._hand is not None:
            self._hand.player_left(frame["seat"])

    def _your_turn(self, frame: Frame, seconds: float = CLOCK) -> None:
        if (hand := self._current(frame)) is None:
            return
        offers = {str(it["action"]): it for it in frame["valid_actions"]}
        bounds = offers.get("raise", {})
        offer = Offer(frozenset(offers), chips(bounds.get("min")), chips(bounds.get("max")))
        ids = {"hand_id": frame["hand_id"], "turn_token": frame["turn_token"]}
        request = Request(f"{hand.id}/{frame['turn_token']}", ids, offer)
        self._ask(request, seconds, lambda: self._view(hand, frame) or offer.stay_in())

    def _view(self, hand: Hand, turn: Frame) -> View | None:
        number = self.books.number(hand.id)
        if self._seat in hand.stacks:
            self.books.reconcile(hand.stacks[self._seat])
        hand.see_board(turn.get("community_cards"))
        try:
            return hand.view(self._seat, chips(turn["pot"]), number)
        except MALFORMED as error:
            self.books.mishap("sketched_turns", "playing from the snapshot alone", why=error)
            return hand.sketched_view(self._seat, number)

    def _action_frame(self, request: Request, reply: Reply) -> Frame:
        frame = {"type": "action", **request.ids, "client_action_id": str(uuid.uuid4())}
        amount = {} if reply.amount is None else {"amount": reply.amount}
        return frame | {"action": reply.name} | amount

    def _action_rejected(self, frame: Frame) -> None:
        code = frame.get("code") or (frame.get("details") or {}).get("code")
        self.books.mishap("rejections", "Open Poker rejected our action", code=code)
        if code == "invalid_action" and self.request is not None:
            self._retry(self.request, self.request.offer.give_up())
        elif code in _OUT_OF_STEP and self._resyncs < _RESYNCS_A_HAND:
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
                self.books.reconcile(final[self._seat])
            return
        stack = final.setdefault(self._seat, 0)
        try:
            number = self.books.number(hand.id)
            self.books.hand_ended(*hand.record(frame, self._seat, final, number, self.table_id))
        except MALFORMED as error:
            self.books.mishap("unrecorded_hands", "cannot rebuild a hand", why=error)
            self.books.reconcile(stack)
