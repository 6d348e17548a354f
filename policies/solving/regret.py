"""Regret rules: how one action's regret changes, and what weight it then has in the strategy.

`regret_step` is plain arithmetic. The online learner calls it on arrays, and the trainers and the
search compile it, so all of them follow the same rule.
"""

from typing import Any, NamedTuple

import numpy as np

# The paper's other two parameters. Only the online learner uses them.
EXPLORATION = 0.1
WINDOW = 100


class Rule(NamedTuple):
    """The defaults are ICFR. With no learning rate and no discount, the TD term is off."""

    floor: float = 0.0  # regret never falls below this
    learning_rate: float = 0.05  # η
    discount: float = 0.9  # γ
    smoothing: float = 0.7
    average_power: float = 2.0  # iteration t has weight t to this power in the average strategy
    # DCFR's α and β: after iteration t, regret of each sign keeps the share t^p / (t^p + 1).
    positive_power: float = np.inf
    negative_power: float = np.inf


ICFR = Rule()
CFR = Rule(-np.inf, 0.0, 0.0, average_power=0.0)
CFR_PLUS = Rule(0.0, 0.0, 0.0, average_power=1.0)
DCFR = Rule(-np.inf, 0.0, 0.0, positive_power=1.5, negative_power=0.0)


def regret_step(
    rule: Rule, total: Any, smoothed: Any, learned: Any, regret: Any
) -> tuple[Any, Any, Any, Any]:
    """Take in this iteration's `regret`. Returns the three new states and the strategy weight.

    ICFR uses temporal-difference learning to predict the next regret, and adds the prediction to
    the total before regret matching. A strategy is proportional to the weights, or uniform if they
    are all 0.
    """
    total = np.maximum(total + regret, rule.floor)
    smoothed = regret + rule.smoothing * (smoothed - regret)
    error = smoothed - learned
    learned = learned + rule.learning_rate * error
    return total, smoothed, learned, np.maximum(total + learned + rule.discount * error, 0)
