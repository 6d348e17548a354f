"""Reading hold'em in the Poker Hand History format."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from regretless.games.cards import Cards, parse_cards
from regretless.games.notation.json_hands import add_extras, check_hand, field_of, list_of
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import MAX_SEATS
from regretless.games.rules.pots import contested_pot
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.casino import Move, play_moves
from regretless.replays.formats.entries import Block, Broken, Entry, Lines, attempt
from regretless.replays.formats.jsonl import parse_json_line
from regretless.replays.formats.phh_games import Number, game_and_unit, numbers_of, to_chips
from regretless.replays.formats.phh_tables import blocks, parse_table
from regretless.replays.payouts import cards_decide, check_payout, ruled_net

SIGNATURE = re.compile(r"""\s*variant\s*=\s*["']""")
OUR_FIELD = "_regretless_1"  # JSON, with what PHH has no field for
_AMOUNT = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_POSITIONS = {f"p{position + 1}": position for position in range(MAX_SEATS)}
_BETTING = ("f", "c", "r")
_LONGEST_ACTION = 200
_MOST_RAKE = 0.2  # of the pot: chips that are missing beyond this are taken for an error


def read(lines: Lines) -> Iterator[Entry]:
    keys_before: set[str] = set()

    def parse(block: Block, count: int) -> HandRecord:
        nonlocal keys_before
        table = parse_table(block.lines())
        # A table that stops early is still TOML: only the hand before shows what is missing.
        if block.ends_file and not keys_before <= table.keys():
            raise BadInput("the hand is cut off")
        keys_before = table.keys() & {"variant", "actions", "players"}
        return parse_hand(table, count)

    for count, block in enumerate(blocks(lines), 1):
        yield block if isinstance(block, Broken) else attempt(block.start, parse, block, count)


def parse_hand(table: Mapping[str, Any], number: int) -> HandRecord:
    """`number` serves if the hand states none."""
    ours = parse_json_line(field_of(table, OUR_FIELD, str)) if OUR_FIELD in table else {}
    if not isinstance(ours, dict):
        raise BadInput(f"'{OUR_FIELD}' must hold a JSON object")
    game, unit = game_and_unit(table, ours.get("game", {}))
    names = list_of(table, "players", str) or tuple(f"p{at + 1}" for at in range(game.players))
    if len(names) != game.players:
        raise BadInput(f"the hand has {len(names)} names for {game.players} players")
    play = _play_of(list_of(table, "actions", str), game.players, unit)
    betting = play_moves(game, play.moves, names)
    shown = betting.unfolded if betting.showdown else ()
    hand = HandRecord(
        table["hand"] if type(table.get("hand")) is int else number,
        names,
        betting,
        play.holes,
        play.board,
        (0,) * game.players,
        mucked=tuple([at for at in shown if at in play.mucked]),
        origin=_origin(table, unit),
    )
    add_extras(hand, ours)
    check_hand(hand)
    return _paid_out(hand, table, unit)


class _Act(NamedTuple):
    """One entry of the `actions` field."""

    kind: str  # a Move's, or "hole", "board" or "muck"; empty for a bare comment
    position: int = 0
    amount: Number = 0
    cards: Cards = ()


class _Play(NamedTuple):
    holes: tuple[Cards, ...]
    board: Cards
    moves: list[Move]
    mucked: set[int]


def _play_of(actions: Iterable[str], players: int, unit: int) -> _Play:
    holes: list[Cards] = [()] * players
    board: Cards = ()
    street, moves, mucked = 0, [], set()
    for action in actions:
        kind, position, amount, cards = _act_of(action.partition("#")[0][:_LONGEST_ACTION])
        if position >= players:
            raise BadInput(f"{quoted(action)} names a player who is not there")
        if kind in _BETTING:
            moves.append(Move(street, position, kind, to_chips(amount, unit)))
        elif kind == "hole":
            holes[position] = cards or holes[position]
        elif kind == "board":
            board += cards
            street = max(len(board) - 2, 0)
        elif kind == "muck":
            mucked.add(position)
    return _Play(tuple(holes), board, moves, mucked)


@lru_cache(maxsize=2**15)
def _act_of(action: str) -> _Act:
    match action.split():
        case []:
            return _Act("")
        case ["d", "db", cards]:
            return _Act("board", cards=parse_cards(cards))
        case ["d", "dh", player, cards] | [player, "sm", cards] if player in _POSITIONS:
            known = () if "?" in cards or cards == "-" else parse_cards(cards)
            return _Act("hole", _POSITIONS[player], cards=known)
        case [player, "f" | "cc" | "sm" as word] if player in _POSITIONS:
            return _Act("muck" if word == "sm" else word[0], _POSITIONS[player])
        case [player, "cbr", amount] if player in _POSITIONS and _AMOUNT.fullmatch(amount):
            return _Act("r", _POSITIONS[player], Decimal(amount) if "." in amount else int(amount))
    raise BadInput(f"{quoted(action)} is not an action of hold'em")


def _origin(table: Mapping[str, Any], unit: int) -> Origin:
    date = ""
    if all(type(table.get(part)) is int for part in ("year", "month", "day")):
        date = "{year:04}-{month:02}-{day:02}".format_map(table)
        date += f"T{table['time']}" if "time" in table else ""
    return Origin("", date, str(table.get("table", "")), str(table.get("currency", "")), unit)


def _paid_out(hand: HandRecord, table: Mapping[str, Any], unit: int) -> HandRecord:
    """By `finishing_stacks`, checked, where there are any; otherwise by the rules."""
    starts, ends = numbers_of(table, "starting_stacks"), numbers_of(table, "finishing_stacks")
    if not ends or math.inf in (max(starts), max(ends)):
        if not cards_decide(hand):
            raise BadInput("the hand has neither the cards of its showdown nor finishing_stacks")
        hand.net = ruled_net(hand)
        return hand
    if len(ends) != len(starts):
        raise BadInput(f"the hand has {len(ends)} finishing stacks for {len(starts)} players")
    changes = [(end - start) * unit for start, end in zip(starts, ends, strict=True)]
    hand.net = tuple([int(it) if it == int(it) else float(it) for it in changes])
    missing = round(-sum(hand.net), 4)
    if missing > 0 and not hand.cashed_out and missing <= _MOST_RAKE * contested_pot(hand.betting):
        hand.rake = hand.rake or missing
    return check_payout(hand)
