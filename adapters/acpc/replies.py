"""What the reference dealer makes of a player's reply, however irregular. No I/O."""

import re
from typing import NamedTuple

from regretless.games.cards import parse_cards
from regretless.games.notation.betting import parse_action
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.errors import BadInput
from regretless.games.view import View

_CARD = "(?i:[2-9TJQKA][cdhs])"
_STATE = re.compile(rf"MATCHSTATE:(\d{{1,3}}):(\d{{1,10}}):([^:]*):((?:{_CARD}|[|/])*)", re.ASCII)
_TOKEN = re.compile(r"r\d+|[^/]")
_SIZE = re.compile(r"\s*([+-]?\d+)", re.ASCII)
_SYNONYMS = str.maketrans("kb", "cr")

_BAD_STATE = "bad state format in response"
_NOT_ASKED = "ignoring un-requested response"
_BAD_ACTION = "bad action format in response, changed to call"
_INVALID_ACTION = "invalid action, changed to call"


class Ruling(NamedTuple):
    action: Action | None  # None: the line is ignored, and the dealer keeps waiting
    warning: str | None = None


def judge_reply(line: str, asked: str, view: View) -> Ruling:
    """Judge `line`, which should be the state `asked` and an action. `view` is that state."""
    if line.startswith(asked + ":"):
        return _judge_action(line[len(asked) + 1 :], view.betting)
    echo = _STATE.match(line)
    try:
        if echo is None:
            raise BadInput("not a state")
        if not _is_current(echo, view):
            return Ruling(None, _NOT_ASKED)
    except BadInput:
        return Ruling(None, _BAD_STATE)
    rest = line[echo.end() :]
    return _judge_action(rest[1:], view.betting) if rest[:1] == ":" else Ruling(CALL, _BAD_ACTION)


def _is_current(echo: re.Match[str], view: View) -> bool:
    """States are compared once parsed: case, slashes and the others' cards do not matter."""
    game, position = view.game, int(echo[1])
    betting = Betting(game)
    for token in _TOKEN.findall(echo[3].lower().translate(_SYNONYMS)):
        betting = betting.after(parse_action(betting, token))
    slots, _, streets = echo[4].partition("/")
    holes, board = slots.split("|"), parse_cards(streets.replace("/", ""))
    holes += [""] * (game.players - len(holes))
    if position >= game.players or len(board) != game.board_size[betting.round]:
        raise BadInput("the cards do not fit the betting")
    if any(len(hole) not in (0, 2 * game.hole_cards) for hole in holes):
        raise BadInput("a player has the wrong number of cards")
    heard = (position, int(echo[2]), betting, parse_cards(holes[position]), board)
    return heard == (view.position, view.hand, view.betting, view.hole, view.board)


def _judge_action(text: str, betting: Betting) -> Ruling:
    kind = text[:1].lower().translate(_SYNONYMS)
    if kind == "c":
        return Ruling(CALL)
    if kind == "f" and betting.to_call:
        return Ruling(FOLD)
    if kind != "r":
        return Ruling(CALL, _INVALID_ACTION)
    if betting.game.limit:
        wanted = betting.min_raise
    elif size := _SIZE.match(text, 1):
        wanted = int(size[1][:19])
    else:
        return Ruling(CALL, _BAD_ACTION)
    if not betting.max_raise:
        return Ruling(CALL, _INVALID_ACTION)
    action = betting.nearest_raise(wanted)
    if action.to == wanted:
        return Ruling(action)
    change = "increased" if action.to > wanted else "decreased"
    return Ruling(action, f"raise of {wanted} {change} to {action.to}")
