"""A stand-in for Chipzen: its lobby, its queues, and match sockets for both tracks."""

import asyncio
import json
import math
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

from tests.venues.mocks.chipzen_match import Match
from tests.venues.mocks.server import LOOPBACK, Mock, http_response, pump, read_request, tell

KEY = "cz_extbot_0123456789abcdefghijABCDEFGHIJxy"
BOT_ID = "bot-1"
_FIELDS = {
    "authenticate": {"token", "ticket"},
    "hello": {"supported_versions", "client_name", "client_version"},
    "turn_action": {"request_id", "action", "params"},
    "pong": set(),
}


class ChipzenMock(Mock):
    environment = (("CHIPZEN_EXTBOT_TOKEN", KEY), ("CHIPZEN_BOT_ID", BOT_ID))

    def __init__(self, seats=(2,), antes=(0,), stack=10_000, level_hands=20, **options):
        super().__init__(**options)
        self.seats, self.antes, self.stack, self.level_hands = seats, antes, stack, level_hands
        self.most_hands, self.clock = 1000, None
        self.close_with = {}  # a close code for the next "lobby" socket, or for a whole "match"
        self.challenges_a_day, self.refusal = math.inf, "TOKEN_AT_CONCURRENT_MATCH_CAP"
        self.limit_lasts, self._limit_ends = 0, 0.0  # a free-tier limit, met at the next request
        self._outage = 0
        self.deals_matches, self.refuse_requests = True, 0
        self.lobby, self.matches, self.requests = None, {}, []

    async def start(self):
        def select(_, offered):
            return "chipzen-bot-token" if offered else None

        self._sockets = await serve(self._route, LOOPBACK, 0, select_subprotocol=select)
        self._front = await asyncio.start_server(self._accept, LOOPBACK, 0)
        self.url = f"ws://{LOOPBACK}:{self._front.sockets[0].getsockname()[1]}"

    async def stop(self):
        self._front.close()
        self._sockets.close()

    def hosted_url(self):
        """What an uploaded bot finds in CHIPZEN_WS_URL."""
        return f"{self.url}/ws/match/{self._new_match().id}/bot"

    async def deal_match(self):
        await self._announce(self._new_match())

    async def black_out(self, lobby_dials):
        """Cut every socket, and take no connection until the lobby has been dialled so often."""
        self._outage = lobby_dials
        for socket in (self.lobby, *(match.socket for match in self._unfinished())):
            socket.transport.abort()

    def _new_match(self):
        match = Match(self, f"m{len(self.matches)}")
        self.matches[match.id] = match
        return match

    async def _announce(self, match, **extra):
        path = f"/ws/external/match/{match.id}/p"
        matched = {"type": "matched", "match_id": match.id, "gateway_ws_url": path}
        await tell(self.lobby, matched | extra)

    def _unfinished(self):
        return [match for match in self.matches.values() if not match.ending]

    async def _accept(self, reader, writer):
        """websockets cannot take a POST, so this front passes it only the upgrades."""
        with suppress(OSError, asyncio.IncompleteReadError, asyncio.CancelledError):
            head, method, path, headers = await read_request(reader)
            if self._outage:
                self._outage -= "/external/bot/" in path
                raise ConnectionAbortedError
            while method == "POST":
                await reader.readexactly(int(headers["content-length"]))
                writer.write(http_response(*await self._api(path, headers)))
                head, method, path, headers = await read_request(reader)
            inner = await asyncio.open_connection(*self._sockets.sockets[0].getsockname())
            inner[1].write(head)
            await asyncio.gather(pump(reader, inner[1]), pump(inner[0], writer))
        writer.close()

    async def _api(self, path, headers):
        self.requests.append(path.removeprefix("/api/external-api/"))
        if "python" in headers.get("user-agent", "python").lower():
            return 403, {}
        if headers.get("authorization") != f"Bearer {KEY}":
            return 401, {}
        if path.endswith("/leave"):
            return 200, {"status": "left"}
        if self.lobby is None:
            return 409, {"error_code": "EXT_BOT_OFFLINE"}
        if refusal := self._over_quota():
            return refusal
        if self._unfinished() or self.refuse_requests or self.strikes("HTTP 429", 3):
            self.refuse_requests = max(self.refuse_requests - 1, 0)
            return 429, {"error_code": self.refusal}, "Retry-After: 7\r\n"
        if self.deals_matches:
            await self.deal_match()
        return 200, {"status": "queued"}

    def _over_quota(self):
        if time.monotonic() < self._limit_ends:
            self.complaints.append("asked again before the reset")
        elif self.limit_lasts:
            self._limit_ends = time.monotonic() + self.limit_lasts / self.haste
        elif len(self.matches) >= self.challenges_a_day:
            self.seen["over the day's quota"] += 1
            header = "X-Chipzen-Quota-Reset-After: 30000\r\n"
            return 429, {"error_code": "CHALLENGE_QUOTA_EXCEEDED"}, header
        else:
            return None
        reset = datetime.now(UTC) + timedelta(seconds=self.limit_lasts)
        message = f"Free-tier limit exceeded: a_limit (20/20); resets at {reset.isoformat()}."
        self.limit_lasts = 0
        return 429, {"error_code": "FREE_TIER_LIMIT_EXCEEDED", "message": message}

    async def _route(self, socket):
        parts = socket.request.path.split("/")
        with suppress(ConnectionClosed):
            if parts[2:4] == ["external", "bot"]:
                await self._hold_lobby(socket, parts[4])
            else:
                await self._relay(socket, parts[parts.index("match") + 1], "external" in parts)

    async def _hold_lobby(self, socket, bot_id):
        self.seen["lobby connections"] += 1
        if json.loads(await socket.recv()) != {"type": "authenticate", "token": KEY}:
            return await socket.close(4001)
        if code := 4001 if bot_id != BOT_ID else self.close_with.pop("lobby", None):
            return await socket.close(code)
        await tell(self.lobby, {"type": "evict"})
        self.lobby = socket
        try:
            await tell(socket, {"type": "hello", "endpoint": "lobby"})
            await tell(socket, {"type": "ping"})
            for match in self._unfinished():
                await self._announce(match, resume=True)
            async for text in socket:
                self.seen["lobby pongs"] += 1
                if json.loads(text) != {"type": "pong"}:
                    self.complaints.append(f"in the lobby: {text}")
        finally:
            self.lobby = None if self.lobby is socket else self.lobby

    async def _relay(self, socket, match_id, remote):
        offered = socket.request.headers.get("Sec-WebSocket-Protocol")
        if remote and offered != f"chipzen-bot-token, {KEY}":
            return await socket.close(4001)
        match = self.matches[match_id]
        self.seen[f"dials of {match_id}"] += 1
        match.closed_with = match.closed_with or self.close_with.pop("match", None)
        if match.closed_with:
            match.ending = {"type": "match_end", "results": []}
            return await socket.close(match.closed_with)
        self._check(await socket.recv(), match, "authenticate")
        versions = {"supported_versions": ["1.0"], "selected_version": "1.0"}
        await tell(
            socket, {"type": "hello", "match_id": match_id, "game_type": "poker", **versions}
        )
        self._check(await socket.recv(), match, "hello")
        await match.attach(socket)
        async for text in socket:
            frame = self._check(text, match, "turn_action", "pong")
            if frame["type"] == "turn_action" and match.socket is socket:
                match.inbox.put_nowait(frame)
        return None

    def _check(self, text, match, *expected):
        frame = self.read_frame(text, per_second=10)
        fields = _FIELDS.get(frame["type"], set()) | {"type", "match_id"}
        fits = isinstance(text, str) and len(text) <= 4096 and frame.keys() <= fields
        if not fits or frame["type"] not in expected or frame["match_id"] != match.id:
            self.complaints.append(f"a bad frame: {text}")
        return frame
