"""The value of each action when one opponent is left in the hand."""

from functools import lru_cache

import numpy as np

from regretless.games.rules.actions import FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.games.view import View
from regretless.policies.agent.exchange import Ending, Lines, Round, exchange, weigh
from regretless.policies.agent.plan import Shape
from regretless.policies.agent.rival import Rival
from regretless.policies.agent.showdown import against_levels
from regretless.policies.opponents.levels import levels_on, sum_by_level
from regretless.policies.opponents.ranges import range_after
from regretless.policies.opponents.spots import Setting, turns_of

_MOST_LIMIT_RAISES = 8  # in a round, for sizing up a game whose cap is no cap


def heads_up_values(
    view: View, rival: Rival, holdings: Ints, actions: list[Action]
) -> tuple[Floats, Floats]:
    """[holding, action] -> chips above folding now, and each holding's equity against the range."""
    betting, game, us, number = view.betting, view.game, view.position, view.round
    them, profile = sum(betting.unfolded) - us, rival.profile
    levels = levels_on(game, view.board, number)
    weights = range_after(profile.model, game, view.board, turns_of(betting, them))
    ranges, equities = against_levels(game, view.board, holdings, weights, levels)

    dead, most = (betting.pot - betting.put[us] - betting.put[them]) / 2, _most_put(betting, them)

    def stake(put: int) -> float:
        return max((min(put, most) + dead) / game.big_blind, 1e-6)

    cap, matched = stake(most), stake(betting.top)
    shape = Shape.of(game, cap, us, them)
    rules = (number, cap, shape.steps[number], shape.most_raises[number])
    round_ = Round(profile.model, rival.doubt, Setting.of(betting, them), *rules)
    ours = tuple([stake(max(action.to, betting.top)) for action in actions])
    lines = _lines(round_, ours, matched, betting.raises, _has_acted(betting, them))

    is_last = number == game.rounds - 1 or matched >= cap
    later = None if is_last else rival.plan(shape).later(number, cap, levels[holdings])
    public = sum_by_level(levels, weights)[None]
    values = exchange(lines, Ending((2 * equities - 1).astype("f"), later), public, ranges[None])
    chips = (weigh(values, ranges).T + stake(betting.put[us])) * game.big_blind
    if FOLD in actions:
        chips[:, actions.index(FOLD)] = 0
    return chips, weigh(equities, ranges)


@lru_cache(maxsize=1024)
def _lines(
    round_: Round, ours: tuple[float, ...], theirs: float, raises: int, call_closes: bool
) -> Lines:
    return round_.lines(np.array(ours), np.full(len(ours), theirs), raises, call_closes)


def _most_put(betting: Betting, them: int) -> int:
    """The most that the two players can each have in the pot by the end."""
    game = betting.game
    most = min(game.all_in[betting.actor], game.all_in[them])
    if not game.limit:
        return most
    rounds = zip(game.raise_sizes, game.max_raises, strict=True)
    capped = max(game.blinds) + sum([size * min(cap, _MOST_LIMIT_RAISES) for size, cap in rounds])
    return min(most, max(capped, betting.max_raise, betting.top))


def _has_acted(betting: Betting, position: int) -> bool:
    """In this round."""
    state = betting.previous
    while state is not None and state.round == betting.round:
        if state.actor == position:
            return True
        state = state.previous
    return False
