"""Reading hold'em in Open Hand History: a JSON object for each hand, under the key `ohh`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from regretless.games.cards import Cards, parse_cards
from regretless.games.notation.json_hands import add_extras, check_hand, game_from_json
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import MAX_CHIPS, Game
from regretless.games.support.errors import BadInput
from regretless.games.support.fields import checked, list_of, optional, required
from regretless.games.support.parsing import parse_json
from regretless.games.support.text import quoted
from regretless.replays.formats.assembler import HandAssembler, LoggedPlayer, Post, TableStakes
from regretless.replays.formats.parsing import (
    OUR_FIELD,
    Broken,
    HandLines,
    Lines,
    OtherVariant,
    Parsed,
    UnknownMoney,
    attempt,
    utc_time,
)
from regretless.replays.payouts import check_payout

SIGNATURE = r'(?:[\[{,].{0,200}?)?"ohh"\s*:'
STREETS = ("Preflop", "Flop", "Turn", "River")
POSTS: dict[str, Post] = {
    "Post Ante": "ante",
    "Post SB": "small blind",
    "Post BB": "big blind",
    "Straddle": "straddle",
    "Post Dead": "dead",
    "Post Extra Blind": "live",
}
_KEY = re.compile(r'"ohh"\s*:')
_DECODER = json.JSONDecoder()
_ASIDES = ("Added Chips", "Sits Down", "Stands Up")
# The standard's amounts are what an action adds. Some writers give the street's total for these.
_TOTALS = ((), ("Raise",), ("Raise", "Call"))

Json = dict[str, Any]


def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
    """What is around the objects does not matter: blank lines, commas or a site's own keys."""
    hand, count = None, 0
    for number, line in lines:
        before, *parts = _KEY.split(line) if '"ohh"' in line else (line,)
        if hand is not None:
            hand.add(before)
        for part in parts:
            if hand is not None:
                yield from _parsed(hand, count)
            hand, count = HandLines(number, part), count + 1
    if hand is not None:
        yield from _parsed(hand, count)


def _parsed(hand: HandLines, count: int) -> Iterator[Parsed]:
    rest = ""

    def decode(text: str) -> Any:
        nonlocal rest
        value, end = _DECODER.raw_decode(text)
        rest = text[end:]
        return value

    def parse() -> HandRecord:
        try:
            data = parse_json("".join(hand.lines()).lstrip(), decode)
        except BadInput:
            raise
        except ValueError:
            raise BadInput("the hand is cut off, or is not JSON") from None
        return _parse(checked(data, dict, "'ohh'"), count)

    yield attempt(hand.start, parse)
    yield from [Broken(hand.start, "a later hand has lost its key 'ohh'")] * rest.count('"rounds"')


def _parse(data: Json, count: int) -> HandRecord:
    if (variant := required(data, "game_type", str)) != "Holdem":
        raise OtherVariant(quoted(variant))
    refusals = []
    for totals in _TOTALS:
        try:
            hand = _Hand(data, count, totals).record()
        except BadInput as refusal:
            refusals.append(refusal)
            continue
        if totals:
            kinds = " and ".join(f"{kind.lower()}s" for kind in totals)
            hand.irregularity = f"its {kinds} are totals for the street, not the chips added"
        return hand
    raise refusals[0]


