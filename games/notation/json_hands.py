"""A finished hand as plain JSON values: one line of our log, or one message on a wire."""

import math
from collections.abc import Mapping
from dataclasses import fields
from functools import lru_cache
from typing import Any

from regretless.games.cards import Cards, format_cards, parse_cards
from regretless.games.notation.betting import format_betting, parse_betting
from regretless.games.record import DecisionNote, HandRecord, Origin
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.deals import check_cards
from regretless.games.rules.game import MAX_CHIPS, MAX_SEATS, UNLIMITED_RAISES, Game
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import checked, list_of, optional, required
from regretless.games.support.text import quoted

VERSION_KEY = "regretless"
VERSION = 1
MAX_NAME = 200
_MAX_REASON_DEPTH = 12


def hand_to_json(hand: HandRecord) -> dict[str, Any]:
    """Whatever a hand does not have, such as rake or notes, is left out."""
    data = {
        VERSION_KEY: VERSION,
        "number": hand.number,
        "names": list(hand.names),
        "actions": format_betting(hand.betting),
        "holes": [format_cards(hole) for hole in hand.holes],
        "board": format_cards(hand.board),
        "net": [_tidy(chips) for chips in hand.net],
        "game": game_to_json(hand.game),
        **extras_to_json(hand),
    }
    if hand.notes:
        data["notes"] = [note_to_json(note) for note in hand.notes]
    return data


def hand_from_json(data: object) -> HandRecord:
    """Play the hand through the rules. The payout is taken as it is stated."""
    if not isinstance(data, dict) or VERSION_KEY not in data:
        raise BadInput(f"a hand must be a JSON object with the key '{VERSION_KEY}'")
    if data[VERSION_KEY] != VERSION:
        found = quoted(str(data[VERSION_KEY]))
        raise BadInput(f"the hand is in format {found}, but this regretless reads {VERSION}")
    game = game_from_json(data.get("game"))
    hand = HandRecord(
        required(data, "number", int),
        list_of(data, "names", str),
        parse_betting(game, required(data, "actions", str)),
        tuple(map(parse_cards, list_of(data, "holes", str))),
        parse_cards(required(data, "board", str)),
        tuple([_number("net", chips) for chips in required(data, "net", list)]),
        tuple(map(_note_from_json, list_of(data, "notes", dict, ()))),
    )
    add_extras(hand, data)
    check_hand(hand)
    return hand


def game_to_json(game: Game) -> dict[str, Any]:
    """The settings that differ from no-limit hold'em's."""
    return {key: list(it) if isinstance(it, tuple) else it for key, it in _unusual_settings(game)}


@lru_cache(maxsize=64)
def _unusual_settings(game: Game) -> list[tuple[str, Any]]:
    usual = {item.name: item.default for item in fields(game) if item.init}
    usual |= {"antes": (0,) * game.players, "max_raises": (UNLIMITED_RAISES,) * game.rounds}
    return [(key, getattr(game, key)) for key in usual if getattr(game, key) != usual[key]]


def game_from_json(data: object) -> Game:
    stated = checked(data, dict, "'game'")
    settings = [(key, tuple(it) if isinstance(it, list) else it) for key, it in stated.items()]
    try:
        return _game_of(tuple(settings))
    except TypeError:
        raise BadInput("'game' must hold only numbers, words and lists of numbers") from None


@lru_cache(maxsize=64)
def _game_of(settings: tuple[tuple[str, Any], ...]) -> Game:
    return Game.from_json(dict(settings))


def extras_to_json(hand: HandRecord) -> dict[str, Any]:
    """What casinos add to a hand, and other log formats have no place for."""
    extras = {
        "mucked": list(hand.mucked),
        "cashed_out": list(hand.cashed_out),
        "other_boards": [format_cards(board) for board in hand.other_boards],
        "rake": _tidy(hand.rake),
        "bonus": _tidy(hand.bonus),
        "origin": {
            key: list(value) if isinstance(value, tuple) else value
            for key, value, usual in zip(Origin._fields, hand.origin, Origin(), strict=True)
            if value != usual
        },
    }
    return {key: value for key, value in extras.items() if value}


def add_extras(hand: HandRecord, data: Mapping[str, Any]) -> None:
    """The reverse of `extras_to_json`."""
    if "mucked" in data:
        hand.mucked = list_of(data, "mucked", int)
    if "cashed_out" in data:
        hand.cashed_out = list_of(data, "cashed_out", int)
    if "other_boards" in data:
        hand.other_boards = tuple(map(parse_cards, list_of(data, "other_boards", str)))
    if "rake" in data:
        hand.rake = _number("rake", data["rake"])
    if "bonus" in data:
        hand.bonus = _number("bonus", data["bonus"])
    if "origin" in data:
        stated, usual = required(data, "origin", dict), Origin()._asdict()
        values = {
            key: required(stated, key, type(usual[key]))
            for key in usual.keys() & stated.keys() - {"stacks", "aivat"}
        }
        if "aivat" in stated:
            values["aivat"] = _number("aivat", stated["aivat"])
        hand.origin = Origin(**values, stacks=list_of(stated, "stacks", int, ()))


