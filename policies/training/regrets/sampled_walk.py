"""External sampling: on one deal, try every action of one player against one draw of the others'.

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
from regretless.policies.solving.tree import LEAF
from regretless.policies.training.regrets.table import Layout, Payoffs
from regretless.policies.training.regrets.updates import add_regret, matching

NOBODY = -1
_PRUNED = -1.0
_UNPRUNED_SHARE = 0.05  # of deals, so that a pruned action can come back
# Noise in a regret grows with the visits, and so do the positive regrets beside it. A fixed
# threshold alone would prune good actions in the busiest nodes.
_PRUNING_MARGIN = 10.0
_PRUNING_DRAW, _DRAWS_EACH = 1 << 12, 1 << 13  # labels of draws
_UNKNOWN = -2.0  # below any lead


class Arrays(NamedTuple):
    """The game, and what has been learned of it."""

    nodes: Array
    payoffs: Payoffs
    table: Array
    model: Floats  # by entry, for a modelled position


class Deals(NamedTuple):
    rows: Ints  # [deal, position, stage]
    # [deal, position, round, run-out]: at the showdown, if the betting ends in that round. 0 where
    # the run-out clashes with the holding, which the first never does.
    strengths: Ints
    seeds: Ints


class Sampling(NamedTuple):
    rule: Rule
    regret_power: float  # iteration t's regrets have weight t to this power
    prune_below: float  # in chips, at this iteration's weight; -inf for never
    tremble: float = 0.0  # the chance that another player acts at random
    modelled: int = NOBODY  # the position that partly follows a fixed model


VISIT = np.dtype([("row", np.int64), ("node", np.int32), ("slot", np.int32), ("first", np.int64)])
SLOT = np.dtype([("value", np.float64), ("chance", np.float64)])


class Work(NamedTuple):
    """One thread's scratch space. Each action of the walking player has a slot for its value."""

    visits: Array
    slots: Array
    leads: Floats  # the walking player's in this deal, by round and contenders, once known


def new_work(layout: Layout) -> Work:
    nodes, players = layout.tree.put.shape
    leads = np.zeros(len(layout.rows.buckets) << players, np.float32)
    return Work(np.zeros(nodes, VISIT), np.zeros(nodes, SLOT), leads)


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
    tremble: float
    modelled: int


@bare_kernel
def _lead(strengths: Ints, deal: int, player: int, street: int, contenders: int) -> float:
    """The player's mean share of a pot, less an even share, in even shares: heads-up, -1 to 1."""
    total, count = 0.0, 0
    for run in range(strengths.shape[3]):
        ours, weakest, best = strengths[deal, player, street, run], 1 << 16, 0
        sharing = winners = 0
        for at in range(strengths.shape[1]):
            if contenders >> at & 1:
                theirs = strengths[deal, at, street, run]
                weakest, best = min(weakest, theirs), max(best, theirs)
                sharing, winners = sharing + 1, winners + int(theirs == ours)
        if weakest:
            total, count = total + (sharing / winners if ours == best else 0.0) - 1, count + 1
    return total / count


@inline_kernel
def _payoff(node: Any, payoffs: Payoffs, deals: Deals, work: Work, turn: Pass) -> float:
    value = np.float64(payoffs.even[node.start, turn.player])
    for place in range(payoffs.pots.shape[1]):
        pot = payoffs.pots[node.start, place]
        if not pot.contenders >> turn.player & 1:  # nor is the player in any later side pot
            break
        known = np.int64(node.round) << payoffs.pots.shape[1] | pot.contenders
        if work.leads[known] == _UNKNOWN:
            work.leads[known] = _lead(
                deals.strengths, turn.deal, turn.player, node.round, pot.contenders
            )
        value += np.float64(pot.stake) * work.leads[known]
    return float(value)


@inline_kernel
def _enter(
    game: Arrays, deals: Deals, work: Work, turn: Pass, child: int, slot: int, end: int
) -> int:
    """Queue a node, or write its value if the hand ends there. Returns the queue's end."""
    node = game.nodes[child]
    if node.actor != LEAF:
        visit = work.visits[end]
        row = np.int64(deals.rows[turn.deal, node.actor, node.stage])
        visit.row, visit.node, visit.slot = node.start + row * node.stride, child, slot
        _prefetch(game.table, visit.row)
        _prefetch(game.table, visit.row + node.children)
        _prefetch(game.nodes, node.first_child)
        _prefetch(game.nodes, node.first_child + node.children - 1)
    else:
        work.slots[slot].value = _payoff(node, game.payoffs, deals, work, turn)
    return end + int(node.actor != LEAF)


