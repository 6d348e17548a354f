"""The protocol of Chipzen's lobby, where a remote bot waits to be given matches."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple
from urllib.parse import SplitResult, urljoin, urlsplit

from regretless.adapters.venues.common.frames import Frame
from regretless.adapters.venues.common.ledger import SeatLedger
from regretless.adapters.venues.common.protocol import Handler, SocketProtocol
from regretless.games.support.errors import RegretlessError

REPLACED = "another connection for this bot has taken over Chipzen's lobby"
_LONGEST_ID = 200


class Pairing(NamedTuple):
    id: str
    url: str


class LobbyProtocol(SocketProtocol):
    def __init__(
        self, ledger: SeatLedger, url: SplitResult, key: str, matched: Callable[[Pairing], None]
    ) -> None:
        super().__init__(ledger)
        self._url, self._key, self._deliver = url, key, matched

    def handlers(self) -> Mapping[str, Handler]:
        return {
            "hello": self._hello,
            "ping": lambda _: self.outbox.append({"type": "pong"}),
            "matched": self._matched,
            "error": lambda frame: self.ledger.error("Chipzen", frame.get("code")),
            "evict": lambda _: self.fail(RegretlessError(REPLACED)),
        }

    def opened(self) -> None:
        super().opened()
        self.outbox.append({"type": "authenticate", "token": self._key})

    def _hello(self, frame: Frame) -> None:
        self.greeted = True

    def _matched(self, frame: Frame) -> None:
        match_id, path = str(frame["match_id"]), frame["gateway_ws_url"]
        if len(match_id) > _LONGEST_ID or not re.fullmatch(r"[!-~]+", path) or "#" in path:
            raise ValueError("the match has no usable address")
        gateway = urlsplit(urljoin(self._url.geturl(), path))
        if gateway[:2] != self._url[:2]:
            raise ValueError("the match is at another origin, where our key must not go")
        self._deliver(Pairing(match_id, gateway.geturl()))
