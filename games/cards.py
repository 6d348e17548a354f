"""A card is the integer `4 * rank + suit`, from 0 (2c) to 51 (As)."""

from collections.abc import Iterable

from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

RANKS = "23456789TJQKA"
SUITS = "cdhs"
DECK_SIZE = 52

Cards = tuple[int, ...]

CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)
_BY_NAME = {
    spelling: card
    for card, name in enumerate(CARD_NAMES)
    for spelling in (name, name.lower(), name.upper(), name.swapcase())
}
# Most of what logs hold, as they write it.
_HOLDINGS: dict[str, Cards] = {
    a + space + b: (_BY_NAME[a], _BY_NAME[b])
    for a in CARD_NAMES
    for b in CARD_NAMES
    for space in ("", " ")
}


def parse_cards(text: str) -> Cards:
    """Read `AsKd`. Any case, spaces, commas and `10` for `T` are fine.

    >>> parse_cards("2c As")
    (0, 51)
    """
    if holding := _HOLDINGS.get(text):
        return holding
    if not text.isalpha():
        text = "".join(text.replace(",", " ").split()).replace("10", "T")
    try:
        return tuple([_BY_NAME[text[at : at + 2]] for at in range(0, len(text), 2)])
    except KeyError as error:
        raise BadInput(f"{quoted(error.args[0])} in {quoted(text)} is not a card") from None


def format_cards(cards: Iterable[int], separator: str = "") -> str:
    return separator.join([CARD_NAMES[card] for card in cards])


def deck_of(suits: int, ranks: int) -> Cards:
    """The highest ranks of the last suits, listed suit by suit as the ACPC dealer does."""
    return tuple(4 * rank + suit for suit in range(4 - suits, 4) for rank in range(13 - ranks, 13))


def card_mask(cards: Iterable[int]) -> int:
    """A set of cards as bits: 13 for each suit, the ace highest."""
    return sum([1 << (13 * (card & 3) + (card >> 2)) for card in cards])
