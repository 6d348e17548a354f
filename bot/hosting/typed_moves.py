"""Moves as a person types them. Amounts count from the start of the street, as at a casino."""

import re

from regretless.games.notation.pictures import format_money
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

HELP = """\
  f          fold
  c          check or call
  r 300      bet or raise to 300; also r 3bb, r 75% (of the pot), r half, r pot, r min
  a          all-in
  read       what the bot makes of you
  review     your mistakes so far, and what they cost
  q          quit"""

_RAISE = re.compile(r"(?:raise|bet|r|b)?\s*(?:to)?\s*(.*)", re.DOTALL)
_SIZE = re.compile(r"([0-9]{1,15}(?:\.[0-9]{1,6})?|\.[0-9]{1,6})\s*(bb|%|)")
_THOUSANDS = re.compile(r",(?=[0-9]{3}\b)")
_POT_SHARES = {"half": 0.5, "pot": 1.0}


def menu_of(betting: Betting) -> str:
    choices = (
        ["[f]old", f"[c]all {format_money(betting.to_call)}"] if betting.to_call else ["[c]heck"]
    )
    if betting.max_raise:
        verb = "[r]aise to" if betting.top > betting.round_base else "[b]et"
        choices.append(f"{verb} {_span(betting)}")
    return ", ".join(choices)


def parse_move(typed: str, betting: Betting) -> Action:
    """A legal action, or BadInput that says what to type instead."""
    if typed in ("f", "fold"):
        if not betting.to_call:
            raise BadInput("There is nothing to call: c checks.")
        return FOLD
    if typed in ("k", "x", "check") and betting.to_call:
        raise BadInput(f"You cannot check: there is {format_money(betting.to_call)} to call.")
    if typed in ("c", "call", "k", "x", "check"):
        return CALL
    if typed in ("a", "all", "allin", "all-in", "all in"):
        return betting.nearest_raise(betting.max_raise)
    return _parse_raise(typed, betting)


def _parse_raise(typed: str, betting: Betting) -> Action:
    size = _RAISE.sub(r"\1", _THOUSANDS.sub("", typed), count=1)
    number = _SIZE.fullmatch(size)
    if not typed or not (number or size in ("", "min", *_POT_SHARES)):
        raise BadInput(f"{quoted(typed)} is not a move. Type ? for help.")
    if not betting.max_raise:
        raise BadInput("You cannot raise here.")
    if size in _POT_SHARES:
        return betting.pot_raise(_POT_SHARES[size])
    if size == "min" or (not size and betting.min_raise == betting.max_raise):
        return raise_to(betting.min_raise)
    if number and number[2] == "%":
        return betting.pot_raise(float(number[1]) / 100)
    if number:
        chips = round(float(number[1]) * (betting.game.big_blind if number[2] else 1))
        if betting.allows(action := raise_to(betting.round_base + chips)):
            return action
    raise BadInput(f"You can raise to {_span(betting)}.")


def _span(betting: Betting) -> str:
    totals = dict.fromkeys([betting.min_raise, betting.max_raise])
    return "-".join(format_money(total - betting.round_base) for total in totals)
