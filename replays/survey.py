"""One pass over some logs, feeding everything that was asked for."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from regretless.games.record import HandRecord, HandSink
from regretless.games.support.errors import BadInput
from regretless.replays.study.selection import Selection, no_such_player
from regretless.replays.study.totals import Outcome, Totals
from regretless.replays.writing import RENDER, Format, Writer

_NAMES_KEPT = 10_000


class Digest(NamedTuple):
    names: tuple[str, ...]
    outcome: Outcome | None = None  # None if the hand was not selected
    rendered: Any = None
    hand: HandRecord | None = None


@dataclass(frozen=True, slots=True)
class Digester:
    """The work on each hand that other processes can do, as the `extract` of `read_extracts`."""

    selection: Selection
    render_as: Format | None = None
    keep_hand: bool = False

    def __call__(self, hand: HandRecord) -> Digest:
        if not self.selection.admits(hand):
            return Digest(hand.names)
        rendered = RENDER[self.render_as](hand) if self.render_as else None
        return Digest(hand.names, Outcome.of(hand), rendered, hand if self.keep_hand else None)


def survey(
    digests: Iterable[Digest],
    selection: Selection,
    writer: Writer | None = None,
    sinks: Sequence[HandSink] = (),
    on_outcome: Callable[[Outcome], None] | None = None,
) -> Totals:
    """Total the selected hands, and pass each on. Selecting none is an error."""
    totals, names_passed_over = Totals(), set[str]()
    for names, outcome, rendered, hand in digests:
        if outcome is None:
            if len(names_passed_over) < _NAMES_KEPT or selection.player in names:
                names_passed_over.update(names)
            continue
        totals.add(outcome)
        if on_outcome:
            on_outcome(outcome)
        if writer:
            writer.add_rendered(rendered)
        if hand is not None:
            for sink in sinks:
                sink(hand)
    if totals.hands:
        return totals
    if selection.player is not None and selection.player not in names_passed_over:
        raise no_such_player(selection.player, names_passed_over)
    raise BadInput("no hand passes the filters")
