"""The yardsticks' actions, such as `b200c/kb300f`, whose amounts are totals for the street."""

import re

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

_TOKEN = re.compile(r"b[0-9]{1,9}|.", re.DOTALL)
_PLAIN = {"k": CALL, "c": CALL, "f": FOLD}


def parse_actions(text: str) -> Betting:
    """Slashes add nothing to what the rules say, so any may be left out."""
    betting = Betting(HUNL)
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in _PLAIN:
            betting = betting.after(_PLAIN[token])
        elif len(token) > 1:
            betting = betting.after(raise_to(betting.round_base + int(token[1:])))
        elif token != "/":
            raise BadInput(f"{quoted(token)} in {quoted(text)} is not an action")
    return betting


def format_action(betting: Betting, action: Action) -> str:
    if action.kind == "r":
        return f"b{action.to - betting.round_base}"
    return action.kind if betting.to_call else "k"
