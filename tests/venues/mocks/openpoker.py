"""A stand-in for Open Poker: one account, its bankroll, its lobby and its socket."""

import time
from contextlib import suppress

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from tests.venues.mocks.openpoker_table import Table
from tests.venues.mocks.server import LOOPBACK, Mock, tell

KEY = "op-key-0123456789abcdef"
COOLDOWN = 300


class OpenPokerMock(Mock):
    environment = (("OPENPOKER_API_KEY", KEY),)

    def __init__(self, balance=5000, **options):
        super().__init__(**options)
        self.balance, self.auto_rebuy, self.last_rebuy = balance, False, -COOLDOWN
        self.socket = self.table = self.dealing = self.clock = None
        self.in_lobby, self.in_step, self.seats_players = False, False, True
        self.replay_limit, self.rejection, self.throttle_next = None, "invalid_action", 0
        self.short_of_chips = "insufficient_season_chips"
        self.lobby_error = self.vanish_with = None  # codes, for each join and for the next action
        self.desert_next = False
        self.action_ids, self.tables, self.buy_ins = {}, {}, []

    async def start(self):
        self._server = await serve(self._connection, LOOPBACK, 0)
        self.url = f"ws://{LOOPBACK}:{self._server.sockets[0].getsockname()[1]}/ws"

    async def stop(self):
        self._server.server.close()  # stops listening at once
        self._server.close()

    def may_drop(self, fault, weight=1.0):
        dropped = self.socket is not None and self.strikes(fault, weight)
        if dropped:
            self.socket.transport.abort()
            self.socket = None
        return dropped

    async def error(self, code, **fields):
        self.seen[code] += 1
        await tell(self.socket, {"type": "error", "code": code, **fields})

    async def reject(self, frame, code):
        self.reject_next = max(self.reject_next - 1, 0)
        self.complaints.append(f"rejected {frame}")
        await tell(self.socket, {"type": "action_rejected", "code": code})

    async def unseat(self, why):
        table = self.table
        self.table, self.balance = None, self.balance + table.stacks[table.seat]
        self.seen["busts"] += why == "busted"
        await table.say(why, seat=table.seat)
        if why == "busted":
            await table.say("player_left", seat=table.seat)
            if self.auto_rebuy and self.balance < 1000:
                wait = self._cooldown()
                if wait:
                    await tell(
                        self.socket, {"type": "auto_rebuy_scheduled", "cooldown_seconds": wait}
                    )
                self.spawn(self._rebuy_after(wait))

    async def restart(self):
        """The service goes down between hands, and comes back with stacks paid out and no table."""
        self.seen["restarts"] += 1
        self.balance += self.table.stacks[self.table.seat]
        self.table, self.tables = None, {}
        self.socket.transport.close()
        self.socket = None

    async def remove_player(self):
        self.dealing.cancel()
        await self.unseat("player_left")

    def _cooldown(self):
        return max(0, round(COOLDOWN - (time.monotonic() - self.last_rebuy) * self.haste))

    async def _rebuy_after(self, seconds):
        await self.pause(seconds)
        if self.balance < 1000 and self.table is None and not self.in_lobby:
            self.seen["rebuys"] += 1
            self.balance, self.last_rebuy = self.balance + 1500, time.monotonic()
            await tell(self.socket, {"type": "rebuy_confirmed", "chip_balance": self.balance})

    async def _connection(self, socket):
        self.seen["connections"] += 1
        given = socket.request.headers.get("Authorization")
        if given != f"Bearer {KEY}":
            await tell(socket, {"type": "error", "code": "auth_failed", "message": f"bad {given}"})
            return await socket.close(4001)
        if self.socket is not None:
            self.socket.transport.abort()
        self.socket, self.in_step = socket, False
        await tell(socket, {"type": "connected", "agent_id": "a", "name": "us", "echo": given})
        with suppress(ConnectionClosed):
            async for text in socket:
                if socket is self.socket:
                    frame = self.read_frame(text, per_second=20)
                    await getattr(self, f"on_{frame['type']}")(frame)
        return None

    async def on_join_lobby(self, frame):
        buy_in = frame["buy_in"]
        if self.lobby_error:
            await self.error(self.lobby_error)
        elif self.table is not None:
            await self.error("already_seated", details={"table_id": self.table.id})
        elif self.in_lobby:
            await self.error("already_in_lobby")
        elif buy_in > self.balance:
            await self.error(self.short_of_chips)
        else:
            self.in_lobby = True
            self.buy_ins.append(buy_in)
            await tell(self.socket, {"type": "lobby_joined", "position": 1})
            if self.seats_players:
                self.dealing = self.spawn(self._seat(buy_in))

    async def _seat(self, buy_in):
        await self.pause(3)
        self.in_lobby, self.balance = False, self.balance - buy_in
        self.table = Table(self, buy_in)
        self.tables[self.table.id] = self.table
        await self.table.run()

    async def on_set_auto_rebuy(self, frame):
        self.auto_rebuy = frame["enabled"]
        await tell(self.socket, {"type": "auto_rebuy_set", "enabled": self.auto_rebuy})
        if self.strikes("unknown frame", 5):
            await tell(self.socket, {"type": "chips_skimmed", "excess": 0})

    async def on_rebuy(self, frame):
        if self._cooldown():
            await self.error("rebuy_cooldown")
        else:
            await self._rebuy_after(0)

    async def on_leave_table(self, frame):
        if self.table is None:
            await self.error("not_at_table")
        else:
            await self.remove_player()

    async def on_action(self, frame):
        if self.throttle_next:
            self.throttle_next -= 1
            await self.error("rate_limited")
        elif self.vanish_with:
            self.dealing.cancel()
            code, self.vanish_with, self.table, self.tables = self.vanish_with, None, None, {}
            await self.reject(frame, code)
        elif self.may_drop("drop with an action in flight"):
            pass
        elif frame["client_action_id"] in self.action_ids:
            if self.action_ids[frame["client_action_id"]] != frame:
                await self.reject(frame, "action_id_conflict")
        elif self.table is None or self.table.token is None:
            await self.reject(frame, "not_your_turn")
        else:
            self.action_ids[frame["client_action_id"]] = frame
            self.table.inbox.put_nowait(frame)
            self.in_step = True  # the client has all that we have sent
            await tell(self.socket, {"type": "action_ack", "status": "accepted"})

    async def on_resync_request(self, frame):
        if (table := self.tables.get(frame["table_id"])) is None:
            await self.error("table_not_found")
            return
        missed = [event for event in table.log if event["table_seq"] > frame["last_table_seq"]]
        seated = table is self.table
        response = {"type": "resync_response", "role": "player" if seated else "spectator"}
        response["replayed_events"] = missed[-self.replay_limit :] if self.replay_limit else missed
        response["snapshot"] = table.snapshot() | ({} if seated else {"hero": None})
        await tell(self.socket, response)
