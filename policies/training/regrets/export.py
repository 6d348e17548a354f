"""From a regret table to a blueprint's weights, and back for a warm start."""

import numpy as np

from regretless.games.support.arrays import Array, Floats, Ints
from regretless.policies.solving.tree import CALLED
from regretless.policies.training.regrets.table import Layout

# Bytes with few distinct values compress well, and rounding drops the noise of rare actions.
# Pairs of a node's rarity, and the steps that a probability has up to there.
_STEPS = ((8, 100), (14, 32), (20, 12), (255, 6))
_STALE = 1e-4  # a bucket this rare at its node has an average made of early iterations
_WARM_POTS, _WARM_VISITS = 30.0, 20.0


def _average(layout: Layout, table: Array, number: int, exact: bool) -> tuple[Floats, Floats]:
    """A node's [row, action] strategy, and each action's share over all rows."""
    entries = layout.view(table, number)
    sums = entries["average"]
    mass = sums.sum(axis=1)
    unknown = mass <= (0 if exact else _STALE * mass.mean())
    strategy = sums / np.where(unknown, 1, mass)[:, None]
    if unknown.any():
        # A drifting hand may still come here: play the action with most regret, or else call.
        first = layout.tree.first_child[number]
        calls = layout.tree.kind[first : first + sums.shape[1]] == CALLED
        best = (entries["total"][unknown] + 1e-9 * calls).argmax(axis=1)
        strategy[unknown] = np.eye(sums.shape[1])[best]
    return strategy, sums.sum(axis=0) / mass.sum() if mass.any() else strategy.mean(axis=0)


def export(layout: Layout, tables: Array, exact: bool) -> tuple[Array, Ints]:
    """The weights and the rarity of each node. Positions have a table each, or share one."""
    tree, rarity, parts = layout.tree, np.zeros(len(layout.nodes)), list[Array]()
    for number in layout.decisions():
        strategy, shares = _average(layout, tables[tree.actor[number] % len(tables)], number, exact)
        first = tree.first_child[number]
        rarity[first : first + len(shares)] = rarity[number] - np.log2(np.maximum(shares, 2**-20))
        if exact:
            parts.append(strategy.astype(np.float32).ravel())
            continue
        steps = next(steps for most, steps in _STEPS if min(rarity[number], 255) <= most)
        parts.append(np.rint(strategy * max(steps, len(shares))).astype(np.uint8).ravel())
    return np.concatenate(parts), np.minimum(rarity, 255).astype(np.uint8)


def warm_start(
    layout: Layout, table: Array, number: int, strategy: Floats, weights: tuple[float, float]
) -> None:
    """Make a node play `strategy` until some tens of visits have said otherwise.

    `weights` are those of a regret and of an addition to the average, in the first iteration.
    """
    entries, pot = layout.view(table, number), layout.tree.put[number].sum()
    scale = _WARM_POTS * pot * weights[0]
    entries["weight"] = scale * strategy
    entries["total"] = np.where(strategy > 0, scale * strategy, -scale / strategy.shape[1])
    entries["average"] = _WARM_VISITS * weights[1] * strategy
