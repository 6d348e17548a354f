"""A read on the opponent, and how it is put to the solver."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Policy
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.search.solver.spot import Habits
from regretless.policies.solving.translation import nearest


class Read(NamedTuple):
    """The opponent follows `model` with probability `confidence`, and otherwise plays freely."""

    model: Policy
    confidence: float
    doubt: Callable[[Betting], float] | None = None  # that the model is wrong about a bet faced


def habits_of(read: Read, view: View, context: Context) -> Habits:
    """The model's play, moved onto a tree's actions.

    A raise that was really made stands for the model's nearest size, so that it is explained.
    """
    taken = dict(view.betting.steps())

    def habits(state: Betting, board: Cards, actions: Sequence[Action]) -> Floats:
        spot = View(state, state.actor, (), board, view.hand, view.names)
        strategy = read.model.strategy(spot, context)
        moved = {it: nearest(state, it, actions) or CALL for it in strategy.actions}
        if state in taken and (explanation := nearest(state, taken[state], strategy.actions)):
            moved[explanation] = taken[state]
        onto = np.array([[moved[it] == action for it in strategy.actions] for action in actions])
        chances: Floats = onto @ np.nan_to_num(strategy.probabilities).T
        if read.doubt is None or not state.to_call:
            return chances
        return (1 - read.doubt(state)) * chances

    return habits
