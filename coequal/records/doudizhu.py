"""Doudizhu records: three hands, the landlord's first, then the public cards and the score."""

import re
from collections.abc import Sequence

from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

RANKS = "3456789TJQKA2XD"  # X is the small joker and D the big one
DECK = "".join(rank * 4 for rank in RANKS[:-2]) + RANKS[-2:]
GROUP_SIZES = (17, 17, 17, 3)

_GROUP_NAMES = ("the first hand", "the second hand", "the third hand", "the public cards")
_GROUPS = re.compile(r'[\s,;"]*\[([^][]*)\]' * len(GROUP_SIZES))
_SEPARATORS = str.maketrans("", "", ",;'\"")
_LETTERS = "abcdefghijklmno"  # stand-ins that sort as the ranks do
_TO_LETTERS, _FROM_LETTERS = str.maketrans(RANKS, _LETTERS), str.maketrans(_LETTERS, RANKS)


def in_order(cards: str) -> str:
    return "".join(sorted(cards.translate(_TO_LETTERS))).translate(_FROM_LETTERS)


def deal_key(text: str) -> str:
    """One spelling for the four bracketed groups of a record, or BadInput if no deck holds them."""
    found = _GROUPS.fullmatch(text.upper().replace("10", "T"))
    if found is None:
        raise BadInput("a record is four [groups] of cards and a score")
    groups = [in_order("".join(it.translate(_SEPARATORS).split())) for it in found.groups()]
    if tuple(map(len, groups)) != GROUP_SIZES or in_order("".join(groups)) != DECK:
        raise BadInput(_fault_in(groups))
    return " ".join(groups)


def _fault_in(groups: Sequence[str]) -> str:
    cards = "".join(groups)
    if stranger := next((card for card in cards if card not in RANKS), None):
        return f"{quoted(stranger)} is not a card"
    for name, group, size in zip(_GROUP_NAMES, groups, GROUP_SIZES, strict=True):
        if len(group) != size:
            return f"there are {len(group)} cards in {name}, not {size}"
    rank = next(rank for rank in RANKS if cards.count(rank) > DECK.count(rank))
    return f"{rank} appears {cards.count(rank)} times, but the deck has {DECK.count(rank)}"


def format_deal(groups: Sequence[str]) -> str:
    """As the paper prints it."""
    return " ".join(f"[{', '.join(group)}]" for group in groups)
