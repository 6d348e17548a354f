"""A View on the wire, and the `turn` message that carries it."""

import time
from typing import Any

from regretless.adapters.websocket.messages import Message
from regretless.games.cards import CARD_NAMES, Cards, parse_cards
from regretless.games.notation.betting import format_betting, parse_betting
from regretless.games.notation.json_hands import game_from_json, game_to_json
from regretless.games.rules.actions import FOLD
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import check_cards
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import list_of, required
from regretless.games.view import View


def turn_message(turn_id: str, view: View, seconds: float) -> Message:
    """Clocks differ between machines, so the deadline is given both as a time and as a wait."""
    return {
        "type": "turn",
        "id": turn_id,
        "seconds": round(seconds, 3),
        "deadline": round(time.time() + seconds, 3),
        "legal": legal_actions(view.betting),
        "view": view_to_json(view),
    }


def legal_actions(betting: Betting) -> dict[str, Any]:
    legal: dict[str, Any] = {"fold": {}} if betting.allows(FOLD) else {}
    legal |= {"call": {"chips": betting.to_call}} if betting.to_call else {"check": {}}
    if betting.max_raise:
        legal["raise"] = {"min": betting.min_raise, "max": betting.max_raise}
    return legal


def view_to_json(view: View) -> dict[str, Any]:
    """The whole View, then figures that follow from it, for clients that have no rules engine."""
    betting = view.betting
    return {
        "hand": view.hand,
        "position": view.position,
        "names": view.names,
        "knockout": view.knockout,
        "hole": [CARD_NAMES[card] for card in view.hole],
        "board": [CARD_NAMES[card] for card in view.board],
        "game": game_to_json(view.game),
        "actions": format_betting(betting),
        "round": betting.round,
        "pot": betting.pot,
        "to_call": betting.to_call,
        "put": betting.put,
        "round_base": betting.round_base,
        "behind": [betting.behind(at) for at in range(view.game.players)],
        "unfolded": betting.unfolded,
    }


def view_from_json(data: Message) -> View:
    """The View of a turn, rebuilt through the rules, so that a policy can trust it."""
    game = game_from_json(data.get("game"))
    betting = parse_betting(game, required(data, "actions", str))
    position, names = required(data, "position", int), list_of(data, "names", str)
    if betting.finished or position != betting.actor:
        raise BadInput("the betting does not make it our turn")
    if len(names) != game.players:
        raise BadInput(f"'names' must hold {game.players} names")
    hole = _cards(data, "hole", game.hole_cards)
    board = _cards(data, "board", game.board_size[betting.round])
    check_cards(game, hole + board)
    number, knockout = required(data, "hand", int), data.get("knockout") is True
    return View(betting, position, hole, board, number, names, knockout)


def _cards(data: Message, key: str, count: int) -> Cards:
    cards = parse_cards("".join(list_of(data, key, str)))
    if len(cards) != count:
        raise BadInput(f"'{key}' has {len(cards)} cards, not {count}")
    return cards
