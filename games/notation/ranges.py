"""Hold'em ranges as players write them: `QQ+,AJs+,A5s:0.5,76s-54s,AhKh`."""

import re

import numpy as np

from regretless.games.cards import RANKS, Cards, parse_cards
from regretless.games.holdings import CLASS_OF_HOLDING, HOLDEM
from regretless.games.notation.gamefile import load_game
from regretless.games.rules.game import Game
from regretless.games.strength.equity import equity as equity_of_cards
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

_CLASS = f"([{RANKS}])([{RANKS}])([so]?)"
_CLASSES = re.compile(rf"{_CLASS}(?:(\+)|-{_CLASS})?", re.IGNORECASE)
_HOLDING = re.compile(f"([{RANKS}][cdhs])(?!\\1)[{RANKS}][cdhs]", re.IGNORECASE)
_WEIGHT = re.compile(r"1(\.0*)?|0?\.[0-9]+|0")


def parse_range(text: str) -> Floats:
    """By holding, its weight. Of two items that name a holding, the later counts.

    >>> float(parse_range("QQ+, AJs+, A5s:0.5, 76s-54s").sum())
    44.0
    """
    weights = np.zeros(len(HOLDEM))
    for item in filter(None, "".join(text.split()).split(",")):
        name, colon, weight = item.partition(":")
        if colon and not _WEIGHT.fullmatch(weight):
            raise BadInput(f"the weight in {quoted(item)} must be from 0 to 1")
        weights[_holdings(name)] = float(weight or 1)
    return weights


def equity(
    game: Game | str,
    hole: Cards | str,
    board: Cards | str = (),
    weights: Floats | str | None = None,
) -> float:
    """The equity of `hole` against a range, by default a random hand. Each may be given as text.

    >>> round(equity("hunl", "AsKs", "Qs7s2d", "QQ+,AQs"), 2)
    0.39
    """
    game = load_game(game)
    if isinstance(weights, str) and game.holdings is not HOLDEM:
        raise BadInput(f"a range in words is for hold'em, not {game.describe()}")
    hole, board = (parse_cards(it) if isinstance(it, str) else it for it in (hole, board))
    against = parse_range(weights) if isinstance(weights, str) else weights
    return equity_of_cards(game, hole, board, against)


def _holdings(name: str) -> Ints:
    if _HOLDING.fullmatch(name):
        return np.array([HOLDEM.index(parse_cards(name))])
    match = _CLASSES.fullmatch(name)
    if not (match and (cells := _cells(*(it.upper() for it in match.groups(""))))):
        raise BadInput(f"{quoted(name)} is not a hand such as AKs, QQ+, A5s-A2s, 76s-54s or AhKh")
    return np.flatnonzero(np.isin(CLASS_OF_HOLDING, cells))


def _cells(*parts: str) -> list[int]:
    """Of the 13 by 13 grid, whose rows count down from the ace. Empty for a bad item."""
    one, two, suited, plus, end_one, end_two, end_suited = parts
    high, low = start = _rows(one, two)
    end = _rows(end_one, end_two) if end_one else start
    if plus:
        end = (0, 0) if high == low else (high, high + 1)
    (top, top_low), (bottom, bottom_low) = sorted([start, end])
    if (end_one and end_suited != suited) or (high == low and suited):
        return []
    if top_low - top == bottom_low - bottom:
        ranks = [(row, row + low - high) for row in range(top, bottom + 1)]
    else:
        ranks = [(top, row) for row in range(top_low, bottom_low + 1) if top == bottom < top_low]
    above, below = [13 * a + b for a, b in ranks], [13 * b + a for a, b in ranks]
    return {"S": above, "O": below, "": above + below}[suited]


def _rows(one: str, two: str) -> tuple[int, int]:
    high, low = sorted(12 - RANKS.index(rank) for rank in (one, two))
    return high, low
