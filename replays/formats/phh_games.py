"""The fields of a PHH hand that define its game."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from regretless.games.notation.json_hands import field_of, game_from_json
from regretless.games.rules.game import MAX_CHIPS, UNLIMITED_STACK, Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.casino import LIMIT_CAPS

Number = int | Decimal

_OTHER_VARIANTS = {
    "NS": "short-deck hold'em",
    "PO": "pot-limit Omaha",
    "FO/8": "Omaha hi/lo",
    "F7S": "seven-card stud",
    "F7S/8": "seven-card stud hi/lo",
    "FR": "razz",
    "N2L1D": "deuce-to-seven single draw",
    "F2L3D": "deuce-to-seven triple draw",
    "FB": "badugi",
}
_STAKES = ("starting_stacks", "blinds_or_straddles", "antes", "min_bet", "small_bet", "big_bet")
_MOST_DECIMALS = 8
_GAMES_KEPT = 16

_recent: dict[str, tuple[Game, int]] = {}


def numbers_of(table: Mapping[str, Any], key: str) -> list[Number]:
    """A number or a list of them, as a list."""
    values = table.get(key, [])
    numbers: list[Number] = values if isinstance(values, list) else [values]
    if {*map(type, numbers)} == {int} and -MAX_CHIPS <= min(numbers) <= max(numbers) <= MAX_CHIPS:
        return numbers
    for value in numbers:
        if type(value) is Decimal and not value.is_nan():
            fits = value == Decimal("inf") or -MAX_CHIPS <= value <= MAX_CHIPS
        else:
            fits = type(value) is int and -MAX_CHIPS <= value <= MAX_CHIPS
        if not fits:
            raise BadInput(f"'{key}' must hold numbers of a sensible size")
    return numbers


def game_and_unit(table: Mapping[str, Any], overrides: object) -> tuple[Game, int]:
    """The game, and how many of its chips make one of the file's units.

    `overrides` are the settings that a file of ours adds, having no PHH field for them.
    """
    actions = table.get("actions")
    in_cents = isinstance(actions, list) and any(
        "." in action and "." in action.partition("#")[0] for action in map(str, actions)
    )
    # Hand after hand has the same stakes. By their text, since 1 and 1.00 mean different chips.
    key = repr([table.get("variant"), *map(table.get, _STAKES), overrides, in_cents])
    if (found := _recent.get(key)) is None:
        if len(_recent) >= _GAMES_KEPT:
            _recent.clear()
        unit = _chips_per_unit(table, in_cents)
        found = _recent[key] = _game_of(table, unit, overrides), unit
    return found


def _chips_per_unit(table: Mapping[str, Any], in_cents: bool) -> int:
    """1 where all amounts are whole, else 100, or more where the stakes have more decimals."""
    stakes = [it for key in _STAKES for it in numbers_of(table, key) if isinstance(it, Decimal)]
    places = [-int(it.as_tuple().exponent) for it in stakes if it.is_finite()]
    return int(10 ** min(max([2, *places]), _MOST_DECIMALS)) if places or in_cents else 1


def to_chips(amount: Number, unit: int) -> int:
    if isinstance(amount, int):
        return amount * unit
    if amount.is_infinite():  # a stack that the log does not know
        return UNLIMITED_STACK
    if (chips := amount * unit) != int(chips):
        raise BadInput(f"the amount {quoted(str(amount))} has too many decimals")
    return int(chips)


def _game_of(table: Mapping[str, Any], unit: int, overrides: object) -> Game:
    variant = field_of(table, "variant", str)
    if variant not in ("NT", "FT"):
        name = _OTHER_VARIANTS.get(variant, "an unknown variant")
        raise BadInput(f"the hand is of {name} ({quoted(variant)}), and only hold'em is read")

    def chips(key: str, count: int | None) -> list[int]:
        values = [to_chips(value, unit) for value in numbers_of(table, key)]
        if not values or len(values) != (count or len(values)):
            raise BadInput(f"'{key}' needs {count or 'some'} values, not {len(values)}")
        return values

    stacks = chips("starting_stacks", None)
    order = -1 if len(stacks) == 2 else 1  # heads-up, PHH lists the button's first
    antes = chips("antes", len(stacks))[::order]
    posts = chips("blinds_or_straddles", len(stacks))[::order]
    [min_bet] = chips("min_bet" if variant == "NT" else "small_bet", 1)
    # A short blind counts for what was posted. A negative one is a newcomer's, who acts in turn.
    blinds = [min(abs(it), max(stacks[at] - antes[at], 0)) for at, it in enumerate(posts)]
    _, last_blind = max((blind if posts[at] > 0 else 0, at) for at, blind in enumerate(blinds))
    settings = {
        "stacks": stacks,
        "blinds": blinds,
        "first_player": [(last_blind + 1) % len(stacks), 0, 0, 0],
        "antes": antes,
        "rules": "casino",
        "min_bet": 0 if min_bet == max(blinds) else min_bet,
    }
    if variant == "FT":
        settings |= {"raise_sizes": [min_bet] * 2 + chips("big_bet", 1) * 2}
        settings |= {"max_raises": list(LIMIT_CAPS)}
    if not isinstance(overrides, dict):
        raise BadInput("'game' must be an object")
    game = game_from_json(settings | overrides)
    if game.players != len(stacks) or not game.is_holdem:
        raise BadInput("the hand's own settings do not fit its PHH fields")
    return game
