"""A seat at an ACPC dealer, over TCP."""

import asyncio
import logging
import os
import time
from collections.abc import AsyncGenerator, Sequence
from urllib.parse import urlsplit

from regretless.adapters.acpc.clock import TimeAccount, TimeLimits
from regretless.adapters.acpc.protocol import GREETING, AcpcProtocol, seat_names
from regretless.adapters.pacing import Backoff
from regretless.adapters.table import Event, HandEnded, Table, Turn
from regretless.games.rules.actions import Action
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.games.support.text import quoted

log = logging.getLogger(__name__)

_CONNECT_TIMEOUT = 20.0
_PATIENCE = 1.0  # seconds, for a dealer that was started a moment before us
_LONG_SILENCE = 60.0
_READ_BYTES = 65_536


def parse_address(url: str) -> tuple[str, int]:
    """The host and port of `acpc://HOST:PORT`."""
    try:
        parts = urlsplit(url)
        if parts.hostname and parts.port and parts.path in ("", "/"):
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise BadInput(f"{quoted(url, 200)} must be acpc://HOST:PORT, with a port from 1 to 65535")


class _ResetProofReader(asyncio.StreamReader):
    def set_exception(self, exc: Exception) -> None:
        """A dealer that closes with input unread resets the connection. Keep what it sent first."""
        self.feed_eof()


class AcpcTable(Table):
    longest_wait = 5.0  # leaving aborts an ACPC match anyway, so the last hand is worth little

    def __init__(
        self,
        host: str,
        port: int,
        game: Game,
        name: str = "regretless",
        opponents: Sequence[str] = (),
        limits: TimeLimits = TimeLimits(),  # noqa: B008
    ) -> None:
        """The dealer never says what its `limits` are, or who the `opponents` are."""
        self._host, self._port = host, port
        self._protocol = AcpcProtocol(game, seat_names(game.players, name, opponents))
        self._account = TimeAccount(limits)
        self._wire: asyncio.Transport | None = None
        self._asked_at = 0.0
        self.knows_names = len(opponents) == game.players - 1
        self.default_think = min(1.0, limits.per_hand / 7, limits.hand / 7, limits.response / 3)

    @property
    def game(self) -> Game:
        return self._protocol.game

    @property
    def in_hand(self) -> bool:
        return self._protocol.in_hand

    async def events(self) -> AsyncGenerator[Event, None]:
        reader, self._wire = await self._connect()
        try:
            self._wire.write(GREETING)
            while data := await self._receive(reader):
                self._asked_at = time.monotonic()
                for event in self._protocol.feed(data):
                    if isinstance(event, HandEnded):
                        self._account.new_hand()
                        yield event
                    else:
                        allowance = self._account.allowance(self._protocol.hands_begun)
                        yield Turn(event, self._asked_at + allowance)
        finally:
            self._wire.close()
        self._check_ending()

    async def act(self, turn: Turn, action: Action) -> None:
        assert self._wire is not None
        if not self._wire.is_closing():  # else the next read tells of the hang-up
            self._wire.write(self._protocol.reply(action))
        now = time.monotonic()
        self._account.charge(now - self._asked_at)
        self._asked_at = now

    async def _connect(self) -> tuple[asyncio.StreamReader, asyncio.Transport]:
        backoff, reader = Backoff(0.1, 0.8), _ResetProofReader()
        while True:
            try:
                async with asyncio.timeout(_CONNECT_TIMEOUT):
                    wire, _ = await asyncio.get_running_loop().create_connection(
                        lambda: asyncio.StreamReaderProtocol(reader), self._host, self._port
                    )
                return reader, wire
            except (OSError, ValueError) as error:
                cause = _cause_of(error)
                if "refused" not in cause or backoff.waited > _PATIENCE:
                    where = f"{self._host}:{self._port}"
                    raise RegretlessError(f"cannot reach a dealer at {where}: {cause}") from error
            await asyncio.sleep(backoff.next())

    async def _receive(self, reader: asyncio.StreamReader) -> bytes:
        reminder = asyncio.get_running_loop().call_later(_LONG_SILENCE, self._explain_silence)
        try:
            return await reader.read(_READ_BYTES)
        finally:
            reminder.cancel()

    def _explain_silence(self) -> None:
        if not self._protocol.hands_begun:
            log.info("waiting for the dealer: play starts when every seat has connected")
        else:
            log.warning("the dealer is silent: a player is slow, or --game is not the one it deals")

    def _check_ending(self) -> None:
        """The protocol has no farewell: closing between two hands is how a match ends."""
        begun = self._protocol.hands_begun
        if self._protocol.in_hand or self._protocol.in_line:
            raise RegretlessError("the dealer hung up in the middle of a hand")
        if not begun:
            raise RegretlessError("the dealer hung up before the first hand")


def _cause_of(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return f"no answer within {_CONNECT_TIMEOUT:g} s"
    if not isinstance(error, OSError):
        return "that is not a host name"
    # A name with several addresses fails with one error that lists them all and has no number.
    # On Windows a refusal has the number for an invalid argument, and words in the user's language.
    if isinstance(error, ConnectionRefusedError) or "WinError 1225" in str(error):
        return "connection refused"
    if "Connect call failed" in str(error):
        return os.strerror(error.errno).lower() if error.errno else "connection refused"
    return (error.strerror or str(error)).lower()
