"""A heads-up hold'em deal as a key: `AsKd|QhQc/7h4d2c/5s/Ts`, with the big blind's cards first."""

import re

from regretless.games.cards import format_cards, parse_cards
from regretless.games.rules.deals import Deal, check_cards
from regretless.games.rules.game import Game
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

_CARDS = r"((?:\s*(?:10|[2-9TJQKA])[cdhs])+)\s*"
_KEY = re.compile(rf"{_CARDS}\|{_CARDS}/{_CARDS}/{_CARDS}/{_CARDS}", re.IGNORECASE)
_GROUP_SIZES = [2, 2, 3, 1, 1]
_SEARCHED = 500  # characters; the search is quadratic in them


def holds_a_deal(line: str) -> bool:
    return _KEY.search(line[:_SEARCHED]) is not None


def parse_deal(key: str) -> Deal:
    found = _KEY.fullmatch(key)
    groups = [parse_cards(group) for group in found.groups()] if found else []
    if [len(group) for group in groups] != _GROUP_SIZES:
        raise BadInput(f"{quoted(key)} is not a hold'em deal such as AsKd|QhQc/7h4d2c/5s/Ts")
    cards = [card for group in groups for card in group]
    check_cards(HUNL, cards)
    return Deal.from_cards(HUNL, cards)


def deal_key(deal: Deal) -> str:
    """The same for any order of the hole cards or the flop."""
    groups = (*deal.holes, deal.board[:3], deal.board[3:4], deal.board[4:])
    return "{}|{}/{}/{}/{}".format(*[format_cards(sorted(it, reverse=True)) for it in groups])


def require_heads_up_holdem(game: Game) -> None:
    """One score describes a deal only where there are two sides."""
    if game.players != 2 or not game.is_holdem:
        raise BadInput(f"coequal deals are for heads-up hold'em, not {game.describe()}")
