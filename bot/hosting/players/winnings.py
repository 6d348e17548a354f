"""A player's running total, for a graph, in bounded memory."""

from regretless.adapters.websocket.messages import Message
from regretless.games.support.intervals import RunningMean

_MOST_POINTS = 400


class Winnings:
    """In big blinds. A long session keeps every second point, then every fourth, and so on."""

    def __init__(self) -> None:
        self._per_hand = RunningMean()
        self._total = 0.0
        self._points = [(0, 0.0)]
        self._stride = 1

    def add(self, big_blinds: float) -> None:
        self._per_hand.add(big_blinds)
        self._total += big_blinds
        if self._per_hand.count % self._stride == 0:
            self._points.append(self._latest())
        if len(self._points) > _MOST_POINTS:
            self._points, self._stride = self._points[::2], 2 * self._stride

    def message(self) -> Message:
        rate, latest = self._per_hand, self._latest()
        return {
            "type": "winnings",
            "points": self._points if self._points[-1] == latest else [*self._points, latest],
            "bb_per_100": round(100 * rate.mean, 1),
            "ci95": round(100 * rate.ci95, 1) if rate.count > 1 else None,
        }

    def _latest(self) -> tuple[int, float]:
        return self._per_hand.count, round(self._total, 2)
