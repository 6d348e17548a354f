"""An exact best response on the river, with bet sizes of its own."""

from collections.abc import Callable, Sequence
from operator import itemgetter

import numpy as np

from benchmarks.spots.head_to_head import Player
from benchmarks.spots.matrices import can_meet, leaf_values
from regretless.games.policy import Strategy
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.search.solver.solving import Solution
from regretless.policies.solving.tree import Menu

Value = Callable[[Floats], Floats]  # from the values of all leaves


def best_response(players: Sequence[Player], start: View, weights: Floats, menu: Menu) -> Floats:
    """By holding, the chips that it nets against the seat of `start`, whose range is `weights`.

    That seat is one of `players`, drawn unseen, as with a blueprint's random mapping of bets.
    """
    states, reaches = [], []

    def expand(state: Betting, reach: Floats) -> Value:
        if state.finished:
            states.append(state)
            reaches.append(reach.mean(axis=0))
            return itemgetter(len(states) - 1)
        if state.actor != start.position:
            options = [expand(state.after(action), reach) for action in menu(state)]
            return lambda values: np.max([option(values) for option in options], axis=0)
        strategies = [player(start._replace(betting=state)) for player in players]
        branches = []
        for action in dict.fromkeys(it for strategy in strategies for it in strategy.actions):
            if (onward := reach * [strategy.chance_of(action) for strategy in strategies]).any():
                branches.append(expand(state.after(action), onward))
        return lambda values: sum(branch(values) for branch in branches)

    root = expand(start.betting, np.tile(weights, (len(players), 1)))
    chips = root(leaf_values(states, start.board, 1 - start.position, np.array(reaches)))
    return chips / np.maximum(met(weights), 1e-30) * start.game.holdings.unblocked(start.board)


def met(weights: Floats) -> Floats:
    """By holding, how much of an opposing range it can meet."""
    return can_meet() @ weights.astype(np.float32)


def player_of(solution: Solution) -> Player:
    def play(view: View) -> Strategy:
        return solution.at(view.betting, view.board).strategy

    return play


def menu_of(solution: Solution) -> Menu:
    return lambda state: solution.tree.actions(solution.tree.find(state))
