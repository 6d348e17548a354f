"""Betting as casinos log it: each action names its player, and amounts are by street."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, IllegalAction
from regretless.games.support.text import quoted

LIMIT_CAPS = (3, 4, 4, 4)


class LoggedAction(NamedTuple):
    street: int
    position: int
    kind: str  # as an Action's
    to: int = 0  # on this street


def play_moves(game: Game, moves: Sequence[LoggedAction], names: Sequence[str]) -> Betting:
    """Play a whole hand. House rules vary, so looser ones are tried before it is refused."""
    try:
        return _play(game, moves, names)
    except IllegalAction as refusal:
        try:
            return _play(replace(game, rules="acpc", max_raises=()), moves, names)
        except BadInput:
            raise refusal from None


def _play(game: Game, moves: Sequence[LoggedAction], names: Sequence[str]) -> Betting:
    betting = Betting(game)
    for move in moves:
        if move.position != betting.actor or move.street != betting.round:
            raise BadInput(f"{quoted(names[move.position])} acts {_instead(betting, move, names)}")
        try:
            betting = betting.after(_action(betting, move))
        except IllegalAction as error:
            name = quoted(names[move.position])
            raise IllegalAction(f"{name} breaks the rules: {error}") from None
    if not betting.finished and nothing_to_decide(betting):
        betting = betting.after(CALL)
    if not betting.finished:
        raise BadInput(f"the hand stops with {quoted(names[betting.actor])} still to act")
    return betting


def _instead(betting: Betting, move: LoggedAction, names: Sequence[str]) -> str:
    if betting.finished:
        return "after the hand is over"
    if move.street != betting.round:
        return "on the wrong street"
    return f"when it is the turn of {quoted(names[betting.actor])}"


def _action(betting: Betting, move: LoggedAction) -> Action:
    if move.kind != "r":
        return CALL if move.kind == "c" else FOLD
    return raise_to(betting.round_base + move.to)


def nothing_to_decide(betting: Betting) -> bool:
    """Whether the player to act covers everyone else, who is all-in. Casinos do not ask them."""
    actor, put = betting.actor, betting.put
    others = [at for at in betting.unfolded if at != actor]
    return all(not betting.behind(at) and put[at] <= put[actor] for at in others)
