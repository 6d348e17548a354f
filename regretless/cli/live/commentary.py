"""What the demo shows: a hand now and then, the read on the opponent, and the winnings."""

import math
import time
from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.text import Text

from regretless.adapters.table import HandEnded
from regretless.bot.session.report import Report
from regretless.cli.live.line import LiveLine
from regretless.cli.live.spotlight import tell_hand
from regretless.cli.output import status
from regretless.games.support.text import printable

_FIRST_SPOTLIGHT, _SPOTLIGHT_PERIOD = 1.0, 5.0  # seconds
_COLUMNS, _ROWS = 60, 5
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_STATISTICS = {
    "vpip": "plays {:.0f}% of hands",
    "pfr": "raises {:.0f}%",
    "three_bet": "3-bets {:.0f}%",
}


class Commentary(LiveLine):
    def __init__(self, hands: int, seconds: float | None) -> None:
        """The demo ends after so many hands or seconds, whichever come first."""
        self._hands, self._seconds = hands, seconds or math.inf
        self._winnings: list[float] = []  # by column of the graph
        self._best: HandEnded | None = None
        self._next_spotlight: float | None = None
        self._types: dict[str, str] = {}
        self._unicode = status.encoding.startswith("utf")

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        column = math.ceil(self._progress(report) * _COLUMNS) - 1
        self._winnings[column:] = [report.net] * max(column + 1 - len(self._winnings), 1)
        self._announce_reads(report)
        if self._best is None or _interest(ended) > _interest(self._best):
            self._best = ended
        now = time.monotonic()
        self._next_spotlight = self._next_spotlight or now + _FIRST_SPOTLIGHT
        if now >= self._next_spotlight:
            self._next_spotlight = now + _SPOTLIGHT_PERIOD
            self._tell_best_hand()

    async def stop(self, report: Report) -> None:
        await super().stop(report)
        self._tell_best_hand()
        if status.is_terminal and report.hands:
            status.print(self._graph(), end="\n\n")

    def render(self) -> RenderableType:
        bar = ProgressBar(1, self._progress(self.session.report), width=_COLUMNS)
        return Group(self._graph(), bar, Text(), super().render())

    def _progress(self, report: Report) -> float:
        elapsed = time.monotonic() - report.started
        return min(max(report.hands / self._hands, elapsed / self._seconds), 1)

    def _tell_best_hand(self) -> None:
        if self._best is not None:
            status.print(tell_hand(self._best.hand, self._best.position, self._unicode))
        self._best = None

    def _announce_reads(self, report: Report) -> None:
        for name, profile in report.opponents.items():
            kind = str(profile.get("type", "unknown"))
            if kind != self._types.get(name, "unknown"):
                self._types[name] = kind
                facts = [
                    phrase.format(profile[key])
                    for key, phrase in _STATISTICS.items()
                    if isinstance(profile.get(key), int | float)
                ]
                news = Text(f"After {report.hands:,} hands, {printable(name)} looks ")
                news.append(printable(kind), "bold magenta")
                status.print(news.append(f":\n  it {', '.join(facts)}.\n" if facts else ".\n"))

    def _graph(self) -> Text:
        winnings = list(self._winnings)  # the display's own thread calls this
        rows = _bars(winnings, _EIGHTHS if self._unicode else "  ....###")
        low, high = min([0, *winnings]), max([0, *winnings])
        labels = [f"{high:+,.0f} chips", *[""] * (_ROWS - 2), f"{low:,.0f}"]
        graph = Text(no_wrap=True, overflow="crop")
        for row, label in zip(rows, labels, strict=True):
            graph.append("\n" if graph else "")
            for cell, total in zip(row, winnings, strict=True):
                graph.append(cell, "green" if total >= 0 else "red")
            graph.append(" " * (_COLUMNS - len(row)) + f" {label}", "dim")
        return graph


def _bars(values: Sequence[float], cells: str) -> list[list[str]]:
    """A bar for each value, top row first, rising from the lowest value or from zero."""
    low, high = min([0, *values]), max([0, *values])
    heights = [1 + round((8 * _ROWS - 1) * (value - low) / (high - low or 1)) for value in values]
    return [
        [cells[min(max(height - 8 * row, 0), 8)] for height in heights]
        for row in reversed(range(_ROWS))
    ]


def _interest(ended: HandEnded) -> tuple[int, int]:
    """The longest hands and then the largest pots, whoever won them."""
    hand = ended.hand
    return min(len(hand.notes), 4), hand.betting.pot
