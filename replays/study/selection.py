"""Choosing hands by player, pot size or number."""

import difflib
import math
import re
from collections.abc import Collection
from dataclasses import dataclass

from regretless.games.record import HandRecord
from regretless.games.rules.pots import contested_pot
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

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
