"""PokerStars hand histories, in English: finding each hand, and what its first line says."""

import re
from collections.abc import Iterator

from regretless.games.record import HandRecord, Origin
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.replays.formats.parsing import HandLines, Lines, Parsed, attempt
from regretless.replays.formats.pokerstars_hand import AMOUNT, HandText, Stakes, to_chips

_START = re.compile(r"PokerStars (?:[A-Za-z]{1,12} ){0,2}(?:Hand|Game) #([0-9]{1,18}):")
SIGNATURE = re.compile(".{0,200}?" + _START.pattern.replace(" ", r"\s"))
_OTHER_VARIANT = re.compile(
    r"(?:6\+|Swap|Split) Hold'em|(?:[56] Card )?Omaha(?: Hi/Lo)?|Courchevel|Fusion|Razz|Badugi"
    r"|7 Card Stud(?: Hi/Lo)?|(?:Triple|Single) Draw(?: 2-7)?|5 Card Draw"
)
_HOLDEM = re.compile(r"Hold['’]em (No Limit|Pot Limit|Limit)")
_STAKES = re.compile(rf"\(([^\d\s(]{{0,3}})([\d,.]{{1,20}})/{AMOUNT}([^)]{{0,60}})\)")
_CAP = re.compile(rf"{AMOUNT} Cap")
_CURRENCY_CODE = re.compile(r"\b[A-Z]{3}$")
_DATE = re.compile(r"(\d{4})/(\d\d?)/(\d\d?)[ -]{1,3}(\d\d?):(\d\d):(\d\d)")
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP", "₹": "INR", "¥": "CNY"}
_MAX_LINE = 1_000


def read(lines: Lines, _: Game | None) -> Iterator[Parsed]:
    block, has_table = None, False
    for number, line in lines:
        text = line[:_MAX_LINE].replace("\xa0", " ").strip()  # as copied from a web page
        # Files joined without a newline put a hand's first line at the end of another line.
        if "PokerStars " in text and ' said, "' not in text and (start := _START.search(text)):
            if block is not None:
                block.add(text[: start.start()])
                yield attempt(block.start, _parse, block)
            block, text, has_table = HandLines(number), text[start.start() :], False
        elif text.startswith("Table '") and "is the button" in text:
            if block is None or has_table:  # a hand that has lost its first line
                if block is not None:
                    yield attempt(block.start, _parse, block)
                block = HandLines(number)
            has_table = True
        if text and block is not None:
            block.add(text)
    if block is not None:
        yield attempt(block.start, _parse, block)


def _parse(block: HandLines) -> HandRecord:
    heading, *lines = block.lines()
    hand = HandText(*_read_heading(heading))
    for line in lines:
        hand.read_line(line)
    return hand.record()


def _read_heading(line: str) -> tuple[Stakes, Origin]:
    start = _START.match(line)
    if start is None:
        raise BadInput("the hand has no first line, with its number and stakes")
    line = line.rpartition("} ")[2]  # a home game's club may be called anything
    if other := _OTHER_VARIANT.search(line):
        raise BadInput(f"the hand is of {other[0]}, and only hold'em is read")
    game = _HOLDEM.search(line)
    stakes = _STAKES.search(line, game.end()) if game else None
    if game is None or stakes is None:
        raise BadInput(f"no hold'em game and stakes are named in {quoted(line, 100)}")
    symbol, small, big, rest = stakes.groups()
    code = _CURRENCY_CODE.search(rest)
    currency = code[0] if code else _CURRENCIES.get(symbol, symbol)
    unit = 100 if currency or "." in small + big else 1
    cap = _CAP.search(rest)
    amounts = [to_chips(text, unit) for text in (small, big, cap[1] if cap else "0")]
    origin = Origin(start[1], _date(line), currency=currency, chips_per_unit=unit)
    return Stakes(game[1] == "Limit", *amounts), origin


def _date(line: str) -> str:
    """Eastern Time, which comes last, so that exports from two time zones agree."""
    dates = _DATE.findall(line)
    if not dates:
        return ""
    return "{}-{:0>2}-{:0>2}T{:0>2}:{}:{}".format(*dates[-1])
