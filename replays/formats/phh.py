"""Reading hold'em in the Poker Hand History format (phh.readthedocs.io)."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any

from games.cards import Cards, parse_cards
from games.notation.json_hands import add_extras, check_hand, field_of, list_of
from games.record import HandRecord, Origin
from games.rules.pots import contested_pot
from games.support.errors import BadInput
from games.support.text import quoted
from replays.formats.casino import Move, play_moves
from replays.formats.entries import Block, Broken, Entry, Lines, attempt
from replays.formats.jsonl import parse_json
from replays.formats.phh_games import chips_per_unit, game_of, numbers_of, to_chips
from replays.formats.phh_tables import blocks, parse_table
from replays.payouts import cards_decide, check_payout, ruled_net

SIGNATURE = re.compile(r"""\s*variant\s*=\s*["']""")
OUR_FIELD = "_regretless_1"  # JSON, with what PHH has no field for
_AMOUNT = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18})?")
_MOST_RAKE = 0.2  # of the pot: chips that are missing beyond this are taken for an error


def read(lines: Lines) -> Iterator[Entry]:
    keys_before: set[str] = set()

    def parse(block: Block, count: int) -> HandRecord:
        nonlocal keys_before
        table = parse_table(text := block.lines())
        if not text[-1].endswith("\n") and keys_before > table.keys():
            raise BadInput("the hand is cut off")
        keys_before = table.keys() & {"variant", "players", "finishing_stacks"}
        return parse_hand(table, count)

    for count, block in enumerate(blocks(lines), 1):
        yield block if isinstance(block, Broken) else attempt(block.start, parse, block, count)


def parse_hand(table: Mapping[str, Any], number: int) -> HandRecord:
    """`number` serves if the hand states none."""
    ours = parse_json(field_of(table, OUR_FIELD, str)) if OUR_FIELD in table else {}
    if not isinstance(ours, dict):
        raise BadInput(f"'{OUR_FIELD}' must hold a JSON object")
    unit = chips_per_unit(table)
    game = game_of(table, unit, ours.get("game", {}))
    names = list_of(table, "players", str) or tuple(f"p{at + 1}" for at in range(game.players))
    if len(names) != game.players:
        raise BadInput(f"the hand has {len(names)} names for {game.players} players")
    play = _Play([()] * game.players, unit)
    for action in list_of(table, "actions", str):
        play.read(action)
    betting = play_moves(game, play.moves, names)
    shown = betting.unfolded if betting.showdown else ()
    hand = HandRecord(
        table["hand"] if type(table.get("hand")) is int else number,
        names,
        betting,
        tuple(play.holes),
        play.board,
        (0,) * game.players,
        mucked=tuple([at for at in shown if at in play.mucked]),
        origin=_origin(table, unit),
    )
    add_extras(hand, ours)
    check_hand(hand)
    return _paid_out(hand, table, unit)


@dataclass(slots=True)
class _Play:
    """What the `actions` field says."""

    holes: list[Cards]
    unit: int
    board: Cards = ()
    street: int = 0
    moves: list[Move] = field(default_factory=list)
    mucked: set[int] = field(default_factory=set)

    def read(self, action: str) -> None:
        match action.partition("#")[0].split():
            case [player, "f" | "cc" as kind]:
                self.moves.append(Move(self.street, self._position(player), kind[0]))
            case ["d", "dh", player, cards] | [player, "sm", cards]:
                position = self._position(player)
                self.holes[position] = _known(cards) or self.holes[position]
            case [player, "cbr", amount] if _AMOUNT.fullmatch(amount):
                chips = to_chips(Decimal(amount) if "." in amount else int(amount), self.unit)
                self.moves.append(Move(self.street, self._position(player), "r", chips))
            case ["d", "db", cards]:
                self.board += parse_cards(cards)
                self.street = max(len(self.board) - 2, 0)
            case [player, "sm"]:
                self.mucked.add(self._position(player))
            case [_, *_]:
                raise BadInput(f"{quoted(action)} is not an action of hold'em")

    def _position(self, player: str) -> int:
        position = _POSITIONS.get(player, len(self.holes))
        if position >= len(self.holes):
            raise BadInput(f"there is no player {quoted(player)}")
        return position


_POSITIONS = {f"p{position + 1}": position for position in range(10)}


@lru_cache(maxsize=4096)
def _known(cards: str) -> Cards:
    return () if "?" in cards or cards == "-" else parse_cards(cards)


def _origin(table: Mapping[str, Any], unit: int) -> Origin:
    date = ""
    if all(type(table.get(part)) is int for part in ("year", "month", "day")):
        date = "{year:04}-{month:02}-{day:02}".format_map(table)
        date += f"T{table['time']}" if "time" in table else ""
    return Origin("", date, str(table.get("table", "")), str(table.get("currency", "")), unit)


def _paid_out(hand: HandRecord, table: Mapping[str, Any], unit: int) -> HandRecord:
    """By `finishing_stacks`, checked, where there are any; otherwise by the rules."""
    starts, ends = numbers_of(table, "starting_stacks"), numbers_of(table, "finishing_stacks")
    if not ends or Decimal("inf") in (*starts, *ends):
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
