"""The live line: hands, result and the opponent's type, kept current on standard error."""

import logging
import time

from rich.console import RenderableType
from rich.live import Live
from rich.text import Text

from regretless.adapters.table import HandEnded
from regretless.bot.session.report import Report
from regretless.bot.session.session import Listener, Session
from regretless.cli.live.closing import result_of
from regretless.cli.output import status
from regretless.games.support.text import printable

log = logging.getLogger(__name__)

_LOG_PERIOD = 10.0
_OPPONENTS_SHOWN = 3


class LiveLine(Listener):
    """Where standard error is not a terminal, it is logged now and then instead."""

    async def start(self, session: Session) -> None:
        self.session, self._logged_at = session, time.monotonic()
        self._live = Live(
            get_renderable=self.render, console=status, transient=True, refresh_per_second=8
        )
        if status.is_terminal:
            self._live.start()

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        if not status.is_terminal and time.monotonic() > self._logged_at + _LOG_PERIOD:
            self._logged_at = time.monotonic()
            details = {"hands": report.hands, "net": round(report.net), "result": result_of(report)}
            log.info("playing", extra=details | {"opponents": _types(report)})

    async def stop(self, report: Report) -> None:
        self._live.stop()

    def render(self) -> RenderableType:
        report, controls = self.session.report, self.session.controls
        line = Text(no_wrap=True, overflow="ellipsis")
        if controls.leaving or controls.paused:
            line.append("leaving after this hand  " if controls.leaving else "paused  ", "yellow")
        if not report.hands:
            return line.append("waiting for the first hand", "dim")
        line.append(f"{report.hands:,} hands  ", "bold")
        line.append(result_of(report), "green" if report.mbb.mean >= 0 else "red")
        if report.fallbacks:
            line.append(f"  {report.fallbacks:,} fallbacks", "yellow")
        return line.append(f"  {_types(report)}", "cyan")


def _types(report: Report) -> str:
    shown = list(report.opponents.items())[-_OPPONENTS_SHOWN:]
    return printable(", ".join(f"{name}: {it.get('type', 'unknown')}" for name, it in shown))