@inline_kernel
def _trust(model: Floats, row: int, actions: int) -> float:
    """How often the modelled player follows the model here, whose chances sum to this."""
    trust = 0.0
    for action in range(actions):
        trust += model[row + action]
    return trust


@inline_kernel
def _sample(game: Arrays, row: int, node: Any, turn: Pass, seed: int) -> int:
    """Draw another player's action, and add their strategy to its average."""
    table, model = game.table, game.model
    scale, even = matching(table, row, node.children)
    modelled = node.actor == turn.modelled
    freedom = 1 - _trust(model, row, node.children) if modelled else 1 - turn.tremble
    slip = turn.tremble / node.children
    # Sibling branches share a draw, so that their values differ by less luck. No path uses one
    # twice, because a player acts only once for each number of raises in a round.
    rival = np.int64(node.actor) - int(node.actor > turn.player)
    left, chosen = _draw(seed, _DRAWS_EACH * rival + 256 * node.round + node.raises), 0
    for action in range(node.children):
        entry = table[row + action]
        chance = entry.weight * scale + even
        entry.average += turn.average_weight * chance
        left -= freedom * chance + (model[row + action] if modelled else slip)
        chosen += left >= 0
    return min(chosen, int(np.int64(node.children)) - 1)


@bare_kernel
def _descend(game: Arrays, deals: Deals, work: Work, turn: Pass) -> int:
    """Visit the sampled part of the tree, and return how many visits there were."""
    nodes, table, last_round = game.nodes, game.table, deals.strengths.shape[2] - 1
    head, free = 0, 1
    end = _enter(game, deals, work, turn, 0, 0, 0)
    while head < end:
        visit = work.visits[head]
        node, row, head = nodes[visit.node], visit.row, head + 1
        if node.actor != turn.player:
            child = node.first_child + _sample(game, row, node, turn, deals.seeds[turn.deal])
            end = _enter(game, deals, work, turn, child, visit.slot, end)
            continue
        scale, even = matching(table, row, node.children)
        visit.first = free
        for action in range(node.children):
            entry, child = table[row + action], node.first_child + action
            chance = entry.weight * scale + even
            hopeless = entry.total < turn.prune_below and entry.total * scale < -_PRUNING_MARGIN
            if node.can_fold and action == 0:  # the others may play on, but it is all one to us
                work.slots[free].value = -node.paid
            elif (
                hopeless and chance == 0 and node.round < last_round and nodes[child].actor != LEAF
            ):
                chance = _PRUNED
            else:
                end = _enter(game, deals, work, turn, child, free, end)
            work.slots[free].chance, free = chance, free + 1
    return end


@bare_kernel
def _ascend(game: Arrays, work: Work, turn: Pass, rule: Rule, visits: int) -> None:
    """Carry values back up, children before parents, and update the walking player's regrets."""
    for index in range(visits - 1, -1, -1):
        visit = work.visits[index]
        node = game.nodes[visit.node]
        if node.actor != turn.player:
            continue
        value = 0.0
        for action in range(node.children):
            slot = work.slots[visit.first + action]
            value += max(slot.chance, 0.0) * slot.value
        for action in range(node.children):
            slot = work.slots[visit.first + action]
            if slot.chance != _PRUNED:
                regret = turn.regret_weight * (slot.value - value)
                add_regret(rule, game.table, visit.row + action, regret)
        if node.actor == turn.modelled:
            value *= 1 - _trust(game.model, visit.row, node.children)
            for action in range(node.children):
                value += game.model[visit.row + action] * work.slots[visit.first + action].value
        work.slots[visit.slot].value = value


@bare_kernel
def walk_deals(game: Arrays, deals: Deals, work: Work, how: Sampling, done: int) -> None:
    """One iteration for each deal: every player learns from it in turn. Threads share the table."""
    for deal in range(len(deals.seeds)):
        time = float(done + deal + 1)
        regret_weight, average_weight = time**how.regret_power, time**how.rule.average_power
        pruning = _draw(deals.seeds[deal], _PRUNING_DRAW) >= _UNPRUNED_SHARE
        for player in range(deals.rows.shape[1]):
            prunes = pruning and player != how.modelled
            floor = how.prune_below * regret_weight if prunes else -np.inf
            weights = (regret_weight, average_weight)
            turn = Pass(deal, player, *weights, floor, how.tremble, how.modelled)
            for known in range(len(work.leads)):
                work.leads[known] = _UNKNOWN
            _ascend(game, work, turn, how.rule, _descend(game, deals, work, turn))
