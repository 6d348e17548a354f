"""The threshold model applied to real cards: a range, a hand's likelihood, and a Policy."""

from functools import lru_cache

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.board import quick_win_rates
from regretless.games.support.arrays import Floats
from regretless.games.view import View
from regretless.policies.opponents.levels import levels_in, levels_of
from regretless.policies.opponents.spots import CALLS, FOLDS, RAISE_SIZES, RAISES, Spot, Turn
from regretless.policies.opponents.thresholds import Thresholds


def range_after(model: Thresholds, game: Game, board: Cards, turns: tuple[Turn, ...]) -> Floats:
    """By holding, in proportion to the chance of these turns; 0 where the board rules it out."""
    by_round: dict[int, Floats] = {}
    for turn in turns:
        by_round[turn.round] = by_round.get(turn.round, 1.0) * _likelihood(model, turn)
    weights: Floats = game.holdings.unblocked(board).astype(float)
    for round_, by_level in by_round.items():
        weights *= by_level.take(levels_in(game, board, round_))
    return weights


@lru_cache(maxsize=1024)
def _likelihood(model: Thresholds, turn: Turn) -> Floats:
    chances = model.at(turn.spot)[turn.choice] + 1e-6
    return np.asarray(chances / chances.max())


def chance_of_kind(model: Thresholds, game: Game, board: Cards, turn: Turn) -> Floats:
    """By holding, the chance of a fold, a call or a raise of any size, whichever was taken."""
    choices = model.at(turn.spot)
    by_level = choices[turn.choice] if turn.choice < RAISES else choices[RAISES:].sum(axis=0)
    return np.asarray(by_level.take(levels_in(game, board, turn.round)))


class ModelledPlayer(Policy):
    """Plays as the model says that an opponent does."""

    def __init__(self, model: Thresholds) -> None:
        self.model = model

    def decide(self, view: View, context: Context) -> Decision:
        actions, probabilities = self.strategy(view, context)
        row = probabilities[view.game.holdings.index(view.hole)].tolist()
        return Decision(dict(zip(actions, row, strict=True)))

    def strategy(self, view: View, context: Context) -> Strategy:
        return self.by_win_rate(view.betting, quick_win_rates(view.game, view.board))

    def by_win_rate(self, betting: Betting, rates: Floats) -> Strategy:
        spot = Spot.of(betting)
        choices = self.model.at(spot)
        mix: dict[Action, Floats] = {FOLD: choices[FOLDS]} if spot.can_fold else {}
        mix[CALL] = choices[CALLS]
        for size, shares in zip(RAISE_SIZES, choices[RAISES:], strict=True):
            action = betting.pot_raise(size)
            mix[action] = mix.get(action, 0) + shares
        by_level = np.column_stack(list(mix.values()))
        levels = levels_of(betting.game, rates, betting.round)
        return Strategy(tuple(mix), by_level.take(levels, axis=0))
