"""Fits a node's strategy to a table with another price, or more opponents, than the tree's.

The odds of going on move in proportion to the price, which keeps a minimum defence minimal, and
inversely to the opponents, each of whom may hold a better hand. The marginal holdings change sides.
"""

import math
from functools import lru_cache
from typing import NamedTuple

from regretless.games.cards import Cards
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.board import equities_against, quick_win_rates
from regretless.games.support.arrays import Bools, Floats
from regretless.policies.blueprint.following import Node
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.solving.ranges import best_of
from regretless.policies.solving.translation import stack_in_play
from regretless.policies.solving.tree import CALLED, FOLDED, RAISED

_ALIKE = 0.05
_GOOD_HANDS = 0.25  # of all holdings: draws hold up against these, and weak pairs do not


class Shift(NamedTuple):
    """Each is below 1 where the real spot calls for fewer hands than the node plays."""

    price: float
    crowd: float


def shift_between(node: Node, made_for: Game, betting: Betting) -> Shift | None:
    """None if the node fits as it is."""
    game, price = betting.game, 1.0
    if node.kinds[0] == FOLDED and betting.to_call:
        if CALLED in node.kinds:
            stack = stack_in_play(betting)
            pot = betting.pot - sum([put - stack for put in betting.put if put > stack])
            price = max(pot / betting.to_call - 1, 1e-9) / (node.pot / node.to_call - 1)
        else:  # a raise can count on winning only what was put in blind
            cost = betting.to_call + node.sizes[1] * (betting.pot + betting.to_call)
            its_cost = node.to_call + node.sizes[1] * (node.pot + node.to_call)
            price = Betting(game).pot / cost / (Betting(made_for).pot / its_cost)
    crowd = min((node.unfolded.bit_count() - 1) / (len(betting.unfolded) - 1), 1)
    return Shift(price, crowd) if abs(math.log(price)) + 1 - crowd > _ALIKE else None


@lru_cache(maxsize=64)
def shifted(blueprint: Blueprint, number: int, board: Cards, shift: Shift) -> Floats:
    """[holding, action]. The array is shared."""
    tree, strength = blueprint.tree, hand_strengths(blueprint.game, board)
    kinds = tree.kind[tree.first_child[number] :][: tree.children[number]]
    chances, weights = blueprint.strategy(number, board), blueprint.range_at(number, board)

    def move(sources: Bools, target: int, odds: float, weakest_first: bool) -> None:
        """Scale the odds of the actions `sources` by moving holdings from them to `target`."""
        mass = weights * chances[:, sources].sum(axis=1)
        share = mass.sum()
        surplus = share - share * odds / (1 - share + share * odds)
        moving = best_of(-strength if weakest_first else strength, mass, surplus)
        moved = chances[:, sources] * moving[:, None]
        chances[:, sources] -= moved
        chances[:, target] += moved.sum(axis=1)

    if CALLED in kinds and shift.crowd < 1:
        move(kinds == RAISED, int((kinds == CALLED).argmax()), shift.crowd, weakest_first=True)
    if kinds[0] == FOLDED:
        if (odds := shift.price * shift.crowd) < 1:
            move(kinds != FOLDED, 0, odds, weakest_first=True)
        else:
            move(kinds == FOLDED, 1, 1 / odds, weakest_first=False)
    return chances


@lru_cache(maxsize=16)
def hand_strengths(game: Game, board: Cards) -> Floats:
    """Ranks holdings by their equity against good hands, and hopeless ones by their win rate."""
    rates, possible = quick_win_rates(game, board), game.holdings.unblocked(board)
    good = possible * best_of(rates, possible / possible.sum(), _GOOD_HANDS)
    return equities_against(game, board, good) + rates / 10
