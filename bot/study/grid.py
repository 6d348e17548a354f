"""How a policy plays its whole range in one spot, by the 169 classes of starting hand."""

from typing import Any, NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import CLASS_OF_HOLDING, HOLDEM, PREFLOP_CLASSES, preflop_class_name
from regretless.games.policy import Context, Policy, Strategy
from regretless.games.rules.actions import Action
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.solving.ranges import track_range

RARE = 0.01  # a class that arrives this seldom, beside the most common holding, is out of the range


class Grid(NamedTuple):
    actions: tuple[Action, ...]
    presence: Floats  # [class]: how often it plays this way, 1 for the most common holding
    probabilities: Floats  # [class, action]
    overall: Floats  # [action]: over the whole range

    def to_json(self, names: list[str]) -> dict[str, Any]:
        """`names` spells the actions. Classes that are out of the range are left out."""
        return {
            preflop_class_name(cell): {
                "weight": float(self.presence[cell]),
                "actions": dict(zip(names, self.probabilities[cell].tolist(), strict=True)),
            }
            for cell in range(PREFLOP_CLASSES)
            if self.presence[cell] >= RARE
        }


def range_grid(policy: Policy, view: View, context: Context) -> Grid:
    """Each holding counts by its chance of having played as the seat has."""
    if not view.game.is_holdem:
        raise BadInput(f"the grid is for hold'em, not {view.game.describe()}")
    weights = track_range(policy, view, view.position, context)
    return grid_of(weights, policy.strategy(view, context), view.board)


def grid_of(weights: Floats, strategy: Strategy, board: Cards) -> Grid:
    possible = HOLDEM.unblocked(board)
    taken = np.zeros((PREFLOP_CLASSES, len(strategy.actions)))
    np.add.at(
        taken, CLASS_OF_HOLDING[possible], (weights[:, None] * strategy.probabilities)[possible]
    )
    arrived = taken.sum(axis=1)
    holdings = np.bincount(CLASS_OF_HOLDING[possible], minlength=PREFLOP_CLASSES)
    return Grid(
        strategy.actions,
        presence=arrived / np.maximum(holdings, 1) / weights.max(),
        probabilities=taken / np.where(arrived > 0, arrived, 1)[:, None],
        overall=taken.sum(axis=0) / arrived.sum(),
    )