def check_hand(hand: HandRecord) -> None:
    """Refuse a record from outside whose parts do not belong together."""
    game, betting = hand.game, hand.betting
    if not betting.finished:
        raise BadInput("the hand stops before its betting is over")
    if not abs(hand.number) < 10**18:
        raise BadInput("the hand's number has over 18 digits")
    for name, values in (("names", hand.names), ("holdings", hand.holes), ("results", hand.net)):
        if len(values) != game.players:
            raise BadInput(f"the hand has {len(values)} {name} for {game.players} players")
    check_names(hand.names)
    if not {*map(len, hand.holes)} <= {0, game.hole_cards}:
        raise BadInput(f"a player does not have {game.hole_cards} hole cards")
    for board in (hand.board, *hand.other_boards):
        _check_board(hand, board)
    if (stayed := hand.mucked + hand.cashed_out) and not {*stayed} <= {*betting.unfolded}:
        raise BadInput("a player who is not in the hand mucks or cashes out")
    if min(hand.rake, hand.bonus) < 0 or not 1 <= hand.origin.chips_per_unit <= MAX_CHIPS:
        raise BadInput("the rake, the bonus or the size of a chip is out of range")
    if (stacks := hand.origin.stacks) and (
        len(stacks) != game.players
        or not all(least <= it <= MAX_CHIPS for least, it in zip(game.stacks, stacks, strict=True))
    ):
        raise BadInput("the stacks before the cap do not fit the game's")
    if hand.notes and not {note.step for note in hand.notes} <= {*range(len(betting.steps()))}:
        raise BadInput("a note is about an action that the hand does not have")


def check_names(names: tuple[str, ...]) -> None:
    if len(set(names)) < len(names):
        raise BadInput("two players have the same name")
    if max(map(len, names)) > MAX_NAME:
        raise BadInput(f"a name is over {MAX_NAME} characters")


def board_is_whole(hand: HandRecord) -> bool:
    """Some tables never send the cards that follow an all-in."""
    return len(hand.board) == hand.game.board_size[hand.betting.round]


def _check_board(hand: HandRecord, board: Cards) -> None:
    betting, sizes = hand.betting, hand.game.board_size
    last_action = betting.previous.round if betting.previous and not hand.origin.hides_board else 0
    if len(board) not in sizes[last_action : betting.round + 1]:
        raise BadInput(
            f"the betting calls for {sizes[betting.round]} board cards, not {len(board)}"
        )
    check_cards(hand.game, sum(hand.holes, board))


def note_to_json(note: DecisionNote) -> dict[str, Any]:
    data = {
        "step": note.step,
        "probabilities": _by_action(note.probabilities),
        "evs": _by_action(note.evs),
        "reasons": plain_values(note.reasons),
        "seconds": round(note.seconds, 6),
        "fallback": note.fallback,
    }
    return {key: value for key, value in data.items() if value not in (None, {})}


def _note_from_json(data: dict[str, Any]) -> DecisionNote:
    data = {"probabilities": {}, "evs": {}, "reasons": {}, "seconds": 0} | data
    probabilities, evs = (
        {_action(text): _number(key, it) for text, it in required(data, key, dict).items()}
        for key in ("probabilities", "evs")
    )
    return DecisionNote(
        required(data, "step", int),
        probabilities,
        evs,
        plain_values(required(data, "reasons", dict)),
        _number("seconds", data["seconds"]),
        optional(data, "fallback", str),
    )


def _by_action(values: Mapping[Action, float]) -> dict[str, float]:
    return {
        str(Action(action.kind, int(action.to))): float(f"{value:.6g}")
        for action, value in values.items()
        if abs(value) <= MAX_CHIPS
    }


def _action(text: str) -> Action:
    if text in ("f", "c"):
        return FOLD if text == "f" else CALL
    if text[:1] == "r" and text[1:].isdecimal() and len(text) < 20:
        return raise_to(int(text[1:]))
    raise BadInput(f"{quoted(text)} is not an action")


def plain_values(value: Any, depth: int = 0) -> Any:
    """A policy may give any object as a reason, and that must not cost us the hand."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if not isinstance(value, Mapping | list | tuple):
        return str(value)
    if depth >= _MAX_REASON_DEPTH:
        return None
    if isinstance(value, Mapping):
        return {str(key): plain_values(item, depth + 1) for key, item in value.items()}
    return [plain_values(item, depth + 1) for item in value]


def _tidy(chips: float) -> float:
    return int(chips) if chips == int(chips) else float(chips)


def _number(key: str, value: Any) -> float:
    if type(value) is int and abs(value) <= MAX_CHIPS:
        return value
    if abs(number := checked(value, float, f"'{key}'")) > MAX_SEATS * MAX_CHIPS:
        raise BadInput(f"'{key}' must hold numbers of a sensible size")
    return number
