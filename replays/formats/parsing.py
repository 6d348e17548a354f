"""What every reader takes and gives."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, ParamSpec

from regretless.games.record import HandRecord
from regretless.games.support.errors import BadInput

Line = tuple[int, str]  # its number from 1, and its text with the newline, if it had one
Lines = Iterable[Line]

MAX_HAND_LINES = 5_000
MAX_HAND_CHARACTERS = 1_000_000

_Arguments = ParamSpec("_Arguments")


class Broken(NamedTuple):
    """A hand that could not be read, or that breaks the rules."""

    line: int
    reason: str


Parsed = HandRecord | Broken


def attempt(
    line: int,
    parse: Callable[_Arguments, HandRecord],
    *arguments: _Arguments.args,
    **options: _Arguments.kwargs,
) -> Parsed:
    try:
        return parse(*arguments, **options)
    except BadInput as error:
        return Broken(line, str(error))


class HandLines:
    """The lines of one hand in a format that takes several, kept only up to the limits."""

    def __init__(self, start: int) -> None:
        self.start = start
        self.ends_file = False
        self._lines: list[str] = []
        self._characters = 0

    def add(self, text: str) -> None:
        self._characters += len(text)
        if self._characters <= MAX_HAND_CHARACTERS:
            self._lines.append(text)

    def lines(self) -> list[str]:
        if len(self._lines) > MAX_HAND_LINES or self._characters > MAX_HAND_CHARACTERS:
            limits = f"{MAX_HAND_LINES:,} lines or {MAX_HAND_CHARACTERS:,} characters"
            raise BadInput(f"the hand is over {limits}")
        return self._lines
