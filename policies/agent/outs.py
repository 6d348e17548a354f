"""Outs, for explanations. Decisions use computed equity."""

import numpy as np

from regretless.games.cards import DECK_SIZE, Cards
from regretless.games.strength.evaluator import evaluate, evaluate_many
from regretless.games.strength.tables import CATEGORIES, tables

_STRAIGHT = CATEGORIES.index("straight")


def count_outs(hole: Cards, board: Cards) -> int:
    """The unseen cards that lift a hold'em hand to a better category that the board does not share.

    A card that only pairs the board helps everyone, unless it fills a straight or better.
    """
    seen, category = hole + board, tables().category
    hands = np.empty((DECK_SIZE - len(seen), len(seen) + 1), dtype=np.uint8)
    hands[:, :-1], hands[:, -1] = seen, [card for card in range(DECK_SIZE) if card not in seen]
    made = category[evaluate_many(hands)]
    ours = [card >> 2 for card in hole]
    matches = (hands[:, -1] >> 2 == min(ours)) | (hands[:, -1] >> 2 == max(ours))
    return int(((made > category[evaluate(seen)]) & (matches | (made >= _STRAIGHT))).sum())


def chance_to_improve(outs: int, cards_to_come: int) -> float:
    """The players' rule of thumb, by the river."""
    percent = 2 * outs if cards_to_come == 1 else min(4 * outs, 3 * outs + 8)
    return percent / 100
