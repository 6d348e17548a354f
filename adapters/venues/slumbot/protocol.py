"""Slumbot's requests and replies. There is no I/O here."""

from regretless.adapters.table import Event, HandEnded, Turn
from regretless.adapters.venues.common.frames import Frame, cards, chips
from regretless.adapters.venues.common.hands import Lineup
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.notation import format_action, parse_actions
from regretless.adapters.venues.settings import YARDSTICKS
from regretless.games.record import Origin
from regretless.games.rules.actions import Action
from regretless.games.rules.presets import HUNL

CLOCK = 60.0  # none is stated; this keeps a stuck policy from holding the hand for ever
OPPONENT = YARDSTICKS["slumbot"]


class SlumbotProtocol:
    def __init__(self, ledger: SeatLedger, name: str) -> None:
        self._ledger, self._name = ledger, name
        self.token: str | None = None
        self._number = -1
        self._dealt = 0  # in Slumbot's current session
        self._total: int | None = None  # its `session_total` for what we have reported

    def new_hand(self) -> Frame:
        self._number += 1
        self._dealt += 1
        return {"token": self.token} if self.token else {}

    def act(self, turn: Turn, action: Action) -> Frame:
        return {"token": self.token, "incr": format_action(turn.view.betting, action)}

    def take_token(self, reply: Frame) -> None:
        if isinstance(token := reply.get("token"), str) and token:
            self.token = token

    def forget_session(self) -> None:
        self.token, self._dealt, self._total = None, 0, None

    def feed(self, reply: Frame, now: float) -> list[Event]:
        """The last event is our Turn, or the end of the hand."""
        position = int(reply["client_pos"])
        names = (OPPONENT, self._name) if position else (self._name, OPPONENT)
        lineup, betting = Lineup((0, 1), names, HUNL), parse_actions(reply["action"])
        hole, board = cards(reply["hole_cards"]), cards(reply.get("board"))
        if reply.get("winnings") is None:
            view = lineup.view(betting, position, hole, board, self._number)
            return [Turn(view, now + CLOCK, f"{self._number}/{reply['action']}")]
        won, stack = chips(reply["winnings"]), HUNL.stacks[0]
        holes = {position: hole, 1 - position: cards(reply.get("bot_hole_cards"))}
        final = {position: stack + won, 1 - position: stack - won}
        record = lineup.record(betting, holes, board, final, self._number, Origin(table=OPPONENT))
        ended = HandEnded(record, lineup.position(position))
        self._count_abandoned(reply, won)
        return [*self._ledger.take_events(), ended]

    def _count_abandoned(self, reply: Frame, won: int) -> None:
        """What the hands that we gave up on came to, if Slumbot keeps a total."""
        if reply.get("session_total") is None:
            return
        known, self._total = self._total, chips(reply["session_total"])
        if known is None and chips(reply.get("session_num_hands")) <= self._dealt:
            known = 0  # the session began with us
        if known is not None:
            self._ledger.missed(self._total - won - known)
