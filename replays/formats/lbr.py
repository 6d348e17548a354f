"""The output of the University of Alberta's Local Best Response program, in heads-up no-limit.

A hand is `number:names:0betting:holes|/board:results(reduced)`, and `r200` raises by 200.
"""

import re
from collections.abc import Iterator

from regretless.games.record import HandRecord
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.acpc import parse_state
from regretless.replays.formats.parsing import Lines, Parsed, attempt

SIGNATURE = r"[0-9]++:[^:,]++,[^:,]++:0[fcr]"
_NUMBERED = re.compile(r"\s*[0-9]+:")
_HAND = re.compile(r"\s*([0-9]+):([^:]+):0([^:]*):([^:|]+)\|([^:]*):([^:(]+)\(")
_RAISE = re.compile(r"r([0-9]{1,15})")


def read(lines: Lines, game: Game | None = None) -> Iterator[Parsed]:
    for number, line in lines:
        if _NUMBERED.match(line):
            yield attempt(number, _parse, line, game or HUNL)


def _parse(line: str, game: Game) -> HandRecord:
    fields = _HAND.match(line)
    if fields is None:
        raise BadInput(f"{quoted(line.strip())} is not number:names:betting:cards:results")
    number, names, actions, holes, board, results = (it.replace(",", "|") for it in fields.groups())
    top = game.big_blind

    def as_total(raise_by: re.Match[str]) -> str:
        nonlocal top
        top += int(raise_by[1])
        return f"r{top}"

    # This dealer has players go on checking once they are all-in.
    before, all_in, after = _RAISE.sub(as_total, actions).partition(f"r{game.stacks[0]}c")
    betting = before + all_in + after.replace("/cc", "/")
    return parse_state(f"STATE:{number}:{betting}:{holes}{board}:{results}:{names}", game)
