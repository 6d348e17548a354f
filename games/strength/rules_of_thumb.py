"""Sklansky's groups and outs, for explanations. Decisions use computed equity."""

import numpy as np

from regretless.games.cards import DECK_SIZE, Cards
from regretless.games.holdings import CLASS_OF_HOLDING, PREFLOP_CLASSES, preflop_class_name
from regretless.games.strength.evaluator import evaluate, evaluate_many
from regretless.games.strength.tables import CATEGORIES, tables
from regretless.games.view import View

_GROUPS = (
    "AA KK QQ JJ AKs",
    "TT AQs AJs KQs AKo",
    "99 ATs KJs QJs JTs AQo",
    "88 KTs QTs J9s T9s 98s AJo KQo",
    "77 66 A9s A8s A7s A6s A5s A4s A3s A2s Q9s T8s 97s 87s 76s KJo QJo JTo",
    "55 J8s 86s 75s 65s 54s ATo KTo QTo",
    "44 33 22 K9s K8s K7s K6s K5s K4s K3s K2s 64s 53s 43s J9o T9o 98o",
    "J7s 96s 85s 74s 42s 32s A9o K9o Q9o T8o 87o 76o 65o 54o",
)
_BY_NAME = {name: group for group, names in enumerate(_GROUPS, 1) for name in names.split()}
_OF_CLASS = [_BY_NAME.get(preflop_class_name(cell), 9) for cell in range(PREFLOP_CLASSES)]
GROUP_OF_HOLDING = np.array(_OF_CLASS)[CLASS_OF_HOLDING]

_STRAIGHT = CATEGORIES.index("straight")


def hand_facts(view: View) -> dict[str, float]:
    """In hold'em, a holding's group before the flop, or its outs while cards are to come."""
    game, to_come = view.game, view.game.board_size[-1] - len(view.board)
    if not game.is_holdem or not to_come:
        return {}
    if not view.board:
        return {"group": int(GROUP_OF_HOLDING[game.holdings.index(view.hole)])}
    outs = count_outs(view.hole, view.board)
    return {"outs": outs, "improve": chance_to_improve(outs, to_come)}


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
