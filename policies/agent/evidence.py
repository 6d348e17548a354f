"""Scoring rival accounts of a player on one hand, over every holding that they may have had.

The kind of each action is scored, not its size: unusual sizes do not make a player weak.
"""

import math

import numpy as np

from regretless.games.policy import Context, Policy
from regretless.games.record import HandRecord
from regretless.games.rules.actions import FOLD, Action
from regretless.games.support.arrays import Floats, Ints
from regretless.games.view import View
from regretless.policies.opponents.profile import Profile, Scores
from regretless.policies.opponents.ranges import chance_of_kind
from regretless.policies.opponents.spots import FOLDS, Sighting, Turn
from regretless.policies.opponents.thresholds import Thresholds

_STRAYING = 0.04  # how often even the blueprint's twin is taken to act at random
_BLEND = 0.3  # the model's share in the account of a player who is partly like the blueprint

# Sound players differ widely in how they mix calls and raises, and little in what they fold. So
# folding alone shows a leak, and only if the model wins by more than it does on strong players.
_ALLOWANCE = 0.13  # nats for each bet faced

# The one size that does count: a raise of many pots with a deep stack.
_WILD_POTS, _WILD_BIG_BLINDS = 5, 45
_WILD = math.log(10)  # taken to be ten times as common among weak players

_CONTEXT = Context.seeded(0)


def score_hand(
    hand: HandRecord, position: int, sighting: Sighting, profile: Profile, blueprint: Policy | None
) -> Scores:
    game, turns = hand.game, sighting.turns
    if not turns:
        return Scores()
    if sighting.shown:
        possible = np.array([game.holdings.index(hand.holes[position])])
    else:
        possible = np.flatnonzero(game.holdings.unblocked(sum(hand.holes, hand.board)))

    def chances(model: Thresholds, asked: tuple[Turn, ...]) -> Floats:
        return np.array([chance_of_kind(model, game, hand.board, it)[possible] for it in asked])

    modelled = chances(profile.model, turns)
    familiar = _log_chance(modelled) - _log_chance(chances(profile.stranger, turns))
    if blueprint is None:
        return Scores(familiar=round(familiar, 3))

    acts = [(view, action) for view, action in hand.turns() if view.position == position]
    sound, sound_folds = np.stack([_if_sound(blueprint, *act, possible) for act in acts], axis=1)
    unlike = _log_chance(sound + _BLEND * (modelled - sound)) - _log_chance(sound)
    folds = chances(profile.model, tuple([turn._replace(choice=FOLDS) for turn in turns]))
    leaky = _log_chance_of_folding(turns, modelled, folds)
    leaky -= _log_chance_of_folding(turns, sound, sound_folds)
    leaky -= _ALLOWANCE * sum(turn.spot.can_fold for turn in turns)
    leaky += _WILD * sum(_is_wild(*act) for act in acts)
    return Scores(round(unlike, 3), round(leaky, 3), round(familiar, 3))


def _is_wild(view: View, action: Action) -> bool:
    added = min(action.to, *view.game.all_in) - view.betting.top
    pot = view.pot + view.to_call
    return added > max(_WILD_POTS * pot, _WILD_BIG_BLINDS * view.game.big_blind)


def _log_chance(chances: Floats) -> float:
    """Of all the turns together, from [turn, holding], up to a constant."""
    return math.log(chances.prod(axis=0).sum() + 1e-300)


def _log_chance_of_folding(turns: tuple[Turn, ...], chances: Floats, folds: Floats) -> float:
    """Of folding or not at each turn, given the turns before it."""
    total, weights = 0.0, np.ones(chances.shape[1])
    for turn, taken, folded in zip(turns, chances, folds, strict=True):
        if turn.spot.can_fold:
            share = float(weights @ folded / weights.sum())
            total += math.log(max(share if turn.choice == FOLDS else 1 - share, 1e-6))
        weights *= taken
    return total


def _if_sound(blueprint: Policy, view: View, action: Action, possible: Ints) -> Floats:
    """By possible holding, the chance of this kind of action, and the chance of a fold."""
    if len(possible) == 1:
        view = view._replace(hole=view.game.holdings.all[possible[0]])
        mix = blueprint.decide(view, _CONTEXT).probabilities
        actions, table = tuple(mix), np.array([list(mix.values())])
    else:
        actions, table = blueprint.strategy(view, _CONTEXT)
    kind = "c" if action == FOLD and not view.to_call else action.kind
    chances = np.array([(it.kind == kind, it == FOLD) for it in actions], table.dtype).T @ table.T
    chances = chances if len(possible) == 1 else chances[:, possible]
    straying = _STRAYING / (1 + (view.to_call > 0) + view.can_raise)
    return np.asarray((1 - _STRAYING) * chances + straying, dtype=float)
