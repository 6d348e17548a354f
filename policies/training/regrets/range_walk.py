"""Walks the whole tree on one board, carrying a vector over all holdings."""

from typing import Any, NamedTuple

import numpy as np

from regretless.games.cards import DECK_SIZE
from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.jit import bare_kernel
from regretless.policies.solving.regret import Rule
from regretless.policies.training.regrets.table import AFTER_FOLD, DECISION
from regretless.policies.training.regrets.updates import add_regret, matching


class Boards(NamedTuple):
    """Full boards. The holdings that each one allows are listed from weakest to strongest."""

    buckets: Ints  # [board, round, holding]
    strengths: Ints  # [board, holding]
    cards: Ints  # [board, holding, card]
    chance: float  # of one board with one pair of holdings


class Work(NamedTuple):
    chances: Floats  # these four are [node, holding]: of the action that leads there,
    own_reach: Floats
    other_reach: Floats
    values: Floats
    regrets: Floats  # by entry, summed over this iteration's boards
    by_card: Floats


def new_work(nodes: int, holdings: int, entries: int) -> Work:
    chances, own_reach, other_reach, values = (np.zeros((nodes, holdings)) for _ in range(4))
    return Work(chances, own_reach, other_reach, values, np.zeros(entries), np.zeros(DECK_SIZE))


@bare_kernel
def _spread_reach(nodes: Array, table: Array, buckets: Ints, work: Work, player: int) -> None:
    for number in range(len(nodes)):
        node = nodes[number]
        for hole in range(buckets.shape[1] if node.ending == DECISION else 0):
            row = node.start + buckets[node.round, hole] * node.stride
            scale, even = matching(table, row, node.children)
            own, other = work.own_reach[number, hole], work.other_reach[number, hole]
            for action in range(node.children):
                child, chance = node.first_child + action, table[row + action].weight * scale + even
                work.chances[child, hole] = chance
                work.own_reach[child, hole] = own * chance if node.actor == player else own
                work.other_reach[child, hole] = other if node.actor == player else other * chance


@bare_kernel
def _fold_values(cards: Ints, reach: Floats, values: Floats, by_card: Floats, won: float) -> None:
    by_card[:], total = 0, 0.0
    for hole in range(len(reach)):
        total += reach[hole]
        for place in range(cards.shape[1]):
            by_card[cards[hole, place]] += reach[hole]
    for hole in range(len(reach)):
        met = total + (cards.shape[1] - 1) * reach[hole]  # itself is taken away once per card
        for place in range(cards.shape[1]):
            met -= by_card[cards[hole, place]]
        values[hole] = won * met


@bare_kernel
def _sweep(
    strengths: Ints, cards: Ints, reach: Floats, values: Floats, by_card: Floats, stake: float
) -> None:
    """Add `stake` for the reach of every holding that comes strictly earlier in the list.

    A positive stake sweeps upward and counts wins; a negative one downward, and counts losses.
    """
    by_card[:], total = 0, 0.0
    step = 1 if stake > 0 else -1
    passed = first = 0 if stake > 0 else len(reach) - 1
    for hole in range(first, first + step * len(reach), step):
        while strengths[passed] != strengths[hole]:
            total += reach[passed]
            for place in range(cards.shape[1]):
                by_card[cards[passed, place]] += reach[passed]
            passed += step
        met = total
        for place in range(cards.shape[1]):
            met -= by_card[cards[hole, place]]
        values[hole] += stake * met


@bare_kernel
def _back_up(
    node: Any, number: int, buckets: Ints, table: Array, work: Work, weight: float
) -> None:
    """The walking player's node: its values, its regrets and its share of the average."""
    for hole in range(len(buckets)):
        row, value = node.start + buckets[hole] * node.stride, 0.0
        for child in range(node.first_child, node.first_child + node.children):
            value += work.chances[child, hole] * work.values[child, hole]
        work.values[number, hole] = value
        for action in range(node.children):
            child = node.first_child + action
            work.regrets[row + action] += work.values[child, hole] - value
            table[row + action].average += weight * work.own_reach[child, hole]


@bare_kernel
def _gather_values(
    nodes: Array, table: Array, boards: Boards, board: int, work: Work, player: int, weight: float
) -> None:
    strengths, cards = boards.strengths[board], boards.cards[board]
    for number in range(len(nodes) - 1, -1, -1):
        node, values, reach = nodes[number], work.values[number], work.other_reach[number]
        values[:] = 0
        if node.actor == player:
            _back_up(node, number, boards.buckets[board, node.round], table, work, weight)
        elif node.ending == DECISION:
            for child in range(node.first_child, node.first_child + node.children):
                for hole in range(len(values)):
                    values[hole] += work.values[child, hole]
        elif node.ending == AFTER_FOLD:
            _fold_values(cards, reach, values, work.by_card, node.stake * (1.0 - 2 * player))
        else:
            for sign in (1.0, -1.0):
                _sweep(strengths, cards, reach, values, work.by_card, sign * node.stake)


@bare_kernel
def _apply(
    rule: Rule, table: Array, regrets: Floats, start: int, end: int, time: float, weight: float
) -> None:
    keep_positive = 1 - 1 / (time**rule.positive_power + 1) if rule.positive_power < np.inf else 1.0
    keep_negative = 1 - 1 / (time**rule.negative_power + 1) if rule.negative_power < np.inf else 1.0
    for at in range(start, end):
        add_regret(rule, table, at, weight * regrets[at])
        table[at].total *= keep_positive if table[at].total > 0 else keep_negative
        regrets[at] = 0


@bare_kernel
def walk_boards(
    nodes: Array,
    table: Array,
    owners: Ints,
    boards: Boards,
    work: Work,
    rule: Rule,
    regret_power: float,
    done: int,
    iterations: int,
) -> None:
    """Iterations over the same boards. Player p owns the entries from `owners[p]` to the next."""
    work.own_reach[0, :] = 1.0
    work.other_reach[0, :] = boards.chance
    for iteration in range(done + 1, done + iterations + 1):
        time = float(iteration)
        for player in range(2):
            for board in range(len(boards.buckets)):
                _spread_reach(nodes, table, boards.buckets[board], work, player)
                _gather_values(nodes, table, boards, board, work, player, time**rule.average_power)
            start, end = owners[player], owners[player + 1]
            _apply(rule, table, work.regrets, start, end, time, time**regret_power)
