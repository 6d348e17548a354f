"""Sklansky's groups of starting hands, as a guide to unraised pots at a full table."""

import numpy as np

from regretless.games.holdings import CLASS_OF_HOLDING, PREFLOP_CLASSES, preflop_class_name
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.betting import Betting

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

_WORST_OPENED = (8, 8, 8, 7, 6, 5, 5, 4, 4, 4)  # by the number of players yet to act
_WORST_RAISED_OVER_LIMPERS = 4
_DEEP_ENOUGH = 15  # big blinds; shorter stacks go by expected value


def guide_applies(betting: Betting) -> bool:
    game = betting.game
    unraised = not betting.round and not betting.raises and len(betting.unfolded) > 2
    depth = min(game.all_in[betting.actor], sorted(game.all_in)[-2]) / game.big_blind
    return game.is_holdem and unraised and depth > _DEEP_ENOUGH


def guide(betting: Betting) -> list[Action]:
    """What to do with each group, the first being group 1: wider in later position."""
    steps = betting.steps()
    limpers = sum(action == CALL for _, action in steps)
    worst = _WORST_OPENED[betting.game.players - 1 - len(steps)]
    raised = _WORST_RAISED_OVER_LIMPERS if limpers else worst
    raise_ = betting.pot_raise(1.0 if limpers else 0.7)
    played = worst + bool(limpers)
    passive = [
        CALL if group <= min(played, 8) else betting.check_or_fold() for group in range(1, 10)
    ]
    return [raise_] * raised + passive[raised:]
