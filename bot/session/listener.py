"""What follows a session: its log, its live line, its telemetry."""

import logging
from typing import TYPE_CHECKING

from regretless.adapters.table import HandEnded
from regretless.bot.session.keeping import new_sitting, stamped
from regretless.bot.session.report import Report
from regretless.games.notation.states import format_state_line
from regretless.games.record import HandSink
from regretless.games.support.errors import RegretlessError

if TYPE_CHECKING:
    from regretless.bot.session.session import Session

log = logging.getLogger(__name__)


class Listener:
    """Runs on the event loop, so it must be quick. A `RegretlessError` ends the session."""

    async def start(self, session: "Session") -> None:
        """The session is about to sit down."""

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        """The hand carries the notes of our decisions, and the report already counts it."""

    async def stop(self, report: Report) -> None:
        """The report is final."""


class Recorder(Listener):
    """Passes each hand to a sink, such as a log file."""

    def __init__(self, sink: HandSink) -> None:
        self._sink, self._sitting = sink, new_sitting()

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        try:
            self._sink(stamped(ended.hand, self._sitting, report.hands))
        except RegretlessError:
            log.error("this hand is not in the log", extra={"hand": format_state_line(ended.hand)})
            raise
