"""Reading hold'em in the Poker Hand History format."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from regretless.games.cards import Cards, parse_cards
from regretless.games.notation.json_hands import (
    add_extras,
    check_hand,
    game_from_json,
)
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import MAX_CHIPS, MAX_SEATS, UNLIMITED_STACK, Game
from regretless.games.rules.pots import contested_pot, least_results, paid_in
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import checked, list_of, required
from regretless.games.support.parsing import TooDeep, parse_json, parse_toml
from regretless.games.support.text import quoted
from regretless.replays.formats.assembler import CURRENCIES, LIMIT_CAPS, LoggedAction, play_actions
from regretless.replays.formats.jsonl import parse_json_line
from regretless.replays.formats.parsing import (
    OUR_FIELD,
    Broken,
    HandLines,
    Lines,
    OtherVariant,
    Parsed,
    attempt,
)
from regretless.replays.payouts import cards_decide, check_payout, ruled_net

SIGNATURE = r"""variant\s*=\s*["']"""
_AMOUNT = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_POSITIONS = {f"p{position + 1}": position for position in range(MAX_SEATS)}
_BETTING = ("f", "c", "r")
_LONGEST_ACTION = 200
_MOST_RAKE = 0.2  # of the pot: chips that are missing beyond this are taken for an error
_HEADING = re.compile(r"""\[\s*[\w."' /-]{1,200}\]\s*(?:#.*)?$""")
_SETTING = re.compile(r"[\w-]{1,100}\s*=")
_VARIANT = re.compile(r"variant\s*=")
_DECODER = json.JSONDecoder(parse_float=Decimal)
_CACHED_LINE = 200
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


def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
    keys_before: set[str] = set()

    def parse(block: HandLines, count: int) -> HandRecord:
        nonlocal keys_before
        table = _parse_table(block.lines())
        # A table that stops early is still TOML: only the hand before shows what is missing.
        if block.ends_file and not keys_before <= table.keys():
            raise BadInput("the hand is cut off")
        keys_before = table.keys() & {"variant", "actions", "players"}
        return parse_hand(table, count)

    for count, block in enumerate(_tables(lines), 1):
        yield block if isinstance(block, Broken) else attempt(block.start, parse, block, count)


def _tables(lines: Lines) -> Iterator[HandLines | Broken]:
    """A hand starts at a heading or, where `.phh` files were joined, at a second `variant`."""
    block, has_variant = None, False
    for number, line in lines:
        text = line.strip()
        if not text or text.startswith(("#", "```")):
            continue
        is_variant = text[0] == "v" and _VARIANT.match(text) is not None
        is_heading = text[0] == "[" and (_HEADING.match(text) is not None or line[-1] != "\n")
        if is_heading or (is_variant and has_variant):
            if block is not None:
                yield block
            block, has_variant = None, False
            if is_heading and line[-1] != "\n":
                yield Broken(number, "the hand is cut off")
        if block is not None:
            block.add(line)
        elif _SETTING.match(text):  # anything above is a title
            block = HandLines(number, line)
        has_variant |= is_variant
    if block is not None:
        block.ends_file = True
        yield block


def _parse_table(lines: list[str]) -> dict[str, Any]:
    """Fractions come as Decimals. The values may be shared, so they must not be changed."""
    try:
        table = dict([(_cached if len(it) < _CACHED_LINE else _plain)(it) for it in lines])
        if len(table) == len(lines):
            return table
    except (ValueError, ArithmeticError):
        pass
    try:
        return parse_toml("".join(lines), Decimal)
    except TooDeep:
        raise
    except (ValueError, ArithmeticError) as error:
        reason = str(error).partition(" (at ")[0]
        raise BadInput(f"the hand is cut off, or is not valid TOML: {reason}") from None


def _plain(line: str) -> tuple[str, Any]:
    """Most lines are JSON but for their quotes, and that parses ten times as fast as TOML."""
    key, _, value = line.partition(" = ")
    if not key.isidentifier() or "\\" in value or ('"' in value and "'" in value):
        raise ValueError("needs a TOML parser")
    return key, parse_json(value.replace("'", '"'), _DECODER.decode)


_cached = lru_cache(maxsize=256)(_plain)


def parse_hand(table: Mapping[str, Any], number: int) -> HandRecord:
    """`number` serves if the hand states none."""
    ours = parse_json_line(required(table, OUR_FIELD, str)) if OUR_FIELD in table else {}
    checked(ours, dict, f"'{OUR_FIELD}'")
    game, unit = game_and_unit(table, ours.get("game", {}))
    stated = list_of(table, "players", str, ()) or ("",) * game.players
    if len(stated) != game.players:
        raise BadInput(f"the hand has {len(stated)} names for {game.players} players")
    names = tuple([name or f"p{at + 1}" for at, name in enumerate(stated)])  # "" is anonymous
    play = _play_of(list_of(table, "actions", str, ()), game.players, unit)
    if (
        game.players == 2
        and game.blinds[0] == game.blinds[1]
        and play.actions
        and not play.actions[0][0]
    ):
        game = replace(game, first_player=(play.actions[0][1], *game.first_player[1:]))
    betting, irregularity = play_actions(game, play.actions, names)
    shown = betting.unfolded if betting.showdown else ()
    hand = HandRecord(
        table["hand"] if type(table.get("hand")) is int else number,
        names,
        betting,
        play.holes,
        play.board,
        (0,) * game.players,
        mucked=tuple([at for at in shown if at in play.mucked or not play.holes[at]]),
        origin=_origin(table, unit, play.hides_board),
        irregularity=irregularity,
    )
    add_extras(hand, ours)
    check_hand(hand)
    return _paid_out(hand, table, unit)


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
    texts = [*map(str, actions)] if isinstance(actions, list) else []
    in_cents = "." in "".join(texts) and any("." in it.partition("#")[0] for it in texts)
    # Hand after hand has the same stakes. By their text, since 1 and 1.00 mean different chips.
    key = repr(
        [*map(table.get, ("variant", "ante_trimming_status", *_STAKES)), overrides, in_cents]
    )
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
    variant = required(table, "variant", str)
    if variant not in ("NT", "FT"):
        name = _OTHER_VARIANTS.get(variant, "an unknown variant")
        raise OtherVariant(f"{name} ({quoted(variant)})")

    def chips(key: str, count: int | None) -> list[int]:
        values = [to_chips(value, unit) for value in numbers_of(table, key)]
        if not values or len(values) != (count or len(values)):
            raise BadInput(f"'{key}' needs {count or 'some'} values, not {len(values)}")
        return values

    stacks = chips("starting_stacks", None)
    order = -1 if len(stacks) == 2 else 1  # heads-up, PHH lists the button's first
    antes = chips("antes", len(stacks))[::order]
    if table.get("ante_trimming_status"):  # then nobody's ante counts beyond the next largest
        antes = [min(ante, max(sorted(antes)[:-1], default=0)) for ante in antes]
    else:  # unequal antes are dead money, all of which even the shortest stack can win
        antes = list(map(min, antes, stacks))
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
    game = game_from_json(settings | checked(overrides, dict, "'game'"))
    if game.players != len(stacks) or not game.is_holdem:
        raise BadInput("the hand's own settings do not fit its PHH fields")
    return game


class _Act(NamedTuple):
    """One entry of the `actions` field."""

    kind: str  # an Action's, or "hole", "show", "board" or "muck"; empty for a bare comment
    position: int = 0
    amount: Number = 0
    cards: Cards = ()
    dealt: int = 0  # cards, with those that are not known


class _Play(NamedTuple):
    holes: tuple[Cards, ...]
    board: Cards
    actions: list[LoggedAction]
    mucked: set[int]
    hides_board: bool


def _play_of(entries: Iterable[str], players: int, unit: int) -> _Play:
    holes: list[Cards] = [()] * players
    board: Cards = ()
    dealt, street, actions, mucked = 0, 0, list[LoggedAction](), set()
    for entry in entries:
        kind, position, amount, cards, count = _act_of(entry[:_LONGEST_ACTION])
        if position >= players:
            raise BadInput(f"{quoted(entry)} names a player who is not there")
        if kind in _BETTING:
            actions.append((street, position, kind, to_chips(amount, unit) if amount else 0))
        elif kind == "hole":
            holes[position] += cards  # they may be dealt one at a time
        elif kind == "show" and len(cards) > 1:
            holes[position] = cards
        elif kind == "board":
            board += cards if len(board) == dealt else ()
            dealt += count
            street = max(dealt - 2, 0)
        if kind in ("muck", "f"):
            mucked.add(position)
    known = tuple([hole if len(hole) > 1 else () for hole in holes])
    hidden = len(board) < dealt
    return _Play(known, () if hidden and len(board) < 3 else board, actions, mucked, hidden)


def _cards_act(kind: str, position: int, text: str) -> _Act:
    if "?" in text or text == "-":
        return _Act(kind, position, dealt=len(text) // 2)
    return _Act(kind, position, cards=(cards := parse_cards(text)), dealt=len(cards))


@lru_cache(maxsize=2**15)
def _act_of(action: str) -> _Act:
    match action.partition("#")[0].split():
        case []:
            return _Act("")
        case ["d", "db", cards]:
            return _cards_act("board", 0, cards)
        case ["d", "dh", player, cards] if player in _POSITIONS:
            return _cards_act("hole", _POSITIONS[player], cards)
        case [player, "sm", cards] if player in _POSITIONS:
            return _cards_act("show", _POSITIONS[player], cards)
        case [player, "f" | "cc" | "sm" as word] if player in _POSITIONS:
            return _Act("muck" if word == "sm" else word[0], _POSITIONS[player])
        case [player, "cbr", amount] if player in _POSITIONS and _AMOUNT.fullmatch(amount):
            return _Act("r", _POSITIONS[player], Decimal(amount) if "." in amount else int(amount))
    raise BadInput(f"{quoted(action)} is not an action of hold'em")


def _origin(table: Mapping[str, Any], unit: int, hides_board: bool) -> Origin:
    date = ""
    if all(type(table.get(part)) is int for part in ("year", "month", "day")):
        date = "{year:04}-{month:02}-{day:02}".format_map(table)
        date += f"T{table['time']}" if "time" in table else ""
    symbol = str(table.get("currency_symbol", ""))
    currency = str(table.get("currency") or CURRENCIES.get(symbol, symbol))
    return Origin("", date, str(table.get("table", "")), currency, unit, hides_board=hides_board)


def _paid_out(hand: HandRecord, table: Mapping[str, Any], unit: int) -> HandRecord:
    """By `finishing_stacks` or else `winnings`, checked. With neither, by the rules."""
    starts, ends = numbers_of(table, "starting_stacks"), numbers_of(table, "finishing_stacks")
    if ends and math.inf not in (max(starts), max(ends)):
        if len(ends) != len(starts):
            raise BadInput(f"the hand has {len(ends)} finishing stacks for {len(starts)} players")
        return _with_net(hand, [(end - it) * unit for it, end in zip(starts, ends, strict=True)])
    misfit = None
    if any(winnings := numbers_of(table, "winnings")):  # some sites' are all zero
        try:
            return _with_net(replace(hand), _net_of(hand, [it * unit for it in winnings], table))
        except BadInput as error:
            misfit = error
    if not cards_decide(hand):
        raise misfit or BadInput("the hand has neither the cards of its showdown nor its payout")
    if misfit:
        hand.irregularity = f"it is paid by the rules, since its 'winnings' do not fit: {misfit}"
    hand.net = ruled_net(hand)
    return hand


def _net_of(hand: HandRecord, winnings: list[Number], table: Mapping[str, Any]) -> list[Number]:
    """Some sites count an uncalled bet among the winnings: PartyPoker always, others in a walk."""
    betting = hand.betting
    if len(winnings) != hand.game.players or max(winnings) == math.inf:
        raise BadInput("'winnings' must have an amount for each player")
    with_uncalled = sum(winnings) > contested_pot(betting) or table.get("venue") == "PartyPoker"
    least = [-it for it in paid_in(betting)] if with_uncalled else least_results(betting)
    return [won + floor for won, floor in zip(winnings, least, strict=True)]


def _with_net(hand: HandRecord, changes: list[Number]) -> HandRecord:
    hand.net = net = tuple([int(it) if it == int(it) else float(it) for it in changes])
    missing = round(hand.bonus - sum(net), 4)
    if not hand.cashed_out and 0 < missing <= _MOST_RAKE * contested_pot(hand.betting):
        hand.rake = hand.rake or missing
    # A hand that is paid was shown, whether or not the file has its cards.
    least = least_results(hand.betting) if hand.mucked else []
    hand.mucked = tuple([at for at in hand.mucked if hand.holes[at] or net[at] <= least[at]])
    return check_payout(hand)
