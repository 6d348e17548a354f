"""The server's end of one connection. Sending never waits, so no client can hold up a table."""

import asyncio
import logging

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.frames import CloseCode

from regretless.adapters.websocket.messages import Message, encode

MAX_UNREAD_BYTES = 2**20

log = logging.getLogger(__name__)

# The library logs a traceback for each broken handshake, and at debug level each hidden card.
library_log = logging.getLogger(f"{__name__}.library")
library_log.setLevel(logging.CRITICAL)


class Link:
    def __init__(self, connection: ServerConnection) -> None:
        self._connection = connection
        self._closing: asyncio.Task[None] | None = None

    @property
    def open(self) -> bool:
        return self._closing is None and not self._connection.transport.is_closing()

    @property
    def closed_on_purpose(self) -> bool:
        """Whether the client hung up, or answered our close. A cut or a reload is neither."""
        return self._connection.close_code == CloseCode.NORMAL_CLOSURE

    def send(self, message: Message) -> None:
        if not self.open:
            return
        transport = self._connection.transport
        if transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
            log.warning("dropped a client that does not read its messages")
            transport.abort()
        else:
            broadcast([self._connection], encode(message))  # the library's send that never waits

    def close(self, last: Message) -> None:
        """Send a last message, then hang up."""
        self.send(last)
        if self._closing is None:
            self._closing = asyncio.create_task(self._hang_up())

    async def _hang_up(self) -> None:
        try:
            async with asyncio.timeout(self._connection.close_timeout):
                await self._connection.close()
        except TimeoutError:
            self._connection.transport.abort()
