"""What the WebSocket protocols share. Frames go in; events and frames come out. There is no I/O."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from regretless.adapters.table import Event, Turn
from regretless.adapters.venues.common.frames import MALFORMED, Frame
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.offers import Offer, Reply
from regretless.games.rules.actions import Action
from regretless.games.support.errors import RegretlessError
from regretless.games.view import View

Handler = Callable[[Frame], None]

NETWORK_MARGIN = 1.5  # seconds; a round trip has been seen to take 0.4
RESUMED_TURN = 3.0  # seconds allowed for a turn whose clock started while we were away


class SocketProtocol(ABC):
    """One conversation, which may run over several connections in turn."""

    def __init__(self, ledger: SeatLedger) -> None:
        self.ledger = ledger
        self.outbox: list[Frame] = []
        self.alarm: float | None = None  # asks for `wake` after this many seconds
        self.greeted = False  # on this connection
        self.finished = False
        self.failure: RegretlessError | None = None  # why, if the user must hear of it
        self.now = 0.0
        self._handlers = self.handlers()

    @abstractmethod
    def handlers(self) -> Mapping[str, Handler]:
        """By the type of frame."""

    def opened(self) -> None:
        """A connection has been made. Whatever was unsent belongs to the old one."""
        self.outbox.clear()
        self.greeted = False

    def wake(self) -> None:  # noqa: B027
        """The alarm has rung."""

    def fail(self, failure: RegretlessError) -> None:
        self.finished, self.failure = True, failure

    def feed(self, frame: Frame, now: float) -> list[Event]:
        self.now = now
        self.handle(frame)
        return self.ledger.take_events()

    def handle(self, frame: Frame) -> None:
        kind = str(frame.get("type"))
        if kind not in self._handlers:
            return
        try:
            self._handlers[kind](frame)
        except MALFORMED as error:
            self.ledger.fault("bad_frames", "ignored a frame", type=kind, why=repr(error))


@dataclass(slots=True)
class ActionRequest:
    """The turn that the venue is waiting for."""

    id: str
    ids: Frame  # what the answer must echo
    offer: Offer
    reply: Reply | None = None
    frame: Frame | None = None
    sent: bool = False  # on this connection
    retried: bool = False


class PlayingProtocol(SocketProtocol):
    """Answers each turn once, again after a lost connection, and once more if it is rejected."""

    def __init__(self, ledger: SeatLedger) -> None:
        super().__init__(ledger)
        self.request: ActionRequest | None = None
        self._confirmed = False  # that the venue still wants this request, on this connection

    @property
    @abstractmethod
    def in_hand(self) -> bool: ...

    @abstractmethod
    def _action_frame(self, request: ActionRequest, reply: Reply) -> Frame: ...

    def opened(self) -> None:
        super().opened()
        self._doubt_request()

    def answer(self, turn: Turn, action: Action) -> None:
        """A turn that has passed gets no answer."""
        request = self.request
        if request is not None and request.id == turn.id and request.reply is None:
            self._reply(request, request.offer.reply(turn.view.betting, action))

    def _ask(
        self, request: ActionRequest, seconds: float, read: Callable[[], View | Reply]
    ) -> None:
        """`read` gives the View, or the reply itself where there is nothing to decide."""
        self._confirmed = True
        if self.request is not None and self.request.id == request.id:
            self._send(self.request)
            return
        self.request = request
        try:
            spot = read()
        except MALFORMED as error:
            self.ledger.fault("unreadable_turns", "cannot read our turn", why=repr(error))
            spot = request.offer.give_up()
        if isinstance(spot, Reply):
            self._reply(request, spot)
        else:
            self.ledger.events.append(Turn(spot, self.now + thinking_time(seconds), request.id))

    def _doubt_request(self) -> None:
        """Hold the answer back until the venue shows that it still waits, and then repeat it."""
        self._confirmed = False
        if self.request is not None:
            self.request.sent = False

    def _retry(self, request: ActionRequest, reply: Reply) -> None:
        if not request.retried:
            request.retried = True
            self._reply(request, reply)

    def _reply(self, request: ActionRequest, reply: Reply) -> None:
        request.reply, request.frame = reply, self._action_frame(request, reply)
        request.sent = False
        self._send(request)

    def _send(self, request: ActionRequest) -> None:
        if request.frame is not None and self._confirmed and not request.sent:
            request.sent = True
            self.outbox.append(request.frame)


def thinking_time(clock: float) -> float:
    """The part of the venue's clock that is ours, the rest being left for the network."""
    return clock - min(NETWORK_MARGIN, clock / 2)
