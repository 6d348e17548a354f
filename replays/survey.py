"""One pass over some logs: choosing hands, and feeding everything that was asked for."""

import difflib
import math
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from regretless.games.record import HandRecord, HandSink
from regretless.games.rules.pots import contested_pot
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.registry import OUTPUTS
from regretless.replays.statistics.totals import HandResult, Totals

_NAMES_KEPT = 10_000
_NUMBERS = re.compile(r"\s*#?([0-9]{1,18})\s*(?:-\s*([0-9]{1,18})\s*)?")
_NAMES_SUGGESTED = 8


@dataclass(frozen=True, slots=True)
class Selection:
    player: str | None = None
    numbers: tuple[range, ...] = ()
    min_pot: float = 0  # in big blinds
    max_pot: float = math.inf

    def admits(self, hand: HandRecord) -> bool:
        if self.player is not None and self.player not in hand.names:
            return False
        if self.numbers and not any(hand.number in span for span in self.numbers):
            return False
        if not self.min_pot and self.max_pot == math.inf:
            return True
        return self.min_pot <= pot_in_big_blinds(hand) <= self.max_pot


def pot_in_big_blinds(hand: HandRecord) -> float:
    return contested_pot(hand.betting) / hand.game.big_blind


def parse_numbers(text: str) -> tuple[range, ...]:
    """Read `7`, `10-20` or `7,10-20`."""
    spans = []
    for part in text.split(","):
        found = _NUMBERS.fullmatch(part)
        if found is None or not (span := range(int(found[1]), int(found[2] or found[1]) + 1)):
            raise BadInput(f"{quoted(part)} is not a hand number, or a range such as 10-20")
        spans.append(span)
    return tuple(spans)


def no_such_player(player: str, names: Collection[str]) -> BadInput:
    nearest = difflib.get_close_matches(player, names, _NAMES_SUGGESTED, cutoff=0)
    more = ", ..." if len(names) > len(nearest) else ""
    known = ", ".join(map(quoted, nearest))
    return BadInput(f"no hand has a player called {quoted(player)}; there are {known}{more}")


class Surveyed(NamedTuple):
    names: tuple[str, ...]
    result: HandResult | None = None  # None if the hand was not selected
    rendered: Any = None
    hand: HandRecord | None = None


@dataclass(frozen=True, slots=True)
class Surveyor:
    """The work on each hand that other processes can do, as the `extract` of `read_extracts`."""

    selection: Selection
    render_as: str | None = None
    keep_hand: bool = False

    def __call__(self, hand: HandRecord) -> Surveyed:
        if not self.selection.admits(hand):
            return Surveyed(hand.names)
        rendered = OUTPUTS[self.render_as].render(hand) if self.render_as else None
        return Surveyed(hand.names, HandResult.of(hand), rendered, hand if self.keep_hand else None)


def survey(
    surveyed: Iterable[Surveyed],
    selection: Selection,
    write: Callable[[Any], None] | None = None,
    sinks: Sequence[HandSink] = (),
    on_result: Callable[[HandResult], None] | None = None,
) -> Totals:
    """Total the selected hands, and pass each on. Selecting none is an error."""
    totals, names_passed_over = Totals(), set[str]()
    for names, result, rendered, hand in surveyed:
        if result is None:
            if len(names_passed_over) < _NAMES_KEPT or selection.player in names:
                names_passed_over.update(names)
            continue
        totals.add(result)
        if on_result:
            on_result(result)
        if write:
            write(rendered)
        if hand is not None:
            hand.place = totals.hands
            for sink in sinks:
                sink(hand)
    if totals.hands:
        return totals
    if selection.player is not None and selection.player not in names_passed_over:
        raise no_such_player(selection.player, names_passed_over)
    raise BadInput("no hand passes the filters")
