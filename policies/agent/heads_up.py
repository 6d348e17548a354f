"""The value of each action when one opponent is left in the hand."""

import numpy as np

from games.rules.actions import CALL, FOLD, Action
from games.support.arrays import Floats, Ints
from games.view import View
from policies.agent.exchange import Round, weigh
from policies.agent.plan import Shape
from policies.agent.rival import Rival
from policies.agent.showdown import against_levels
from policies.opponents.levels import LEVELS, levels_on
from policies.opponents.ranges import range_after
from policies.opponents.spots import Setting, turns_of


def heads_up_values(
    view: View, rival: Rival, holdings: Ints, actions: list[Action]
) -> tuple[Floats, Floats]:
    """[holding, action] -> chips above folding now, and each holding's equity against the range."""
    betting, game, us, number = view.betting, view.game, view.position, view.round
    them, profile = sum(betting.unfolded) - us, rival.profile
    levels = levels_on(game, view.board, number)
    weights = range_after(profile.model, game, view.board, turns_of(betting, them))
    ranges, equities = against_levels(game, view.board, holdings, weights, levels)

    dead = (betting.pot - betting.put[us] - betting.put[them]) / 2
    most = min(game.all_in[us], game.all_in[them])
    if game.limit:
        raises = zip(game.raise_sizes, game.max_raises, strict=True)
        most = min(most, max(game.blinds) + sum([size * min(cap, 8) for size, cap in raises]))
        most = max(most, min(betting.max_raise or betting.top, game.all_in[us], game.all_in[them]))

    def stake(put: int) -> float:
        return (min(put, most) + dead) / game.big_blind

    cap, matched = stake(most), max(stake(betting.top), 1e-6)
    shape = Shape.of(game, cap, us, them)
    is_last = number == game.rounds - 1 or matched >= cap
    later = None if is_last else rival.plan(shape).later(number, cap, levels[holdings])
    rules = (cap, shape.steps[number], shape.most_raises[number])
    setting, edge = Setting.of(betting, them), 2 * equities - 1
    round_ = Round(profile.model, profile.doubt, setting, number, *rules, edge, later)

    public = np.bincount(levels, weights / weights.sum(), LEVELS)[None]
    ours = np.array([max(stake(action.to), matched) for action in actions])
    both = np.concatenate([public, ranges])[None]
    values = round_.exchange(ours, np.full(len(ours), matched), both, betting.raises)
    if betting.after(CALL).round != number or betting.after(CALL).finished:
        values[actions.index(CALL)] = round_.closed(np.array([matched]), public)[0]
    chips = (weigh(values, ranges).T + stake(betting.put[us])) * game.big_blind
    if FOLD in actions:
        chips[:, actions.index(FOLD)] = 0
    return chips, weigh(equities, ranges)
