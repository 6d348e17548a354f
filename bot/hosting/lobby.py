"""A server's tables: opening them, finding them for a connection, and closing them."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from regretless.adapters.websocket.link import Link
from regretless.adapters.websocket.messages import DEFAULT_TABLE, Message, Refusal
from regretless.adapters.websocket.requests import Hello
from regretless.adapters.websocket.server import Visit
from regretless.bot.fallbacks import FallbackCount
from regretless.bot.hosting.history import History
from regretless.bot.hosting.people import People, person_of
from regretless.bot.hosting.players import Guest
from regretless.bot.hosting.settings import OPPONENTS, Deals, TableSettings, shuffled_deals
from regretless.bot.hosting.table import HostedTable
from regretless.bot.hosting.visits import LobbyVisit, SeatVisit, SpectatorVisit
from regretless.bot.session.keeping import open_hand_log
from regretless.games.record import HandRecord, HandSink
from regretless.games.strength.tables import tables as evaluator_tables
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.user_data import people_path, profiles_path
from regretless.policies.opponents.store import ProfileStore

log = logging.getLogger(__name__)

MOST_TABLES = 200
_LAST_CALL_SECONDS = 15.0  # for a guest who was cut off at the end to come back for the result
_POLL_SECONDS = 0.1


@dataclass(slots=True)
class _OpenTable:
    table: HostedTable
    dealing: asyncio.Task[None]
    files: ExitStack


class Lobby:
    """With no `names`, there is `main`, and asking for a seat at any other table opens it."""

    def __init__(
        self,
        settings: TableSettings,
        names: Sequence[str] = (),
        logs: Path | None = None,
        sink: HandSink | None = None,
        deals_for: Callable[[str], Deals] | None = None,
    ) -> None:
        self.settings, self.names = settings, tuple(dict.fromkeys(names)) or (DEFAULT_TABLE,)
        self.failure: str | None = None  # why a table had to stop
        self.keeps_profiles = asyncio.Event()  # set by the first table whose bots do
        self._on_demand, self._logs, self._sink = not names, logs, sink
        self._deals_for = deals_for or (lambda name: shuffled_deals(settings.seed, name))
        self._open: dict[str, _OpenTable] = {}
        self._opening = asyncio.Lock()
        self._chosen: dict[str, TableSettings] = {}  # where a guest picked the game
        self._earlier: dict[str, list[dict[str, Any]]] = {}  # results of tables that were closed
        self._earlier_fallbacks: list[FallbackCount] = []
        self._visitors: set[Link] = set()
        self._history = History(_people(settings))
        self._closed = False

    def __getitem__(self, name: str) -> HostedTable:
        return self._open[name].table

    def tables(self) -> list[Message]:
        return [it.table.describe() for it in self._open.values()]

    def new_table(self, name: str, sink: HandSink) -> HostedTable:
        earlier = len(self._earlier.get(name, ()))
        deals = self._deals_for(f"{name} {earlier}" if earlier else name)
        return HostedTable(name, self._chosen.get(name, self.settings), deals, sink, self._history)

    def personal_tables(self) -> Mapping[str, str]:
        """Where a table is one person's alone: their name, and the secret that finds it."""
        return {}

    async def open(self) -> None:
        await asyncio.to_thread(evaluator_tables)  # or the first showdown would stall every table
        for name in self.names:
            await self._open_table(name)

    async def welcome(self, table: str, hello: Hello, link: Link) -> Visit:
        if hello.lobby:
            person = hello.key and person_of(hello.key)
            offer = {"opponents": OPPONENTS if self._on_demand else ()}
            return LobbyVisit(self._visitors, link, person, self._history, offer)
        if hello.rematch:
            await self._rematch(table)
        if table not in self._open or hello.choice:
            await self._open_on_demand(table, hello)
        if hello.watch:
            return SpectatorVisit(self[table], link)
        return SeatVisit(self[table], link, hello, self._history)

    async def finished(self) -> None:
        """Wait until every table has ended and its guests have gone."""
        while self._visitors or not all(_over(it.table) for it in self._open.values()):
            if dealing := [it.dealing for it in self._open.values() if not it.dealing.done()]:
                await asyncio.wait(dealing)
            await asyncio.sleep(_POLL_SECONDS)

    async def close(self) -> None:
        if self._closed:
            return
        self._closed, self._on_demand = True, False
        for link in self._visitors:
            link.close({"type": "bye", "reason": "the server stopped"})
        async with self._opening:
            await asyncio.gather(*[_close(it, "the server stopped") for it in self._open.values()])
        self._history.close()

    def results(self) -> dict[str, Any]:
        """By table: its hands, its bots' fallbacks, and each player's hands and net."""
        earlier = {
            f"{name} ({number})": result
            for name, results in self._earlier.items()
            for number, result in enumerate(results, 1)
        }
        return earlier | {name: _results(it.table) for name, it in self._open.items()}

    def fallback_counts(self) -> list[FallbackCount]:
        bots = [bot for it in self._open.values() for bot in it.table.bots]
        return [*self._earlier_fallbacks, *(bot.thinker.seat.fallback_count for bot in bots)]

    async def _open_on_demand(self, name: str, hello: Hello) -> None:
        if hello.token is not None:
            raise Refusal("unknown_token", "no seat at this table has that token")
        async with self._opening:
            if name in self._open and hello.choice:
                raise Refusal("no_table", f"there is a table '{name}' already: pick another name")
            if name in self._open:
                return
            if (hello.watch and not hello.choice) or not self._on_demand:
                some = ", ".join(list(self._open)[:10])
                raise Refusal("no_table", f"there is no table '{name}'; try {some}")
            if len(self._open) >= MOST_TABLES:
                await self._close_a_deserted_table()
            try:
                chosen = self.settings.chosen(hello.choice) if hello.choice else self.settings
            except BadInput as error:
                raise Refusal("no_table", str(error)) from error
            await self._open_for_a_guest(name, chosen)

    async def _rematch(self, name: str) -> None:
        async with self._opening:
            old = self._open.get(name)
            if old and old.table.ended and old.table.settings.knockout and not self._closed:
                self._keep_results(name, old.table)
                await self._open_for_a_guest(name, old.table.settings)
                await _close(old, "a rematch has begun")

    def _keep_results(self, name: str, table: HostedTable) -> None:
        self._earlier.setdefault(name, []).append(_results(table))
        self._earlier_fallbacks += [bot.thinker.seat.fallback_count for bot in table.bots]

    async def _open_for_a_guest(self, name: str, settings: TableSettings) -> None:
        self._chosen[name] = settings
        try:
            await self._open_table(name)
        except RegretlessError as error:
            del self._chosen[name]
            log.error("cannot open a table", extra={"table": name, "reason": str(error)})
            raise Refusal("no_table", "the server could not open the table") from error

    async def _close_a_deserted_table(self) -> None:
        for name, it in self._open.items():
            if name not in self.names and _deserted(it.table, self.settings.hold):
                if it.table.hands:
                    self._keep_results(name, it.table)
                await _close(self._open.pop(name), "the table was deserted")
                del self._chosen[name]
                return
        raise Refusal("no_table", f"the server has {MOST_TABLES} tables already")

    async def _open_table(self, name: str) -> None:
        sinks = [] if self._sink is None else [self._sink]

        def record(hand: HandRecord) -> None:
            for sink in sinks:
                sink(hand)

        table = self.new_table(name, record)
        files = ExitStack()
        try:
            await table.seat_bots()
            asked = self._logs and _log_path(self._logs, name)
            if hand_log := files.enter_context(open_hand_log(asked, self.settings.keep, name)):
                sinks.insert(0, hand_log)
        except BaseException:
            await table.dismiss_bots()
            raise
        if table.keeps_profiles:
            self.keeps_profiles.set()
        self._open[name] = _OpenTable(table, asyncio.create_task(self._deal_at(table)), files)

    async def _deal_at(self, table: HostedTable) -> None:
        """A table that fails, on a full disk say, stops alone."""
        try:
            await table.run()
        except Exception as error:
            self.failure = f"table {table.name} stopped: {error}"
            log.error(self.failure, exc_info=not isinstance(error, RegretlessError))
            table.end("the table stopped on a fault; its host can see why")
        else:
            log.info("table ended", extra={"table": table.name, "reason": table.ended})


