"""Walks the whole tree on one board, carrying a vector over all holdings."""

from typing import Any, NamedTuple

import numpy as np

from regretless.games.support.arrays import Array, Floats, Ints
from regretless.games.support.jit import bare_kernel
from regretless.policies.solving.regret import Rule
from regretless.policies.solving.showdown import CARD_SLOTS, fold_values, showdown_values
from regretless.policies.solving.tree import LEAF
from regretless.policies.training.regrets.table import Payoffs
from regretless.policies.training.regrets.updates import add_regret, matching


class Boards(NamedTuple):
    """Full boards. The holdings that each one allows are listed from weakest to strongest."""

    buckets: Ints  # [board, round, holding]
    strengths: Ints  # [board, holding]
    cards: Ints  # [board, card, holding], from `two_cards`
    chance: float  # of one board with one pair of holdings


class Work(NamedTuple):
    chances: Floats  # these four are [node, holding]: of the action that leads there,
    own_reach: Floats
    other_reach: Floats
    values: Floats
    regrets: Floats  # by entry, summed over this iteration's boards
    won: Floats  # scratch space by holding,
    by_card: Floats  # and by card


def new_work(nodes: int, holdings: int, entries: int) -> Work:
    chances, own_reach, other_reach, values = (np.zeros((nodes, holdings)) for _ in range(4))
    return Work(
        chances, own_reach, other_reach, values, *map(np.zeros, (entries, holdings, CARD_SLOTS))
    )


@bare_kernel
def _spread_reach(nodes: Array, table: Array, buckets: Ints, work: Work, player: int) -> None:
    for number in range(len(nodes)):
        node = nodes[number]
        for hole in range(buckets.shape[1] if node.actor != LEAF else 0):
            row = node.start + buckets[node.round, hole] * node.stride
            scale, even = matching(table, row, node.children)
            own, other = work.own_reach[number, hole], work.other_reach[number, hole]
            for action in range(node.children):
                child, chance = node.first_child + action, table[row + action].weight * scale + even
                work.chances[child, hole] = chance
                work.own_reach[child, hole] = own * chance if node.actor == player else own
                work.other_reach[child, hole] = other if node.actor == player else other * chance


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
    nodes: Array,
    payoffs: Payoffs,
    table: Array,
    boards: Boards,
    board: int,
    work: Work,
    player: int,
    weight: float,
) -> None:
    strengths, cards = boards.strengths[board], boards.cards[board]
    for number in range(len(nodes) - 1, -1, -1):
        node, values, reach = nodes[number], work.values[number], work.other_reach[number]
        values[:] = 0
        if node.actor == player:
            _back_up(node, number, boards.buckets[board, node.round], table, work, weight)
        elif node.actor != LEAF:
            for child in range(node.first_child, node.first_child + node.children):
                for hole in range(len(values)):
                    values[hole] += work.values[child, hole]
        else:
            even = np.float64(payoffs.even[node.start, player])
            stake = np.float64(payoffs.pots[node.start, 0].stake)
            if even:
                fold_values(cards, reach, even, values, work.by_card)
            if stake:
                showdown_values(cards, strengths, reach, stake, work.won, work.by_card)
                for hole in range(len(values)):
                    values[hole] += work.won[hole]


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
    payoffs: Payoffs,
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
                weight = time**rule.average_power
                _gather_values(nodes, payoffs, table, boards, board, work, player, weight)
            start, end = owners[player], owners[player + 1]
            _apply(rule, table, work.regrets, start, end, time, time**regret_power)
