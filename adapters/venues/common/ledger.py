"""What is kept across hands, matches and connections."""

import logging
from collections import Counter

from regretless.adapters.table import Event, HandEnded, HandsMissed
from regretless.games.record import HandRecord
from regretless.games.support.text import quoted

log = logging.getLogger(__name__)


class SeatLedger:
    """Numbers our hands, counts faults, and accounts for every change in our stack."""

    def __init__(self) -> None:
        self.counts = Counter[str]()
        self.stack: int | None = None  # between hands, as last accounted for; None if unknown
        self.events: list[Event] = []
        self.unresolved_error: str | None = None
        self._hand_id: str | None = None
        self._hand_number = -1

    def hand_number(self, hand_id: str) -> int:
        """Venues name hands, or count from 1 in each match. A policy needs one rising number."""
        if hand_id != self._hand_id:
            self._hand_id, self._hand_number = hand_id, self._hand_number + 1
        return self._hand_number

    def take_events(self) -> list[Event]:
        events, self.events = self.events, []
        if events:
            self.unresolved_error = None
        return events

    def hand_ended(self, hand: HandRecord, position: int) -> None:
        start = hand.game.stacks[position]
        self.reconcile(start)
        self.stack = start + round(hand.net[position])
        self.events.append(HandEnded(hand, position))

    def reconcile(self, stack: int) -> None:
        """Our stack between hands is `stack`. Any difference arose in hands with no record."""
        if self.stack is not None:
            self.missed(stack - self.stack)
        self.stack = stack

    def missed(self, net: int) -> None:
        if net:
            self.counts["unrecorded_net"] += net
            self.events.append(HandsMissed(net))

    def fault(self, kind: str, event: str, **details: object) -> None:
        self.counts[kind] += 1
        log.warning(event, extra={name: str(it)[:200] for name, it in details.items()})

    def error(self, venue: str, code: object) -> None:
        """For an error that we have no cure for. It stands until play goes on."""
        self.fault("errors", f"{venue} reports an error", code=code)
        self.unresolved_error = f"{venue} reported {quoted(str(code), 200)}"

    def summary(self, *kinds: str) -> dict[str, int]:
        """These counts, and those of any other kind of fault that there has been."""
        usual = {kind: self.counts[kind] for kind in (*kinds, "rejections")}
        return usual | {kind: count for kind, count in self.counts.items() if count}
