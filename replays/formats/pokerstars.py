"""PokerStars text, in English, and its dialects: GGPoker's, look-alike sites' and converters'.

They share one reader, since converters put one site's lines under another's heading.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice

from regretless.games.cards import Cards, parse_cards
from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.assembler import (
    CURRENCIES,
    HandAssembler,
    LoggedPlayer,
    Post,
    TableStakes,
)
from regretless.replays.formats.parsing import (
    Broken,
    HandLines,
    Lines,
    OtherVariant,
    Parsed,
    UnknownMoney,
    attempt,
    parse_amount,
)
from regretless.replays.spooling import spooled

SIGNATURE = r'[^#="]{0,200}+#(?<=[A-Za-z]\s(?:Hand|Game)\s#)[A-Z]{0,3}[0-9]{1,30}:'
_GGPOKER = "Poker Hand #"
_MAX_LINE = 1_000
_SYMBOL = r"(?:Rs\. ?|[^\d\s(]{0,3})"
_AMOUNT = rf"{_SYMBOL}(\d[\d,]{{0,18}}(?:\.\d+)?)"

_START = re.compile(
    r"(?:^(?:[A-Za-z][\w.]{0,20} ){1,5}|PokerStars (?:[A-Za-z]{1,12} ){0,2}|Poker )"
    r"(?:Hand|Game) #([A-Z]{0,3}([0-9]{1,30})):"
)
_ANY_POST = re.compile(r"(?: posts? .{0,8}?|: )(small|big|ante)\b", re.IGNORECASE)
_VARIANT = re.compile(
    r"(?:6\+|Swap|Split) Hold'em|(?:[56] Card )?Omaha(?: Hi/Lo)?\b|Courchevel|Fusion|Razz|Badugi"
    r"|7 Card Stud(?: Hi/Lo)?|(?:Triple|Single) Draw(?: 2-7)?|5 Card Draw|ShortDeck"
    r"|PLO(?:-\d)? (?=\()"
    r"|(?P<holdem>Hold['’]?em (?:No |Pot )?Limit|(?:No |Pot |Fixed )?Limit (?:Texas )?Hold['’]?em)",
    re.IGNORECASE,
)
_STAKES = re.compile(rf"(?:\(|, )({_SYMBOL})([\d,.]{{1,20}})/{_AMOUNT}([^)]{{0,60}})\)")
_CAP = re.compile(rf"{_AMOUNT} Cap")
_CURRENCY_CODE = re.compile(r"\b[A-Z]{3}$")
_DATE = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)[ -]{1,3}(\d\d?):(\d\d)(?::(\d\d))?")

_TABLE = re.compile(r"Table (?:ID )?'(.*)'(?:.*?Seat #(\d{1,2}) is the button)?")
_SEAT = re.compile(rf"Seat (\d{{1,2}}): (.+) \({_AMOUNT} in [cC]hips")
_WAGER = re.compile(rf"(calls|bets|Bet & Muck|raises (?:{_SYMBOL}[\d,.]+ )?to) {_AMOUNT}")
_POSTS: dict[str, Post] = {
    "posts small blind": "small blind",
    "posts big blind": "big blind",
    "posts small & big blinds": "live",
    "posts missed blind": "dead",
    "posts the ante": "ante",
    "posts an ante of": "ante",
    "posts ante": "ante",
    "posts straddle": "straddle",
    "straddle": "straddle",
}
_POST = re.compile(rf"({'|'.join(_POSTS)}) {_AMOUNT}")
_CASH_OUT = re.compile(rf"(Receives Cashout|Pays Cashout Risk) \({_AMOUNT}\)")
_STREET = re.compile(r"\*\*\* (?:(FIRST|SECOND|THIRD) )?(FLOP|TURN|RIVER) \*\*\*")
_STREETS, _RUNS = {"FLOP": 1, "TURN": 2, "RIVER": 3}, {"SECOND": 1, "THIRD": 2}
_CARDS = re.compile(r"\[([^\[\]]{2,20})\]")
_HOLE = re.compile(r"(?:Dealt to (.+)|(.+) shows) \[([^\[\]]{5,7})\]")
_PAID_OUT = re.compile(rf"(.+) (collected|cashed out the hand for) {_AMOUNT}")
_RETURNED = re.compile(rf"Uncalled bet \({_AMOUNT}\) returned to (.+)")
_BONUS = re.compile(rf"(?:Cash Drop to Pot ?: total|STP added:) {_AMOUNT}")
_TOTAL = re.compile(rf"Total pot:? {_AMOUNT}")
_TOTAL_PART = re.compile(rf"\| ([A-Za-z][A-Za-z ]{{0,30}}?):? {_AMOUNT}")
_DEDUCTIONS = ("Rake", "Jackpot", "Bingo", "Fortune")
_PARTS_OF_THE_POT = ("Main pot", "Side pot", "STP")
_SUMMARY_CARDS = re.compile(r"Seat (\d{1,2}): .* (?:mucked|showed) \[([^\[\]]{5,7})\]")
_FIGURE = re.compile(r"(?:(?<![\w#.,:/-])|(?<=Rs\.))\d[\d,.]*+(?![\w:/-])")
# Lines with a figure in them that leave the pot alone. Bounties and prizes are not chips.
_ASIDE = re.compile(
    r' said, "|joins the table|leaves the table|sits out|is sitting out|has (?:timed out|returned)'
    r"|is (?:dis)?connected|will be allowed to play|was removed from|the tournament|re-buys|add-on"
    r"|bounty|for eliminating|Table deposit|^#|^//"
)


def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
    hands = _hands(lines)
    first = list(islice(hands, 2))
    dates = [_date(it.first) for it in first if isinstance(it, HandLines) and _is_gg(it)]
    if len(dates) == 2 and dates[1] < dates[0]:  # GGPoker lists the newest first
        with spooled(chain(first, hands)) as spool:
            yield from map(_parsed, reversed(spool))
    else:
        yield from map(_parsed, chain(first, hands))


def _is_gg(hand: HandLines) -> bool:
    return hand.first.startswith(_GGPOKER)


def _hands(lines: Lines) -> Iterator[HandLines | Broken]:
    hand, over = None, True
    for number, line in lines:
        if not (text := line[:_MAX_LINE].replace("\xa0", " ").strip()):  # as copied from the web
            continue
        # Files joined without a newline put a hand's first line at the end of another line.
        if "#" in text and ' said, "' not in text and (start := _START.search(text)):
            if hand is not None:
                hand.add(text[: start.start()])
                yield hand
            hand, over = HandLines(number, text[start.start() :]), False
        elif over and not text.startswith("Seat ") and (post := _ANY_POST.search(text)):
            if hand is not None:
                yield hand
            hand = None
            if post[1].lower() == "big":
                yield Broken(number, "the hand has no first line that is known, with its stakes")
        elif hand is not None:
            hand.add(text)
            over = over or (text[0] == "*" and text.startswith("*** SUMMARY"))
    if hand is not None:
        yield hand


def _parsed(hand: HandLines | Broken) -> Parsed:
    return hand if isinstance(hand, Broken) else attempt(hand.start, _parse, hand)


def _parse(text: HandLines) -> HandRecord:
    heading, *body = text.lines()
    hand, lines = _start_hand(heading), iter(body)
    players = hand.players
    for line in lines:
        if line.startswith("Seat ") and (seat := _SEAT.match(line)):
            hand.seat(int(seat[1]), seat[2], parse_amount(seat[3], hand.origin.chips_per_unit))
            continue
        name, _, act = line.rpartition(": ")
        while name not in players and ": " in name:  # a name or a comment may hold a colon
            name = name.rpartition(": ")[0]
            act = line[len(name) + 2 :]
        if player := players.get(name):
            _read_act(hand, player, act)
        elif line.startswith("*** SUMMARY"):
            break
        elif line.removeprefix("Dealt to ") not in players:  # as GGPoker lists every opponent
            _read_event(hand, line)
    _read_summary(hand, lines)
    dealt = [player for player in players.values() if player.dealt_to]
    if len(dealt) == 1:
        hand.origin = hand.origin._replace(hero=dealt[0].name)
    return hand.record()


def _start_hand(heading: str) -> HandAssembler:
    if not (start := _START.match(heading)):
        raise BadInput(f"{quoted(heading)} does not start a hand")
    about = heading[start.end() :].rpartition("} ")[2]  # a home game's club may be called anything
    stakes, currency, unit = _stakes(about[: about.rfind(")") + 1] or about)
    origin = Origin(start[1], _date(about), "", currency, unit)
    return HandAssembler(int(start[2][-18:]), origin, stakes)


@lru_cache(maxsize=64)
def _stakes(about: str) -> tuple[TableStakes, str, int]:
    """With the currency, and the chips in one of its units."""
    *_, game = None, *_VARIANT.finditer(about)  # the last, since a tournament's name comes before
    if game and not game["holdem"]:
        raise OtherVariant(game[0].strip())
    if game is None or not (stakes := _STAKES.search(about, game.end())):
        raise BadInput(f"no hold'em game and stakes are named in {quoted(about.strip(), 100)}")
    symbol, small, big, rest = stakes.groups()
    code = _CURRENCY_CODE.search(rest)
    currency = code[0] if code else CURRENCIES.get(symbol.strip(), symbol)
    unit = 100 if currency or "." in small + big else 1
    cap = _CAP.search(rest)
    low, high, most = (parse_amount(it, unit) for it in (small, big, cap[1] if cap else "0"))
    if {"no", "pot"} & {*game[0].lower().split()}:
        return TableStakes(high, (), most), currency, unit
    return TableStakes(low, (low, low, high, high), most), currency, unit


def _date(line: str) -> str:
    """Eastern Time, which comes last, so that exports from two time zones agree."""
    dates = _DATE.findall(line)
    return "{}-{:0>2}-{:0>2}T{:0>2}:{}:{:0>2}".format(*dates[-1]) if dates else ""


def _read_act(hand: HandAssembler, player: LoggedPlayer, act: str) -> None:
    unit = hand.origin.chips_per_unit
    if act.startswith(("folds", "checks", "Bet & Muck folds")):
        hand.act(player, "c" if act[0] == "c" else "f", player.bet)
        if cards := "[" in act and _CARDS.search(act):
            player.hole = _hole(cards[1]) or player.hole
    elif wager := _WAGER.match(act):
        chips, calls = parse_amount(wager[2], unit), wager[1] == "calls"
        hand.act(player, "c" if calls else "r", player.bet + chips if calls else chips)
    elif post := _POST.match(act):
        hand.post(player, _POSTS[post[1]], parse_amount(post[2], unit))
    elif act.startswith("shows") and (cards := _CARDS.search(act)):
        if hole := _hole(cards[1]):
            player.hole, player.showed = hole, True
    elif deal := _CASH_OUT.match(act):
        player.collected += parse_amount(deal[2], unit) * (-1 if act[0] == "P" else 1)
        player.cashed_out = True
    else:
        _pass_over(act, f"{player.name}: {act}")


def _hole(text: str) -> Cards:
    """Showing one card claims nothing."""
    cards = () if {*text} & {*"Xx?"} else parse_cards(text)
    return cards if len(cards) == 2 else ()


def _read_event(hand: HandAssembler, line: str) -> None:
    players, unit = hand.players, hand.origin.chips_per_unit
    if line.startswith("*** "):
        if street := _STREET.match(line):
            cards = parse_cards(" ".join(_CARDS.findall(line)))
            hand.deal(_STREETS[street[2]], cards, _RUNS.get(street[1], 0))
    elif table := _TABLE.match(line):
        hand.origin = hand.origin._replace(table=table[1])
        hand.button = int(table[2]) if table[2] else None
    elif (back := _RETURNED.match(line)) and back[2] in players:
        players[back[2]].returned = parse_amount(back[1], unit)
    elif "[" in line and (hole := _HOLE.match(line)) and (hole[1] or hole[2]) in players:
        player = players[hole[1] or hole[2]]
        player.hole = _hole(hole[3]) or player.hole
        player.dealt_to |= bool(hole[1])
        player.showed |= bool(hole[2])
    elif (paid := _PAID_OUT.match(line)) and paid[1] in players:
        players[paid[1]].collected += parse_amount(paid[3], unit)
        players[paid[1]].cashed_out |= paid[2] != "collected"
    elif bonus := _BONUS.match(line):
        hand.bonus += parse_amount(bonus[1], unit)
    elif not back:
        name = max(filter(line.startswith, players), key=len, default="")
        _pass_over(line.removeprefix(name), line)


def _pass_over(words: str, line: str) -> None:
    if _FIGURE.search(words) and not _ASIDE.search(line):
        raise UnknownMoney(line)


def _read_summary(hand: HandAssembler, lines: Iterator[str]) -> None:
    whole, names = False, tuple([f"{name}: " for name in hand.players])
    for line in lines:
        if line.startswith("Seat "):
            if "[" in line and (cards := _SUMMARY_CARDS.match(line)):
                for player in hand.players.values():
                    if player.seat == int(cards[1]):
                        player.hole = _hole(cards[2]) or player.hole
        elif line.startswith("Total pot") and not whole:
            whole = True
            _read_total(hand, line)
        elif line.startswith(names):
            _pass_over(line.rpartition(": ")[2], line)
    if not whole:
        raise BadInput("the hand is cut off before its summary")


def _read_total(hand: HandAssembler, line: str) -> None:
    unit = hand.origin.chips_per_unit
    for label, amount in _TOTAL_PART.findall(line):
        if not (chips := parse_amount(amount, unit)) or label.startswith(_PARTS_OF_THE_POT):
            continue
        if label in _DEDUCTIONS:
            hand.rake += chips
        elif label == "Tax" and (total := _TOTAL.match(line)):
            # GGPoker has it inside the rake in some hands, and on top of it in others.
            paid = sum([player.collected for player in hand.players.values()])
            hand.rake += chips * (paid + hand.rake + chips == parse_amount(total[1], unit))
        else:
            raise UnknownMoney(line)
