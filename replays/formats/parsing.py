"""What every reader takes and gives."""

from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple, ParamSpec

from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

Line = tuple[int, str]  # its number from 1, and its text with the newline, if it had one
Lines = Iterable[Line]

OUR_FIELD = "_regretless_1"  # holds what a format has no field for
MAX_HAND_LINES = 5_000
MAX_HAND_CHARACTERS = 1_000_000

_Arguments = ParamSpec("_Arguments")


class OtherVariant(BadInput):
    def __init__(self, name: str) -> None:
        super().__init__(f"the hand is of {name}, and only hold'em is read")


class UnknownMoney(BadInput):
    def __init__(self, line: str) -> None:
        super().__init__(f"{quoted(line, 100)} may move money, and is not understood")


class Broken(NamedTuple):
    """A hand that could not be read, or that breaks the rules."""

    line: int
    reason: str
    other_variant: bool = False  # so hold'em's totals lose nothing by it


class Irregular(NamedTuple):
    """A hand that needed looser rules than its format's. Its `irregularity` says which."""

    line: int
    hand: HandRecord


Parsed = HandRecord | Irregular | Broken


def attempt(
    line: int,
    parse: Callable[_Arguments, HandRecord],
    *arguments: _Arguments.args,
    **options: _Arguments.kwargs,
) -> Parsed:
    try:
        hand = parse(*arguments, **options)
    except BadInput as error:
        return Broken(line, str(error), isinstance(error, OtherVariant))
    return Irregular(line, hand) if hand.irregularity else hand


class HandLines:
    """The lines of one hand in a format that takes several, kept only up to the limits."""

    def __init__(self, start: int, first: str) -> None:
        self.start, self.first = start, first
        self.ends_file = False
        self._lines, self._characters = [first], len(first)

    def add(self, text: str) -> None:
        self._characters += len(text)
        if self._characters <= MAX_HAND_CHARACTERS:
            self._lines.append(text)

    def lines(self) -> list[str]:
        if len(self._lines) > MAX_HAND_LINES or self._characters > MAX_HAND_CHARACTERS:
            limits = f"{MAX_HAND_LINES:,} lines or {MAX_HAND_CHARACTERS:,} characters"
            raise BadInput(f"the hand is over {limits}")
        return self._lines


def utc_time(text: str) -> str:
    """An ISO 8601 time in UTC, to the second, or nothing if it is not one."""
    try:
        time = datetime.fromisoformat(text.strip())
        return (time.astimezone(UTC) if time.tzinfo else time).isoformat()[:19]
    except (ValueError, OverflowError):
        return ""


@lru_cache(maxsize=4_096)
def parse_amount(text: str, chips_per_unit: int) -> int:
    """Read `1,250.50` as chips, where a chip is 1 or 0.01."""
    whole, _, cents = text.replace(",", "").partition(".")
    fits = (whole + cents).isdecimal() and len(whole) < 20 and len(cents) <= 2
    if not fits or (chips_per_unit == 1 and cents.strip("0")):
        raise BadInput(f"{quoted(text)} is not an amount at these stakes")
    return int(whole + cents.ljust(2, "0")) * chips_per_unit // 100
