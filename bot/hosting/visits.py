"""What one connection may do: sit at a table, watch one, or look up a person's history."""

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import VERSION, Message, Refusal
from regretless.adapters.websocket.requests import Act, Hello, Lookup, Request, Signal
from regretless.bot.hosting.history import History
from regretless.bot.hosting.players import Guest
from regretless.bot.hosting.table import HostedTable

MOST_SPECTATORS = 100


def _welcome(**fields: object) -> Message:
    return {"type": "welcome", "protocol": VERSION, **fields}


class LobbyVisit:
    def __init__(
        self, visitors: set[Link], link: Link, person: str | None, history: History, offer: Message
    ) -> None:
        self._visitors, self._link, self._person, self._history = visitors, link, person, history
        link.send(_welcome(**offer))

    def begin(self) -> None:
        self._visitors.add(self._link)

    def receive(self, request: Request) -> None:
        if not isinstance(request, Lookup):
            raise Refusal("not_seated", "the lobby is not a table")
        self._history.answer(request, self._person, self._link)

    def end(self) -> None:
        self._visitors.discard(self._link)


class SpectatorVisit:
    def __init__(self, table: HostedTable, link: Link) -> None:
        if len(table.screen.spectators) >= MOST_SPECTATORS:
            raise Refusal("table_full", f"the table has {MOST_SPECTATORS} spectators already")
        self._table, self._link = table, link
        link.send(_welcome(table=table.describe()))

    def begin(self) -> None:
        self._table.screen.viewers[self._link] = None
        self._table.seating_changed()

    def receive(self, request: Request) -> None:
        if request is not Signal.LEAVE:
            raise Refusal("not_seated", "a spectator can only watch")
        self._link.close({"type": "bye", "reason": "you left"})

    def end(self) -> None:
        self._table.screen.viewers.pop(self._link, None)
        self._table.pacing.reconsider()


class SeatVisit:
    def __init__(self, table: HostedTable, link: Link, hello: Hello, history: History) -> None:
        self._table, self._link, self._after, self._history = table, link, hello.after, history
        self._guest = table.admit(hello)
        link.send(_welcome(table=table.describe(), sitting=table.sitting, **_seat_of(self._guest)))

    def begin(self) -> None:
        guest = self._guest
        guest.arrived = True
        guest.connect(self._link, self._after)
        if guest.person:
            self._table.screen.viewers[self._link] = guest
            self._history.greet(guest, self._table.settings)
        self._table.seating_changed()

    def receive(self, request: Request) -> None:
        table, guest = self._table, self._guest
        if guest.link is not self._link:
            raise Refusal("replaced", "another connection took this seat")
        if isinstance(request, Act):
            if guest.unattended and not guest.person:  # a late answer is a sign of life
                self._obey(Signal.SIT_IN)
            guest.answer(request)
        elif isinstance(request, Lookup):
            lookup = request._replace(sitting=request.sitting or table.sitting)
            self._history.answer(lookup, guest.person, self._link)
        else:
            self._obey(request)

    def _obey(self, signal: Signal) -> None:
        table, guest = self._table, self._guest
        match signal:
            case Signal.NEXT:
                table.pacing.ask_for_next_hand(guest)
                return
            case Signal.SIT_OUT:
                guest.sit_out()
            case Signal.SIT_IN:
                guest.sit_in()
            case Signal.PAUSE | Signal.RESUME:
                guest.pause(signal is Signal.PAUSE)
            case Signal.LEAVE:
                table.seating.unseat(guest, "you left")
                if guest.person:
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
