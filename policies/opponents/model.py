"""How a player is expected to act: their thresholds, and how far each prediction can be trusted."""

from collections.abc import Iterator, Sequence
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
from regretless.policies.opponents.fitting import Sample
from regretless.policies.opponents.levels import Drift, level_of, levels_in
from regretless.policies.opponents.spots import CALLS, FOLDS, RAISE_SIZES, RAISES, Spot, Turn
from regretless.policies.opponents.thresholds import Thresholds

_BET_SIZES = np.array([0.01, 1.4, 4.0, 12.0])  # edges, as shares of the pot; the first is no bet
_MOST_CONFIDENCE = 0.98
_SEEN_AT_FIRST = 3  # what the type is worth, in bets of each size

_STRAYING = 0.04  # how often even the blueprint's twin is taken to act at random
_CONTEXT = Context.seeded(0)


class Model(Policy):
    """It never changes: a refit makes a new one. As a policy, it plays as they are thought to."""

    def __init__(self, thresholds: Thresholds, drift: Drift, sample: Sample | None = None) -> None:
        self.thresholds, self.drift = thresholds, drift
        seen = np.zeros((2, len(_BET_SIZES) + 1))  # before the flop, and after it
        if sample is not None:
            np.add.at(seen, (sample.rounds.clip(max=1), _BET_SIZES.searchsorted(sample.bets)), 1)
        seen = _SEEN_AT_FIRST + seen[:, ::-1].cumsum(axis=1)[:, ::-1]  # of each size or larger
        self._confidence = _MOST_CONFIDENCE * seen / (seen + 1)
        self._confidence[:, 0] = 1

    def confidence(self, round_: int, bets: Floats) -> Floats:
        """The chance that they answer each bet as modelled, which grows as they are seen to.

        Otherwise they are free to do what hurts us most (Johanson and Bowling, 2009).
        """
        return np.asarray(self._confidence[min(round_, 1)].take(_BET_SIZES.searchsorted(bets)))

    def strategy(self, view: View, context: Context) -> Strategy:
        spot = Spot.of(view.betting)
        [choices] = self.thresholds.at([spot])
        mix: dict[Action, Floats] = {FOLD: choices[FOLDS]} if spot.can_fold else {}
        mix[CALL] = choices[CALLS]
        for size, shares in zip(RAISE_SIZES, choices[RAISES:], strict=True):
            action = view.betting.pot_raise(size)
            mix[action] = mix.get(action, 0) + shares
        levels = level_of(quick_win_rates(view.game, view.board), spot.setting.street)
        return Strategy(tuple(mix), np.column_stack(list(mix.values())).take(levels, axis=0))

    def decide(self, view: View, context: Context) -> Decision:
        actions, probabilities = self.strategy(view, context)
        row = probabilities[view.game.holdings.index(view.hole)].tolist()
        return Decision(dict(zip(actions, row, strict=True)))


def chances_of(
    thresholds: Thresholds, game: Game, board: Cards, turns: Sequence[Turn]
) -> Iterator[Floats]:
    """By turn and holding: the chance of the choice, and of its kind, a raise being of any size."""
    for turn, choices in zip(turns, thresholds.at([it.spot for it in turns]), strict=True):
        taken = choices[turn.choice]
        kind = taken if turn.choice < RAISES else choices[RAISES:].sum(axis=0)
        yield (np.array([taken, kind]) + 1e-6).take(levels_in(game, board, turn.round), axis=1)


@lru_cache(maxsize=128)
def sound_play(blueprint: Policy, spot: Betting, board: Cards) -> Floats:
    """[fold, call or raise; holding]. Sizes are left out: odd ones do not make a player weak."""
    actions, chances = blueprint.strategy(View(spot, spot.actor, (), board), _CONTEXT)
    kinds = np.array([[it.kind == kind for it in actions] for kind in "fcr"], dtype=float)
    allowed = np.array([[spot.to_call > 0], [True], [spot.max_raise > 0]])
    return np.asarray((1 - _STRAYING) * kinds @ chances.T + (_STRAYING * allowed / allowed.sum()))
