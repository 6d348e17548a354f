"""What one connection may do at a table, seated or watching."""

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import VERSION, Refusal
from regretless.adapters.websocket.requests import Act, Hello, Request, Signal
from regretless.bot.hosting.players import Guest
from regretless.bot.hosting.study import Reviews
from regretless.bot.hosting.table import HostedTable

MOST_SPECTATORS = 100


def _welcome(table: HostedTable) -> dict[str, object]:
    return {"type": "welcome", "protocol": VERSION, "table": table.describe()}


class SpectatorVisit:
    def __init__(self, table: HostedTable, link: Link) -> None:
        if len(table.screen.spectators) >= MOST_SPECTATORS:
            raise Refusal("table_full", f"the table has {MOST_SPECTATORS} spectators already")
        self._table, self._link = table, link
        link.send(_welcome(table))

    def begin(self) -> None:
        self._table.screen.viewers[self._link] = None
        self._table.seating_changed()

    def receive(self, request: Request) -> None:
        if request is not Signal.LEAVE:
            raise Refusal("not_seated", "a spectator can only watch")
        self._link.close({"type": "bye", "reason": "you left"})

    def end(self) -> None:
        self._table.screen.viewers.pop(self._link, None)


class SeatVisit:
    def __init__(self, table: HostedTable, link: Link, hello: Hello, reviews: Reviews) -> None:
        self._table, self._link, self._after, self._reviews = table, link, hello.after, reviews
        if hello.token is None:
            self._guest = table.admit(hello)
        else:
            self._guest = table.seating.holder_of(hello.token)
            self._guest.arrived = True
        link.send(_welcome(table) | _seat_of(self._guest))

    def begin(self) -> None:
        guest = self._guest
        guest.arrived = True
        guest.connect(self._link, self._after)
        if guest.person:
            self._table.screen.viewers[self._link] = guest
            guest.send(guest.winnings.message())
            if guest.reads is not None:
                guest.send(guest.reads)
        self._table.seating_changed()

    def receive(self, request: Request) -> None:
        table, guest = self._table, self._guest
        if guest.link is not self._link:
            raise Refusal("replaced", "another connection took this seat")
        match request:
            case Act():
                if guest.unattended and not guest.person:  # a late answer is a sign of life
                    self.receive(Signal.SIT_IN)
                guest.answer(request)
            case Signal.SIT_OUT:
                guest.sit_out()
                table.seating_changed()
            case Signal.SIT_IN:
                guest.sit_in()
                table.seating_changed()
            case Signal.NEXT:
                table.pacing.ask_for_next_hand(guest)
            case Signal.REVIEW:
                self._reviews.start(guest)
            case Signal.LEAVE:
                table.seating.unseat(guest, "you left")
                self._link.close({"type": "bye", "reason": "you left"})
                table.seating_changed()

    def end(self) -> None:
        self._table.screen.viewers.pop(self._link, None)
        self._guest.disconnect(self._link)
        if not self._guest.arrived:
            self._table.seating.unseat(self._guest, "the welcome was lost", remember=False)
        self._table.seating_changed()


def _seat_of(guest: Guest) -> dict[str, object]:
    return {
        "seat": guest.chair,
        "name": guest.name,
        "token": guest.token,
        "hands": guest.hands,
        "net": guest.net,
    }
