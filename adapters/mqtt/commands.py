"""The commands that a session takes from its broker, as plain text."""

from typing import NamedTuple

from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

MAX_COMMAND_BYTES = 200
_BARE = ("pause", "resume", "leave")


class Command(NamedTuple):
    name: str
    level: float = 0.0  # for `exploit`


def parse_command(payload: bytes) -> Command:
    """Case and surrounding space do not matter.

    >>> parse_command(b"Exploit 0.5 ")
    Command(name='exploit', level=0.5)
    """
    if len(payload) > MAX_COMMAND_BYTES:
        raise BadInput(f"a command has at most {MAX_COMMAND_BYTES} bytes")
    text = payload.decode("utf-8-sig", "replace").strip()
    match text.lower().split():
        case [name] if name in _BARE:
            return Command(name)
        case ["exploit", level]:
            try:
                if 0 <= float(level) <= 1:
                    return Command("exploit", float(level))
            except ValueError:
                pass
            raise BadInput(f"the exploitation level must be from 0 to 1, not {quoted(level)}")
    raise BadInput(f"unknown command {quoted(text)}: send {', '.join(_BARE)} or exploit LEVEL")
