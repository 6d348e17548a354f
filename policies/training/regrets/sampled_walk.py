"""External sampling: on one deal, try every action of one player against one draw of the other's.

The walk is breadth first. That needs no recursion, and lets each node's entries be fetched from
memory while the nodes ahead of it in the queue are worked on.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.jit import bare_kernel, inline_kernel
from regretless.policies.solving.regret import Rule
from regretless.policies.training.regrets.table import AFTER_FOLD, DECISION
from regretless.policies.training.regrets.updates import add_regret, matching

NOBODY = -1
_PRUNED = -1.0
_UNPRUNED_SHARE = 0.05  # of deals, so that a pruned action can come back
# Noise in a regret grows with the visits, and so do the positive regrets beside it. A fixed
# threshold alone would prune good actions in the busiest nodes.
_PRUNING_MARGIN = 10.0
_PRUNING_DRAW = 1 << 12


class Deals(NamedTuple):
    buckets: Ints  # [deal, position, round]
    results: Floats  # [deal, round]: position 0's mean result, from -1 to 1, if betting ends there
    seeds: Ints


class Sampling(NamedTuple):
    rule: Rule
    regret_power: float  # iteration t's regrets have weight t to this power
    prune_below: float  # in chips, at this iteration's weight; -inf for never
    modelled: int = NOBODY  # the position that partly follows a fixed model


VISIT = np.dtype([("row", np.int64), ("node", np.int32), ("slot", np.int32), ("first", np.int64)])
SLOT = np.dtype([("value", np.float64), ("chance", np.float64)])


class Work(NamedTuple):
    """One thread's scratch space. Each action of the walking player has a slot for its value."""

    visits: Array
    slots: Array


def new_work(nodes: Array) -> Work:
    return Work(np.zeros(len(nodes), VISIT), np.zeros(len(nodes), SLOT))


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_typing: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        address = builder.bitcast(builder.gep(data, [arguments[1]]), pointer)
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


@inline_kernel
def _draw(seed: int, label: int) -> float:
    """SplitMix64: a uniform draw that depends only on its arguments."""
    mixed = np.uint64(seed) + np.uint64(label) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(mixed >> np.uint64(11))) / 2.0**53


class Pass(NamedTuple):
    """One player's turn to learn from one deal."""

    deal: int
    player: int
    regret_weight: float
    average_weight: float
    prune_below: float
    modelled: int


@inline_kernel
def _enter(
    nodes: Array, table: Array, deals: Deals, work: Work, deal: int, child: int, slot: int, end: int
) -> int:
    """Queue a node, or write its value for position 0 if the hand ends. Returns the queue's end."""
    node = nodes[child]
    if node.ending == DECISION:
        visit = work.visits[end]
        visit.row = node.start + np.int64(deals.buckets[deal, node.actor, node.round]) * node.stride
        visit.node, visit.slot = child, slot
        _prefetch(table, visit.row)
        _prefetch(table, visit.row + node.children)
    else:
        result = 1.0 if node.ending == AFTER_FOLD else deals.results[deal, node.round]
        work.slots[slot].value = node.stake * result
    return end + int(node.ending == DECISION)


@inline_kernel
def _trust(model: Floats, row: int, actions: int) -> float:
    """How often the modelled player follows the model here, whose chances sum to this."""
    trust = 0.0
    for action in range(actions):
        trust += model[row + action]
    return trust


@inline_kernel
def _sample(table: Array, model: Floats, row: int, node: Any, turn: Pass, seed: int) -> int:
    """Draw the other player's action, and add their strategy to its average."""
    scale, even = matching(table, row, node.children)
    modelled = node.actor == turn.modelled
    freedom = 1 - _trust(model, row, node.children) if modelled else 1.0
    # Sibling branches share a draw, so that their values differ by less luck. No path uses one
    # twice, because a player acts only once for each number of raises in a round.
    left, chosen = _draw(seed, 256 * node.round + node.raises), 0
    for action in range(node.children):
        entry = table[row + action]
        chance = entry.weight * scale + even
        entry.average += turn.average_weight * chance
        left -= freedom * chance + model[row + action] if modelled else chance
        chosen += left >= 0
    return min(chosen, int(np.int64(node.children)) - 1)


@bare_kernel
def _descend(
    nodes: Array, table: Array, model: Floats, deals: Deals, work: Work, turn: Pass
) -> int:
    """Visit the sampled part of the tree, and return how many visits there were."""
    last_round = deals.results.shape[1] - 1
    head, free = 0, 1
    end = _enter(nodes, table, deals, work, turn.deal, 0, 0, 0)
    while head < end:
        visit = work.visits[head]
        node, row, head = nodes[visit.node], visit.row, head + 1
        if node.actor != turn.player:
            child = node.first_child + _sample(
                table, model, row, node, turn, deals.seeds[turn.deal]
            )
            end = _enter(nodes, table, deals, work, turn.deal, child, visit.slot, end)
            continue
        scale, even = matching(table, row, node.children)
        visit.first = free
        for action in range(node.children):
            entry, child = table[row + action], node.first_child + action
            chance = entry.weight * scale + even
            hopeless = entry.total < turn.prune_below and entry.total * scale < -_PRUNING_MARGIN
            if (
                hopeless
                and chance == 0
                and node.round < last_round
                and nodes[child].ending == DECISION
            ):
                chance = _PRUNED
            else:
                end = _enter(nodes, table, deals, work, turn.deal, child, free, end)
            work.slots[free].chance, free = chance, free + 1
    return end


@bare_kernel
def _ascend(
    nodes: Array, table: Array, model: Floats, work: Work, turn: Pass, rule: Rule, visits: int
) -> None:
    """Carry values back up, children before parents, and update the walking player's regrets."""
    weight = turn.regret_weight if turn.player == 0 else -turn.regret_weight
    for index in range(visits - 1, -1, -1):
        visit = work.visits[index]
        node = nodes[visit.node]
        if node.actor != turn.player:
            continue
        value = 0.0
        for action in range(node.children):
            slot = work.slots[visit.first + action]
            value += max(slot.chance, 0.0) * slot.value
        for action in range(node.children):
            slot = work.slots[visit.first + action]
            if slot.chance != _PRUNED:
                add_regret(rule, table, visit.row + action, weight * (slot.value - value))
        if node.actor == turn.modelled:
            value *= 1 - _trust(model, visit.row, node.children)
            for action in range(node.children):
                value += model[visit.row + action] * work.slots[visit.first + action].value
        work.slots[visit.slot].value = value


@bare_kernel
def walk_deals(
    nodes: Array, table: Array, model: Floats, deals: Deals, work: Work, how: Sampling, done: int
) -> None:
    """One iteration for each deal: both players learn from it in turn. Threads share the table."""
    for deal in range(len(deals.seeds)):
        time = float(done + deal + 1)
        regret_weight, average_weight = time**how.regret_power, time**how.rule.average_power
        pruning = _draw(deals.seeds[deal], _PRUNING_DRAW) >= _UNPRUNED_SHARE
        for player in range(2):
            prunes = pruning and player != how.modelled
            floor = how.prune_below * regret_weight if prunes else -np.inf
            turn = Pass(deal, player, regret_weight, average_weight, floor, how.modelled)
            visits = _descend(nodes, table, model, deals, work, turn)
            _ascend(nodes, table, model, work, turn, how.rule, visits)
