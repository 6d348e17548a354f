"""The value of each action against several opponents, each with a range, pot by pot.

These are the formulas for a call and a raise, which assume no more betting.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import FOLD, Action
from regretless.games.support.arrays import Floats, Ints
from regretless.games.view import View
from regretless.policies.agent.rival import Rival
from regretless.policies.agent.showdown import against_levels
from regretless.policies.opponents.levels import levels_on
from regretless.policies.opponents.ranges import range_after
from regretless.policies.opponents.spots import FOLDS, Setting, acts_last, features, turns_of

_LUCK = (np.arange(12) + 0.5) / 12  # how well the cards to come treat our holding
_SHARED_LUCK = (1.0, 0.85, 0.6, 0.0)  # by street
_KEPT_IN_POSITION, _KEPT_OUT_OF_POSITION = 0.9, 0.8  # of a weak hand's equity, given later bets


class _Answer(NamedTuple):
    """One opponent's answer to each of our actions."""

    put: Floats  # [action]: their total if they stay
    stays: Floats  # [holding, action]
    beaten: Floats  # [holding, action, luck]: the chance that we beat them if they stay
    equity: Floats  # [holding, luck]: the same against their whole range
    doubt: Floats  # [action]


def multiway_values(
    view: View, rivals: Mapping[int, Rival], holdings: Ints, actions: list[Action]
) -> tuple[Floats, Floats]:
    """[holding, action] -> chips above folding now, and each holding's equity against them all."""
    betting, game, us = view.betting, view.game, view.position
    deepest = max(game.all_in[at] for at in rivals)
    called = betting.put[us] + betting.to_call
    ours = np.array([max(min(action.to, deepest), called) for action in actions], dtype=float)
    answers = {at: _answer(view, at, each, holdings, ours) for at, each in rivals.items()}

    # Each all-in closes a pot, which only those who have put in more can go on to contest.
    tops = sorted({game.all_in[at] for at in rivals if game.all_in[at] < ours.max()})
    won, floor = np.zeros((len(holdings), len(actions))), np.zeros(len(actions))
    antes = float(betting.pot - sum(betting.put))
    for index, top in enumerate([*tops, np.inf]):
        ceiling = np.minimum(ours, top)
        there = [np.clip(put, floor, ceiling) - floor for put in betting.put]
        chips = (sum(there) - there[us] + ceiling - floor + (0 if index else antes))[:, None]
        share = np.ones((*won.shape, len(_LUCK)))
        for at, answer in answers.items():
            if index == 0 or game.all_in[at] > tops[index - 1]:
                calls_and_loses = answer.stays[..., None] * answer.beaten
                not_ahead = 1 - answer.stays[..., None] + calls_and_loses + 1e-12
                added = np.clip(answer.put, floor, ceiling) - floor - there[at]
                chips = chips + added[:, None] * calls_and_loses / not_ahead
                share *= not_ahead
        won += (share * chips).mean(axis=2)
        floor = ceiling

    if_called = np.prod([answer.beaten for answer in answers.values()], axis=0).mean(axis=2)
    if view.round < game.rounds - 1:
        last = acts_last(betting, us, view.round + 1)
        lost = 1 - (_KEPT_IN_POSITION if last else _KEPT_OUT_OF_POSITION)
        more_to_come = ours < min(deepest, game.all_in[us])
        won *= 1 - lost * more_to_come * (1 - if_called) ** 2
    doubt = np.max([answer.doubt for answer in answers.values()], axis=0)
    values = won - (ours - betting.put[us]) - doubt * (ours - called) * (1 - if_called)
    if FOLD in actions:
        values[:, actions.index(FOLD)] = 0
    return values, np.prod([answer.equity for answer in answers.values()], axis=0).mean(axis=1)


def _answer(view: View, position: int, rival: Rival, holdings: Ints, ours: Floats) -> _Answer:
    betting, game = view.betting, view.game
    weights = range_after(rival.profile.model, game, view.board, turns_of(betting, position))
    levels = levels_on(game, view.board, view.round)
    ranges, equities = against_levels(game, view.board, holdings, weights, levels)

    put = np.minimum(np.maximum(ours, betting.top), game.all_in[position])
    owed = put - betting.put[position]
    pot = np.maximum(betting.pot + np.minimum(ours, put) - betting.put[view.position] - owed, 1)
    setting, bets = Setting.of(betting, position), owed / pot
    spots = features(setting, bets, betting.raises + 1, pot / game.big_blind)
    staying = (
        1 - rival.profile.model.choices(spots, owed > 0, np.zeros(len(owed), bool))[:, FOLDS].T
    )
    stays = ranges @ staying
    beaten = (ranges * equities) @ staying / stays.clip(1e-12)
    equity = (ranges * equities).sum(axis=1)
    doubt = rival.doubt.of(view.round, bets)
    return _Answer(put, stays, _by_luck(beaten, setting), _by_luck(equity, setting), doubt)


def _by_luck(equity: Floats, setting: Setting) -> Floats:
    """Spread an equity over our luck, keeping its mean: a card that helps does so against all.

    On the river this leaves the product of the equities. Before it, n equal opponents leave us
    about 1 / (n + 1) of the pot, where the product would give 1 / 2 ** n.
    """
    equity = equity.clip(1e-3, 1)[..., None]
    shared = _SHARED_LUCK[setting.street]
    return np.asarray((1 - shared) * equity + shared * _LUCK ** ((1 - equity) / equity))
