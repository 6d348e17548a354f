"""A session's result with its luck taken out, for a table that shows all cards after each hand."""

from regretless.adapters.table import HandEnded
from regretless.bot.arena.variance.one_seat import SeatEstimate
from regretless.bot.session.report import Report
from regretless.bot.session.session import Listener


class ReducedScore(Listener):
    """At the end, the report's result becomes the reduced one, and the raw one stands beside it."""

    def __init__(self, seed: int) -> None:
        self._estimate = SeatEstimate(seed)
        self._all_shown = True

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        self._all_shown &= all(ended.hand.holes)
        self._estimate.add(ended.hand, ended.position)

    async def stop(self, report: Report) -> None:
        # Correcting only the hands that were shown would bias the result.
        if self._all_shown:
            report.mbb, report.raw_mbb = self._estimate.reduced, self._estimate.raw
