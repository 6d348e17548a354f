"""Chipzen's game frames as Views and records, for the remote track and for an uploaded entry."""

from collections import Counter
from collections.abc import Mapping

from regretless.adapters.venues.common.frames import MALFORMED, Frame, cards, chips, player_name
from regretless.adapters.venues.common.hands import (
    Blinds,
    Lineup,
    Mismatch,
    SeatAction,
    Snapshot,
    approximate_hand,
    clockwise,
)
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.offers import Offer, Reply
from regretless.games.cards import Cards
from regretless.games.positions import STREETS
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.presets import holdem
from regretless.games.view import View

FIRST_HAND = holdem([10_000] * 2, 50, 100)
SHORTEST_CLOCK_MS = 5000  # assumed where none is given
_SMALL, _BIG, _ANTE = _POSTS = ("post_small_blind", "post_big_blind", "post_ante")


class History:
    """An `action_history`: the posts, the actions, and what each seat has paid."""

    def __init__(self, entries: list[Frame]) -> None:
        self._entries = [
            (int(it["seat"]), str(it["action"]), chips(it.get("amount")), str(it.get("phase")))
            for it in entries
        ]

    def seats(self, *actions: str) -> list[int]:
        """Who took these actions, or any action, in order."""
        return [seat for seat, action, _, _ in self._entries if action in actions or not actions]

    def posted(self, *kinds: str) -> Counter[int]:
        posts = Counter[int]()
        for seat, action, amount, _ in self._entries:
            if action in (kinds or _POSTS):
                posts[seat] += amount
        return posts

    def moves(self) -> list[SeatAction]:
        moves = []
        for seat, action, amount, _ in self._entries:
            if action in ("check", "call"):
                moves.append(SeatAction(seat, "call"))
            elif action == "raise":
                moves.append(SeatAction(seat, "raise_to", amount))
            elif action in ("fold", "all_in"):
                moves.append(SeatAction(seat, "fold" if action == "fold" else "all_in"))
            elif action not in _POSTS:
                raise Mismatch(f"{action!r} is not an action")
        return moves

    def paid(self, pot: int) -> Counter[int]:
        """A call's amount is the chips added or, in older documents, the total. `pot` tells."""
        for totals in (("raise", "all_in"), ("raise", "all_in", "call")):
            on_street = Counter[tuple[int, str]]()
            for seat, action, amount, phase in self._entries:
                if action in totals:
                    on_street[seat, phase] = amount
                elif action != _ANTE:
                    on_street[seat, phase] += amount
            paid = self.posted(_ANTE)
            for (seat, _), amount in on_street.items():
                paid[seat] += amount
            if paid.total() == pot:
                return paid
        raise Mismatch(f"the actions do not add up to the pot of {pot}")

    def button(self, stacks: Mapping[int, int]) -> int:
        """From the small blind, since the frame that names the button may have been lost."""
        if not (posters := self.seats(_SMALL)):
            raise Mismatch("nobody posts the small blind")
        order = clockwise([seat for seat, stack in stacks.items() if stack], after=posters[0] - 1)
        return posters[0] if len(order) == 2 else order[-1]

    def stakes(self, stacks: Mapping[int, int], earlier: Blinds) -> Blinds:
        """This hand's level. A post that takes a whole stack may fall short of it."""
        posts = self.posted()
        small, big = self.posted(_SMALL).total(), self.posted(_BIG).total()
        if all(stacks[seat] <= posts[seat] for seat in self.seats(_BIG)):
            big = max(big, 2 * small, earlier.big_blind)
        if all(stacks[seat] <= posts[seat] for seat in self.seats(_SMALL)):
            small = max(small, big // 2)
        return Blinds(small, big, max(self.posted(_ANTE).values(), default=0))


def offer_in(request: Frame) -> Offer:
    state = request["state"]
    names = frozenset(map(str, request["valid_actions"]))
    return Offer(names, chips(state.get("min_raise")), chips(state.get("max_raise")))


class MatchHands:
    """Any frame may have been lost, so each turn is rebuilt from its own request."""

    def __init__(self, ledger: SeatLedger, match_id: str = "") -> None:
        self._ledger, self._match_id = ledger, match_id
        self.seat = 0
        self.in_hand = False
        self._names: dict[int, str] = {}
        self._stakes = Blinds(50, 100)
        self._all_chips = 0
        self._last_finished = 0
        self._hand = self._button = 0
        self._stacks: dict[int, int] = {}  # before the blinds or, from some servers, after them
        self._hole: Cards = ()
        self._board: Cards = ()

    def seated(self, frame: Frame) -> None:
        """From `match_start` or `reconnected`."""
        seats, config = frame["seats"], frame.get("game_config") or {}
        self.seat = next((int(it["seat"]) for it in seats if it.get("is_self")), self.seat)
        self._names = {int(it["seat"]): player_name(it.get("display_name")) for it in seats}
        self._all_chips = len(seats) * chips(config.get("starting_stack"))
        if config.get("big_blind") and not self._hand:
            self._stakes = Blinds(chips(config["small_blind"]), chips(config["big_blind"]))
        if frame.get("type") == "match_start":
            self._ledger.stack = chips(config.get("starting_stack")) or None

    def round_start(self, frame: Frame) -> None:
        state = frame["state"]
        self._enter(int(state["hand_number"]))
        self._button, self._hole = int(state["dealer_seat"]), cards(state["your_hole_cards"])
        self._stacks = dict(enumerate(map(chips, state["stacks"])))
        self.in_hand = bool(self._hole)

    def phase_change(self, frame: Frame) -> None:
        self._board = cards(frame["state"]["board"])

    def turn(self, request: Frame) -> View | Reply:
        """Our View, or the reply itself if nothing is at stake."""
        state = request["state"]
        self._enter(int(state["hand_number"]))
        self.seat, self.in_hand = int(request.get("seat", self.seat)), True
        self._hole, self._board = cards(state["your_hole_cards"]), cards(state["board"])
        others = [chips(stack) for stack in state["opponent_stacks"]]
        others.insert(self.seat, chips(state["your_stack"]))
        behind, history = dict(enumerate(others)), History(state["action_history"])
        number = self._ledger.hand_number(self._hand_id)
        try:
            paid = history.paid(chips(state["pot"]))
            self._stacks = {seat: stack + paid[seat] for seat, stack in behind.items()}
            self._ledger.reconcile(self._stacks[self.seat])
            lineup = self._lineup(history, self._stacks)
            betting = lineup.replay(history.moves())
            if betting.finished:  # we cover a short big blind already, and get the rest back
                return offer_in(request).stay_in()
            view = lineup.view(betting, self.seat, self._hole, self._board, number)
        except MALFORMED as error:
            self._ledger.fault("sketched_turns", "playing from the snapshot alone", why=error)
            lineup, betting = approximate_hand(self._snapshot(state, behind, history), self._names)
            view = lineup.view(betting, self.seat, self._hole, self._board, number)
        return view._replace(knockout=True)

    def round_result(self, frame: Frame) -> None:
        result = frame["result"]
        if (hand := int(result["hand_number"])) <= self._last_finished:
            return
        self._enter(hand)
        self._last_finished, self.in_hand = hand, False
        final = dict(enumerate(map(chips, result["stacks"])))
        if self._ledger.stack == 0:  # we are out, and the others play on
            return
        try:
            self._ledger.hand_ended(*self._record(result, final))
        except MALFORMED as error:
            self._ledger.fault("unrecorded_hands", "cannot rebuild a hand", why=error)
            self._ledger.reconcile(final[self.seat])

    def match_end(self, frame: Frame) -> bool:
        """Whether we won. The documents give a `rank` and a `score`, and the live venue stacks."""
        self.in_hand = False
        results = {int(it["seat"]): it for it in frame.get("results") or ()}
        stacks = {at: chips(it.get("final_stack", it.get("score"))) for at, it in results.items()}
        if self._all_chips and sum(stacks.values()) == self._all_chips:  # or they are no stacks
            self._ledger.reconcile(stacks[self.seat])
        if (rank := results.get(self.seat, {}).get("rank")) is not None:
            return bool(rank == 1)
        return stacks.pop(self.seat, 0) > max(stacks.values(), default=0)

    @property
    def _hand_id(self) -> str:
        return f"{self._match_id}/{self._hand}"

    def _enter(self, hand: int) -> None:
        if hand != self._hand:
            self._hand, self._stacks, self._hole, self._board = hand, {}, (), ()

    def _lineup(self, history: History, stacks: Mapping[int, int]) -> Lineup:
        self._button, self._stakes = history.button(stacks), history.stakes(stacks, self._stakes)
        return Lineup.of(stacks, self._button, self._stakes, self._names)

    def _record(self, result: Frame, final: dict[int, int]) -> tuple[HandRecord, int]:
        history, stacks = History(result["action_history"]), self._stacks
        if not stacks:
            won = {int(it["seat"]): chips(it["amount"]) for it in result["payouts"]}
            paid = history.paid(sum(won.values()))
            stacks = {seat: stack - won.get(seat, 0) + paid[seat] for seat, stack in final.items()}
        elif sum(stacks.values()) < sum(final.values()):
            posts = history.posted()
            stacks = {seat: stack + posts[seat] for seat, stack in stacks.items()}
        lineup = self._lineup(history, stacks)
        shown = {int(it["seat"]): cards(it["hole_cards"]) for it in result.get("showdown") or ()}
        record = lineup.record(
            lineup.replay(history.moves()),
            {self.seat: self._hole} | shown,
            self._board,
            final,
            self._ledger.hand_number(self._hand_id),
            Origin(id=self._hand_id, table=self._match_id),
        )
        return record, lineup.position(self.seat)

    def _snapshot(self, state: Frame, behind: dict[int, int], history: History) -> Snapshot:
        acted, folded = history.seats(), set(history.seats("fold"))
        dealt = {seat: stack for seat, stack in behind.items() if stack or seat in acted}
        opponents = clockwise(dealt.keys() - folded - {self.seat}, after=self.seat)
        raisers = [seat for seat in history.seats("raise", "all_in") if seat in opponents]
        ours = max(chips(state["max_raise"]) - behind[self.seat], 0)
        bets = {self.seat: ours, (raisers or opponents)[-1]: ours + chips(state["to_call"])}
        street, pot = STREETS.index(state["phase"]), chips(state["pot"])
        return Snapshot(self.seat, self._button, self._stakes, street, pot, dealt, bets, folded)