class _Hand:
    def __init__(self, data: Json, count: int, totals: tuple[str, ...]) -> None:
        self._data, self._totals = data, totals
        self._ours = optional(data, OUR_FIELD, dict) or {}
        self._rounds = [
            (it, list_of(it, "actions", dict, ())) for it in list_of(data, "rounds", dict)
        ]
        seats, origin = list_of(data, "players", dict), self._origin()
        self._unit = origin.chips_per_unit
        digits = re.sub(r"[^0-9]", "", origin.id)[-18:]
        self._hand = HandAssembler(int(digits or count), origin, self._stakes())
        self._hand.button = optional(data, "dealer_seat", int)
        self._players = {required(seat, "id", int): self._seat(seat) for seat in seats}

    def _origin(self) -> Origin:
        data = self._data
        currency = "" if data.get("tournament") else optional(data, "currency", str) or ""
        currency = "" if currency.lower() in ("chips", "ppc") else currency
        amounts = [data.get("small_blind_amount"), data.get("big_blind_amount")]
        amounts += [seat.get("starting_stack") for seat in list_of(data, "players", dict)]
        amounts += [act.get("amount") for _, actions in self._rounds for act in actions]
        cents = currency or any(it % 1 for it in amounts if type(it) is float)
        stated = optional(optional(self._ours, "origin", dict) or {}, "chips_per_unit", int)
        if not 0 < (unit := stated or (100 if cents and not self._ours else 1)) <= MAX_CHIPS:
            raise BadInput("the size of a chip is out of range")
        date, table = (optional(data, key, str) or "" for key in ("start_date_utc", "table_name"))
        return Origin(
            str(data.get("game_number") or "")[:200], utc_time(date), table, currency, unit
        )

    def _stakes(self) -> TableStakes:
        big_blind = self._chips(self._data, "big_blind_amount")
        limit = optional(self._data, "bet_limit", dict) or {}
        bets = (big_blind,) * 2 + (2 * big_blind,) * 2 if limit.get("bet_type") == "FL" else ()
        return TableStakes(big_blind, bets, self._chips(limit, "bet_cap"))

    def _money(self, data: Json, key: str) -> float:
        """In chips, which a split pot may leave in fractions."""
        if not (amount := data.get(key)):
            return 0
        if not 0 < (chips := checked(amount, float, key) * self._unit) <= MAX_CHIPS:
            raise BadInput(f"'{key}' is out of range")
        return whole if abs((whole := round(chips)) - chips) < 1e-4 else round(chips, 6)

    def _chips(self, data: Json, key: str) -> int:
        if not isinstance(chips := self._money(data, key), int):
            raise BadInput(f"the {key} {data[key]} has too many decimals")
        return chips

    def _seat(self, seat: Json) -> LoggedPlayer:
        stack = self._chips(seat, "starting_stack")
        player = self._hand.seat(required(seat, "seat", int), required(seat, "name", str), stack)
        player.hole = _cards(seat)
        if seat.get("id") == self._data.get("hero_player_id"):
            self._hand.origin = self._hand.origin._replace(hero=player.name)
        return player

    def _player(self, data: Json) -> LoggedPlayer:
        try:
            return self._players[data["player_id"]]
        except (KeyError, TypeError):
            raise BadInput("a 'player_id' is missing, or names nobody at the table") from None

    def record(self) -> HandRecord:
        runs = Counter[str]()
        for round_, actions in self._rounds:
            if (street := required(round_, "street", str)) in STREETS[1:]:
                self._hand.deal(STREETS.index(street), cards := _cards(round_), runs[street])
                if actions and not cards:
                    self._hand.origin = self._hand.origin._replace(hides_board=True)
                runs[street] += 1
            for action in actions:
                self._read_action(action)
        for pot in list_of(self._data, "pots", dict):
            self._hand.rake += self._money(pot, "rake") + self._money(pot, "jackpot")
            for win in list_of(pot, "player_wins", dict, ()):
                self._read_win(win)
        if not (ours := self._ours):
            return self._hand.record()
        hand = self._hand.record(game_from_json(ours.get("game")))
        hand.number, hand.origin = required(ours, "number", int), Origin()
        add_extras(hand, ours)
        check_hand(hand)
        return check_payout(hand)

    def _read_action(self, action: Json) -> None:
        hand, word = self._hand, required(action, "action", str)
        if word in ("Fold", "Check"):
            hand.act(player := self._player(action), word[0].lower(), player.bet)
        elif word in ("Call", "Bet", "Raise"):
            player, chips = self._player(action), self._chips(action, "amount")
            total = chips if word in self._totals else player.bet + chips
            hand.act(player, "c" if word == "Call" else "r", total)
        elif word in POSTS:
            hand.post(self._player(action), POSTS[word], self._chips(action, "amount"))
        elif word in ("Dealt Cards", "Shows Cards", "Mucks Cards"):
            player = self._player(action)
            player.hole = hole if len(hole := _cards(action)) == 2 else player.hole
            player.showed |= word == "Shows Cards" and bool(player.hole)
        elif word == "Add to Pot" and action.get("player_id") not in [*self._players]:
            hand.bonus += self._money(action, "amount")
        elif word not in _ASIDES:
            raise UnknownMoney(word)

    def _read_win(self, win: Json) -> None:
        player = self._player(win)
        won, cash_out = self._money(win, "win_amount"), self._money(win, "cashout_amount")
        if win.get("bonus_amount") or (won and cash_out and won != cash_out):
            raise UnknownMoney(json.dumps(win))
        player.collected += cash_out or won
        player.cashed_out |= bool(cash_out)


def _cards(data: Json) -> Cards:
    if not data.get("cards"):
        return ()
    text = "".join(list_of(data, "cards", str))
    return () if {*text} & {*"Xx?"} else parse_cards(text)
