"""One hand at Open Poker, pieced together from its events and its snapshots."""

from collections import Counter
from collections.abc import Iterator, Mapping

from regretless.adapters.venues.common.frames import Frame, cards, chips, player_name
from regretless.adapters.venues.common.hands import (
    Blinds,
    Lineup,
    Mismatch,
    SeatAction,
    Snapshot,
    approximate_hand,
    clockwise,
)
from regretless.games.cards import Cards
from regretless.games.positions import STREETS
from regretless.games.record import HandRecord, Origin
from regretless.games.view import View

STAKES = Blinds(10, 20)
MAX_ACTIONS = 1000


class HandState:
    def __init__(self, hand_id: str) -> None:
        self.id = hand_id
        self.hole: Cards = ()
        self.board: Cards = ()
        self._button, self._stakes = 0, STAKES
        self._names: dict[int, str] = {}
        self.stacks: dict[int, int] = {}  # at the start, of those who were dealt in
        self._state: Frame = {}
        self._moves: list[SeatAction] = []
        self._pot: int | None = None  # as of the last action; None if we missed the start
        self._added = Counter[int]()  # by seat, blinds aside

    def start(self, frame: Frame) -> None:
        self._set_stakes(frame["dealer_seat"], frame["blinds"])
        self._pot = sum(self._stakes)

    def hole_cards(self, frame: Frame) -> None:
        self.hole = cards(frame["cards"])

    def community_cards(self, frame: Frame) -> None:
        self.see_board(frame["cards"])

    def see_board(self, names: list[str] | None) -> None:
        """`names` is the whole board, only its newest cards, or empty."""
        self.board += tuple(card for card in cards(names) if card not in self.board)

    def player_action(self, frame: Frame) -> None:
        """Its `street` is the one after the action, and its sizes may be null or 0: so not used."""
        if len(self._moves) >= MAX_ACTIONS:
            raise Mismatch("the hand has too many actions")
        pot, before = chips(frame.get("pot")), frame.get("pot_before", self._pot)
        added = 0 if before is None else max(pot - chips(before), 0)
        move = _move(frame, added)
        self._moves.append(move)
        self._added[move.seat] += added
        if self._pot is not None:
            self._pot = pot

    def player_left(self, seat: int) -> None:
        if seat in self.stacks:
            self._moves.append(SeatAction(seat, "fold"))

    def table_state(self, frame: Frame) -> None:
        if frame["street"] not in STREETS:  # an idle table still shows the last hand's board
            return
        self._state = frame
        self._set_stakes(frame["dealer_seat"], frame)
        if len(board := cards(frame.get("board"))) >= len(self.board):
            self.board = board
        self.hole = cards((frame.get("hero") or {}).get("hole_cards")) or self.hole
        seats = _dealt_in(frame)
        self._names |= {seat: player_name(it.get("name")) for seat, it in seats.items()}
        if self.stacks:
            return
        behind = {seat: chips(it["stack"]) for seat, it in seats.items()}
        if frame["street"] == STREETS[0]:  # the only place where the blinds appear
            self.stacks = {seat: behind[seat] + chips(it["bet"]) for seat, it in seats.items()}
            if self._pot is not None:
                self._pot = chips(frame["pot"])
        elif self._pot == chips(frame["pot"]):  # a replay has brought every action
            guesses = self._starting_stacks(behind, self._pot)
            self.stacks = next((it for it in guesses if self._leaves(it, behind)), {})

    def _starting_stacks(self, behind: Mapping[int, int], pot: int) -> Iterator[dict[int, int]]:
        """No event says that a blind was short, which also hides part of the first bet."""
        blinds = self._stakes.posted_by(clockwise(behind, after=self._button))
        paid, acted = self._added + Counter(blinds), [move.seat for move in self._moves]
        stacks = {seat: stack + paid[seat] for seat, stack in behind.items()}
        yield stacks
        broke = [seat for seat in blinds if not behind[seat] and seat not in acted]
        for seat in broke if acted else ():
            for short in range(1, blinds[seat]):
                hidden = pot - paid.total() + short
                yield stacks | {seat: stacks[seat] - short, acted[0]: stacks[acted[0]] + hidden}

    def _leaves(self, stacks: Mapping[int, int], behind: Mapping[int, int]) -> bool:
        """Whether the actions so far, played from `stacks`, leave our pot and `behind`."""
        try:
            lineup = Lineup.of(stacks, self._button, self._stakes, self._names)
            betting = lineup.replay(self._moves)
        except Mismatch:
            return False
        left = {seat: betting.behind(at) for at, seat in enumerate(lineup.seats)}
        return (betting.pot, left) == (self._pot, behind)

    def view(self, seat: int, pot: int, number: int) -> View | None:
        """None if all that is asked of us is a call that will be handed back."""
        lineup = self._lineup()
        betting = lineup.replay(self._moves)
        if betting.pot != pot:
            raise Mismatch(f"the actions add up to {betting.pot}, but the pot is {pot}")
        if betting.finished:
            return None
        return lineup.view(betting, seat, self.hole, self.board, number)

    def approximate_view(self, seat: int, number: int) -> View:
        seats = _dealt_in(self._state)
        table = Snapshot(
            seat,
            self._button,
            self._stakes,
            STREETS.index(self._state["street"]),
            chips(self._state["pot"]),
            behind={at: chips(it["stack"]) for at, it in seats.items()},
            bets={at: chips(it["bet"]) for at, it in seats.items()},
            folded={at for at, it in seats.items() if it.get("folded")},
        )
        lineup, betting = approximate_hand(table, self._names)
        return lineup.view(betting, seat, self.hole, self.board, number)

    def record(
        self, result: Frame, seat: int, final: Mapping[int, int], number: int, table_id: str
    ) -> tuple[HandRecord, int]:
        lineup = self._lineup()
        try:
            betting = lineup.replay(self._moves)
        except Mismatch:
            betting = None
        if betting is None or not betting.finished:  # some events were lost
            betting = lineup.replay(_move(it, 0) for it in result["actions"])
        shown = {int(at): cards(hole) for at, hole in (result.get("shown_cards") or {}).items()}
        holes, origin = {seat: self.hole} | shown, Origin(id=self.id, table=table_id)
        record = lineup.record(betting, holes, self.board, final, number, origin)
        return record, lineup.position(seat)

    def _lineup(self) -> Lineup:
        if not self.stacks:
            raise Mismatch("the start of the hand was missed")
        return Lineup.of(self.stacks, self._button, self._stakes, self._names)

    def _set_stakes(self, button: int, blinds: Frame) -> None:
        self._button = int(button)
        if blinds.get("big_blind"):
            self._stakes = Blinds(chips(blinds["small_blind"]), chips(blinds["big_blind"]))


def _dealt_in(state: Frame) -> dict[int, Frame]:
    """A snapshot also lists empty seats, and players who wait for the next hand."""
    return {int(it["seat"]): it for it in state["seats"] if it.get("in_hand") or it.get("folded")}


def _move(frame: Frame, added: int) -> SeatAction:
    seat, action, amount = int(frame["seat"]), frame["action"], chips(frame.get("amount"))
    if action in ("check", "call"):
        return SeatAction(seat, "call")
    if action in ("fold", "all_in"):
        return SeatAction(seat, action)
    if action != "raise":
        raise Mismatch(f"{action!r} is not an action")
    if amount and frame.get("amount_mode") != "incremental":
        return SeatAction(seat, "raise_to", amount)
    return SeatAction(seat, "raise_by", amount or added)
