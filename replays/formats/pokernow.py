"""PokerNow's CSV: a row for each event, the newest first, with players as `"name @ id"`."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from operator import itemgetter

from regretless.games.cards import Cards, parse_cards
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.assembler import HandAssembler, LoggedPlayer, Post, TableStakes
from regretless.replays.formats.parsing import (
    Broken,
    HandLines,
    Lines,
    OtherVariant,
    Parsed,
    UnknownMoney,
    attempt,
    parse_amount,
    utc_time,
)
from regretless.replays.spooling import spooled

_COLUMN = r'"?\s*(?:entry|at|order)\s*"?'
_HEADER = re.compile(rf"(?i:{_COLUMN}([,;\t|]){_COLUMN}[,;\t|]{_COLUMN})")
SIGNATURE = rf'{_HEADER.pattern}|"?-- (?:starting|ending) hand #'
_MAX_ENTRY = 3_000
_AMOUNT = r"(\d[\d,]{0,18}(?:\.\d+)?)"
_START = re.compile(r"-- starting hand #(\d{1,18})(?: \(id: (\w+)\))?(.*?)(?:\(dealer: (.+)\) )?--")
_STACK = re.compile(rf'#(\d{{1,2}}) ("[^\n]{{0,300}}? @ [\w-]+") \({_AMOUNT}\)')
_EVENT = re.compile(r'(".{0,300}? @ [\w-]+") (.*)')
_WAGER = re.compile(rf"(calls|bets|raises to|posts a bet of) {_AMOUNT}")
_POSTS: dict[str, Post] = {
    "a small blind": "small blind",
    "a big blind": "big blind",
    "a missing small blind": "dead",
    "a missed big blind": "live",
    "a straddle": "straddle",
    "an ante": "ante",
}
_POST = re.compile(rf"posts ({'|'.join(_POSTS)}) of {_AMOUNT}")
_COLLECTED = re.compile(rf"(?:collected|gained|wins) {_AMOUNT}(?: from pot| with |$)")
_BIG_BLIND = re.compile(rf'" posts a big blind of {_AMOUNT}( and go all in)?')
_NEW_BIG_BLIND = re.compile(rf"The game's big blind was changed from \S+ to {_AMOUNT}")
_STREET = re.compile(r"(flop|turn|river)( \(second \w+\))?:.*\[(.{2,30})\]", re.IGNORECASE)
_STREETS = {"flop": 1, "turn": 2, "river": 3}
_SUITS = str.maketrans("♣♦♥♠", "cdhs", ".\ufe0e\ufe0f")
_STACKS, _YOURS, _SHOWS = ("Player stacks", "Players stacks"), "Your hand is ", '" shows a '

Row = tuple[int, str, str]  # its line, the entry, and when it happened


def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
    for _, rows in groupby(_rows(lines), itemgetter(0)):
        log = _Log()
        with spooled(log.survey(map(itemgetter(1), rows))) as spool:
            yield from log.hands(reversed(spool) if log.newest_first else iter(spool))


def _rows(lines: Lines) -> Iterator[tuple[int, Row]]:
    """Each with the line of the header above it, since logs may have been joined."""
    lines, number = iter(lines), 0
    first = next((line for line in lines if re.match(SIGNATURE, line[1].lstrip())), (0, ""))
    header = _HEADER.match(first[1].lstrip())

    def texts() -> Iterator[str]:
        nonlocal number
        for number, text in chain([first], lines):  # noqa: B007
            yield text

    reader = csv.reader(texts(), delimiter=header[1] if header else ",", skipinitialspace=True)
    log, entry, at = 0, 0, 1
    while True:
        try:
            for cells in reader:
                if len(cells) <= entry or len(cells) <= at:
                    continue
                if len(cells[at]) < 10 and {"entry", "at"} <= {*(names := _lower(cells))}:
                    log, entry, at = number, names.index("entry"), names.index("at")
                else:
                    text = cells[entry][:_MAX_ENTRY].replace("\xa0", " ").strip()
                    yield log, (number, text, cells[at])
            return
        except csv.Error:  # the hand that the row belongs to fails its checks
            continue


def _lower(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


class _Log:
    """What holds from hand to hand."""

    def __init__(self) -> None:
        self.newest_first: bool | None = None
        self._hero = ""
        self._big_blind = "0"

    def survey(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The log never says whose it is, until they show the cards that it calls "your hand"."""
        shown: dict[frozenset[str], str] = {}
        yours: frozenset[str] = frozenset()
        for row in rows:
            yield row
            if self._hero and self.newest_first is not None:
                continue
            if row[1][:1] == '"' and _SHOWS not in row[1]:  # most rows, which tell nothing
                continue
            entry = row[1].rstrip(".")
            if self.newest_first is None and entry.startswith(("-- starting", *_STACKS)):
                self.newest_first = entry.startswith(_STACKS)
            if entry.startswith("-- starting"):
                shown, yours = {}, frozenset()
            elif entry.startswith(_YOURS):
                yours = frozenset(entry.removeprefix(_YOURS).split(", "))
            elif _SHOWS in entry and len(shown) < _MAX_ENTRY:
                player, _, cards = entry.rpartition(_SHOWS)
                shown[frozenset(cards.split(", "))] = _name(f'{player}"')
            self._hero = self._hero or shown.get(yours, "")

    def hands(self, rows: Iterator[Row]) -> Iterator[Parsed]:
        hand, date, ended = None, "", False
        for number, entry, at in rows:
            if hand is not None and entry[:1] == '"':  # a player's act
                hand.add(entry)
                continue
            starts, ends = entry.startswith("-- starting"), entry.startswith("-- ending")
            headless = (ended or hand is None) and entry.startswith(("-- ending", *_STACKS))
            if hand is not None and (starts or headless):
                yield attempt(hand.start, self._parse, hand, date)
                hand = None
            if starts:
                hand, date = HandLines(number, entry), at
            elif hand is not None:
                hand.add(entry)
            elif ends:
                yield Broken(number, "the hand has lost its first row")
            ended = ends or (ended and not starts)
        if hand is not None:
            yield attempt(hand.start, self._parse, hand, date)

    def _parse(self, text: HandLines, at: str) -> HandRecord:
        heading, *entries = text.lines()
        big_blind = self._follow_big_blind(entries)
        if not (start := _START.match(heading)):
            raise BadInput(f"{quoted(heading)} does not start a hand")
        if (game := start[3].replace("(dead button)", "").strip(" ()")) and "Hold" not in game:
            raise OtherVariant(quoted(game))
        stacks = next((_STACK.findall(it) for it in entries if it.startswith(_STACKS)), [])
        if not stacks or not any(entry.startswith("-- ending") for entry in reversed(entries)):
            raise BadInput("the hand is cut off: it needs rows 'Player stacks' and '-- ending'")
        unit = 100 if "." in big_blind or any("." in stack for *_, stack in stacks) else 1
        origin = Origin(start[2] or utc_time(at), utc_time(at), chips_per_unit=unit)
        hand = HandAssembler(int(start[1]), origin, TableStakes(parse_amount(big_blind, unit)))
        names, players = Counter([_name(who) for _, who, _ in stacks]), {}
        for seat, who, stack in stacks:
            name = _name(who) if names[_name(who)] == 1 else who[1:-1]
            players[who] = hand.seat(int(seat), name, parse_amount(stack, unit))
        hand.button = players[start[4]].seat if start[4] in players else None
        ended = False
        for entry in entries:
            end = entry.find('" ') + 1
            if player := players.get(entry[:end]):
                _read_act(hand, player, entry[end + 1 :], ended)
            elif entry[:1] == '"' and (event := _EVENT.match(entry)):  # a name with a quote in it
                if event[1] in players:
                    _read_act(hand, players[event[1]], event[2], ended)
            elif street := _STREET.match(entry):
                hand.deal(_STREETS[street[1].lower()], _cards(street[3]), bool(street[2]))
            elif entry.startswith(_YOURS) and (hero := hand.players.get(self._hero)):
                hero.hole = _cards(entry.removeprefix(_YOURS))
                hand.origin = origin._replace(hero=hero.name)
            elif entry.startswith("-- ending"):
                ended = True
        return hand.record()

    def _follow_big_blind(self, entries: list[str]) -> str:
        """A player who is all-in for less does not show what the big blind is."""
        big_blind = self._big_blind
        for entry in entries:
            if "big blind" not in entry:
                continue
            if changed := _NEW_BIG_BLIND.match(entry):
                self._big_blind = changed[1]
            elif (post := _BIG_BLIND.search(entry)) and (not post[2] or big_blind == "0"):
                big_blind = self._big_blind = post[1]
        return big_blind


def _name(player: str) -> str:
    return player[1:].rpartition(" @ ")[0]


def _cards(text: str) -> Cards:
    return parse_cards(text.translate(_SUITS))


def _read_act(hand: HandAssembler, player: LoggedPlayer, act: str, ended: bool) -> None:
    unit = hand.origin.chips_per_unit
    if act.startswith(("folds", "checks")):
        hand.act(player, "f" if act[0] == "f" else "c", player.bet)
    elif wager := _WAGER.match(act):
        total = parse_amount(wager[2], unit)  # for the street, in a call too
        if "bomb pot" in act:
            hand.post(player, "ante", total)
        else:
            hand.act(player, "c" if wager[1] == "calls" else "r", total)
    elif post := _POST.match(act):
        hand.post(player, _POSTS[post[1]], parse_amount(post[2], unit))
    elif act.startswith("shows a "):
        if len(hole := _cards(act.removeprefix("shows a "))) == 2:
            player.hole, player.showed = hole, player.showed or not ended
    elif collected := _COLLECTED.match(act):
        player.collected += parse_amount(collected[1], unit)
    elif re.search(r"\d", act):
        raise UnknownMoney(f"{player.name} {act}")
