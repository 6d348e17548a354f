"""Messages that wait for the broker, in bounded memory."""

import threading
from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

MAX_WAITING = 10_000
MAX_RETAINED = 1_000


class Publication(NamedTuple):
    topic: str
    payload: Mapping[str, Any]
    retain: bool = False


class Outbox:
    """Events queue in order and the oldest give way. Of a retained topic only the latest counts."""

    def __init__(self, capacity: int = MAX_WAITING) -> None:
        self.dropped = 0
        self._capacity = capacity
        self._lock = threading.Lock()
        self._events: deque[Publication] = deque()
        self._retained: dict[str, Publication] = {}
        self._stale: set[str] = set()  # retained topics that the broker has yet to hear

    def __len__(self) -> int:
        return len(self._events) + len(self._stale)

    def put(self, message: Publication) -> None:
        with self._lock:
            if not message.retain:
                self._events.append(message)
            elif self._retained.get(message.topic) != message:
                self._retained.pop(message.topic, None)
                self._retained[message.topic] = message
                self._stale.add(message.topic)
            self._trim()

    def take(self, most: int) -> list[Publication]:
        with self._lock:
            batch = [self._events.popleft() for _ in range(min(most, len(self._events)))]
            batch += [self._retained[topic] for topic in sorted(self._stale)]
            self._stale.clear()
        return batch

    def start_over(self, unconfirmed: Sequence[Publication]) -> None:
        """After a lost connection. The broker may have restarted, so all retained state is due."""
        with self._lock:
            self._events.extendleft(it for it in reversed(unconfirmed) if not it.retain)
            self._stale.update(self._retained)
            self._trim()

    def _trim(self) -> None:
        while len(self._events) > self._capacity:
            self._events.popleft()
            self.dropped += 1
        if len(self._retained) > MAX_RETAINED:
            oldest = next(iter(self._retained))
            del self._retained[oldest]
            self._stale.discard(oldest)