def _people(settings: TableSettings) -> People:
    """Where strangers can come, none of them gets the name, and so the read, of a known player."""

    def profiled(name: str) -> bool:
        with closing(ProfileStore(profiles_path())) as store:
            return store.knows(name)

    if not settings.profiles:
        return People(None)
    return People(people_path(), profiled) if settings.shared else People(people_path())


def _over(table: HostedTable) -> bool:
    return table.ended is not None and _deserted(table)


def _log_path(logs: Path, table: str) -> Path:
    """`logs` is a folder, unless it is named like a log: then the other tables' lie beside it."""
    if logs.suffix != ".jsonl":
        return logs / f"{table}.jsonl"
    return logs if table == DEFAULT_TABLE else logs.with_stem(f"{logs.stem}-{table}")


def _deserted(table: HostedTable, seconds: float = _LAST_CALL_SECONDS) -> bool:
    guests = [player for player in table.seating.everyone() if isinstance(player, Guest)]
    lately = time.monotonic() - seconds
    return not table.screen.viewers and all(
        guest.link is None and guest.absent_since < lately for guest in guests
    )


async def _close(opened: _OpenTable, reason: str) -> None:
    table = opened.table
    with opened.files:
        opened.dealing.cancel()
        await asyncio.wait([opened.dealing])
        table.end(reason)
        for link in table.screen.viewers:
            link.close({"type": "bye", "reason": reason})
        await table.dismiss_bots()


def _results(table: HostedTable) -> dict[str, Any]:
    played = [account for account in table.seating.standings() if account.hands]
    return {
        "hands": table.hands,
        "fallbacks": sum(bot.thinker.seat.fallbacks for bot in table.bots),
        "net": {account.name: account.net for account in played},
        "hands_played": {account.name: account.hands for account in played},
        "places": {account.name: account.place for account in played if account.place},
    }
