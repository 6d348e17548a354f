"""What both walks do to one information set, compiled."""

from regretless.games.support.arrays import Array
from regretless.games.support.jit import inline_kernel
from regretless.policies.solving.regret import Rule, regret_step

_step = inline_kernel(regret_step)


@inline_kernel
def add_regret(rule: Rule, table: Array, at: int, regret: float) -> None:
    entry = table[at]
    total, smoothed, learned, weight = _step(
        rule, entry.total, entry.smoothed, entry.learned, regret
    )
    entry.total, entry.smoothed, entry.learned, entry.weight = total, smoothed, learned, weight


@inline_kernel
def matching(table: Array, row: int, actions: int) -> tuple[float, float]:
    """Regret matching: an action's chance is `weight * scale + even`."""
    total = 0.0
    for action in range(actions):
        total += table[row + action].weight
    scale = 1 / total if total > 0 else 0.0
    return scale, 0.0 if total > 0 else 1 / actions
