"""A session's result with its luck taken out, for a table that shows all cards after each hand."""

from pathlib import Path

from regretless.adapters.table import HandEnded
from regretless.bot.arena.variance.one_seat import SeatEstimate
from regretless.bot.session.report import Report
from regretless.bot.session.session import Listener
from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput
from regretless.games.support.intervals import RunningMean
from regretless.games.support.text import quoted
from regretless.replays.reading import read_hands


class ReducedScore(Listener):
    """At the end, the report's result becomes the reduced one, and the raw one stands beside it."""

    def __init__(self) -> None:
        # Not the session's seed, so that one log always gives one figure.
        self._estimate, self._venues = SeatEstimate(seed=0), RunningMean()
        self._all_shown = True
        self.earlier_hands, self._earlier_net = 0, 0.0

    def resume(self, log: Path, opponent: str, policy: str) -> None:
        """Begin with the hands that earlier runs played against `opponent`, if there are any."""
        for hand in read_hands([log]) if log.is_file() and log.stat().st_size else ():
            if hand.origin.table == opponent and opponent in hand.names:
                if hand.origin.policy not in ("", policy):
                    raise BadInput(
                        f"{log} holds hands of {quoted(hand.origin.policy, 200)}, which would "
                        "blur this policy's result: give that --policy, or another --log"
                    )
                position = 1 - hand.names.index(opponent)
                self._add(hand, position)
                self.earlier_hands += 1
                self._earlier_net += hand.net[position]

    def hand_ended(self, ended: HandEnded, report: Report) -> None:
        self._add(ended.hand, ended.position)

    async def stop(self, report: Report) -> None:
        estimate = self._estimate
        report.mbb, report.earlier_hands = estimate.raw, self.earlier_hands
        report.net += self._earlier_net
        # Correcting only the hands that were shown, or scored, would bias the result.
        if self._all_shown:
            report.mbb, report.raw_mbb = estimate.reduced, estimate.raw
        if self._venues.count == estimate.raw.count > 0:
            report.venue_mbb = self._venues

    def _add(self, hand: HandRecord, position: int) -> None:
        self._all_shown &= all(hand.holes)
        self._estimate.add(hand, position)
        if hand.origin.aivat is not None:
            self._venues.add(1000 * hand.origin.aivat / hand.game.big_blind)
