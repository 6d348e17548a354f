"""ACPC betting strings, such as `r300c/cr900f`."""

import re

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, IllegalAction
from regretless.games.support.text import quoted

_TOKEN = re.compile(r"r[0-9]{0,18}|.", re.DOTALL)


def format_action(game: Game, action: Action) -> str:
    return action.kind if game.raise_sizes else str(action)


def parse_action(betting: Betting, text: str) -> Action:
    """Read one action. In limit games the size of a raise comes from `betting`."""
    if text == "c":
        return CALL
    if text == "f":
        return FOLD
    if text[:1] != "r":
        raise BadInput(f"{quoted(text)} is not an action")
    size = text[1:]
    if betting.game.raise_sizes:
        if size:
            raise BadInput(f"{quoted(text)} has a size, but this is a limit game")
        return raise_to(betting.min_raise)
    if not (size.isascii() and size.isdigit() and len(size) <= 18):
        raise BadInput(f"{quoted(text)} needs a size, since this is a no-limit game")
    return raise_to(int(size))


def format_betting(betting: Betting) -> str:
    text, game = "", betting.game
    while (before := betting.previous) is not None:
        text = format_action(game, betting.last) + "/" * (betting.round - before.round) + text
        betting = before
    return "/" * betting.round + text  # blinds alone may put everyone all-in


def parse_betting(game: Game, text: str) -> Betting:
    """Play a betting string through the rules. Slashes at its end may be left out."""
    betting, slashes = Betting(game), 0
    try:
        for token in _TOKEN.findall(text):
            if token == "/":
                slashes += 1
                if slashes > betting.round:
                    raise IllegalAction("a '/' comes before the round is over")
            elif slashes < betting.round and not betting.finished:
                raise IllegalAction(f"the round is over, so '/' must come before {quoted(token)}")
            else:
                betting = betting.after(parse_action(betting, token))
    except BadInput as error:
        raise BadInput(
            f"the betting {quoted(text)} does not fit {game.describe()}: {error}"
        ) from error
    return betting
