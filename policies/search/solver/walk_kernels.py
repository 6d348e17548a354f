"""Walks over a flat tree, each node carrying a vector over hands. Arrays are float32."""

from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Bools, Floats
from regretless.games.support.jit import float_kernel, inline_kernel
from regretless.policies.solving.regret import Rule, regret_step
from regretless.policies.solving.tree import LEAF, Shape

_regret_step = inline_kernel(regret_step)

ZERO, ONE = np.float32(0), np.float32(1)
_NEGLIGIBLE = np.float32(1e-20)  # keeps decaying states clear of slow subnormal numbers


class Regrets(NamedTuple):
    """The state of the regret rule, by the node that an action leads to and by hand."""

    total: Floats
    smoothed: Floats
    learned: Floats


@float_kernel
def spread(
    shape: Shape, player: int, strategy: Floats, reach: Floats, average: Floats, step: float
) -> None:
    """Carry the player's reach down from the roots, and move its average `step` of the way."""
    share = np.float32(step)
    for node in range(len(shape.actor)):
        if shape.actor[node] == player:
            above = shape.reach_row[player, node]
            for child in range(shape.first[node], shape.first[node + 1]):
                for hand in range(reach.shape[1]):
                    arrived = reach[above, hand] * strategy[child, hand]
                    reach[child, hand] = arrived
                    average[child, hand] += share * (arrived - average[child, hand])


@float_kernel
def _back_up(shape: Shape, node: int, player: int, strategy: Floats, values: Floats) -> None:
    """A node's value from its children's. The opponent's probabilities are in those already."""
    value = values[node]
    for hand in range(len(value)):
        value[hand] = ZERO
    for child in range(shape.first[node], shape.first[node + 1]):
        below, chance = values[child], strategy[child]
        if shape.actor[node] == player:
            for hand in range(len(value)):
                value[hand] += chance[hand] * below[hand]
        else:
            for hand in range(len(value)):
                value[hand] += below[hand]


@float_kernel
def _update(
    rule: Rule,
    regrets: Regrets,
    node: int,
    child: int,
    values: Floats,
    weights: Floats,
    scale: float,
) -> None:
    """One action's regrets, and its new weights in the strategy."""
    total, smoothed, learned = regrets.total[child], regrets.smoothed[child], regrets.learned[child]
    value, below, emphasis = values[node], values[child], np.float32(scale)
    for hand in range(len(value)):
        regret = emphasis * (below[hand] - value[hand]) - _NEGLIGIBLE
        total[hand], smoothed[hand], learned[hand], weights[hand] = _regret_step(
            rule, total[hand], smoothed[hand], learned[hand], regret
        )


@float_kernel
def _normalise(strategy: Floats, first: int, end: int, sums: Floats) -> None:
    for hand in range(len(sums)):
        sums[hand] = ZERO
    for child in range(first, end):
        for hand in range(len(sums)):
            sums[hand] += strategy[child, hand]
    uniform = ONE / np.float32(end - first)
    for child in range(first, end):
        for hand in range(len(sums)):
            share = strategy[child, hand] / sums[hand]
            strategy[child, hand] = share if sums[hand] > ZERO else uniform


@float_kernel
def learn(
    shape: Shape,
    player: int,
    free: Bools,
    strategy: Floats,
    values: Floats,
    rule: Rule,
    regrets: Regrets,
    scale: float,
    scratch: Floats,
) -> None:
    """Back the leaves' values up to the roots, and improve the player's strategy on the way."""
    for node in range(len(shape.actor) - 1, -1, -1):
        if shape.actor[node] != LEAF:
            _back_up(shape, node, player, strategy, values)
        if shape.actor[node] == player and free[node]:
            for child in range(shape.first[node], shape.first[node + 1]):
                _update(rule, regrets, node, child, values, strategy[child], scale)
            _normalise(strategy, shape.first[node], shape.first[node + 1], scratch)


@float_kernel
def respond(
    shape: Shape, player: int, free: Bools, strategy: Floats, values: Floats, average: Floats
) -> float:
    """Back up the values of a best response. Returns what it gains over the average strategy."""
    gain = 0.0
    for node in range(len(shape.actor) - 1, -1, -1):
        if shape.actor[node] == player and free[node]:
            first, end, best = shape.first[node], shape.first[node + 1], values[node]
            for hand in range(len(best)):
                best[hand] = values[first, hand]
            for child in range(first + 1, end):
                for hand in range(len(best)):
                    best[hand] = max(best[hand], values[child, hand])
            for child in range(first, end):
                missed = ZERO
                for hand in range(len(best)):
                    missed += average[child, hand] * (best[hand] - values[child, hand])
                gain += float(missed)
        elif shape.actor[node] != LEAF:
            _back_up(shape, node, player, strategy, values)
    return gain
