"""What each action is worth against modelled opponents, in chips above folding now."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.strength.board import against_groups
from regretless.games.support.arrays import Floats, Ints
from regretless.games.view import View
from regretless.policies.expected_value import Chances, value_at_table
from regretless.policies.lookahead import Ending, Lines, Round, exchange, plan_against
from regretless.policies.opponents.levels import LEVELS, levels_on, street_of, sum_by_level
from regretless.policies.opponents.model import Model
from regretless.policies.opponents.spots import FOLDS, Setting, features, last_to_act

# Shares of the pot. Nothing looks ahead in a multiway pot, so early bets there are kept modest.
_SIZES, _EARLY_SIZES = (0.33, 0.6, 1, 2, 4, 10, 1e9), (0.6, 1)
_SHORT = 4  # pots behind
_MOST_LIMIT_RAISES = 8  # in a round, for sizing up a game whose cap is no cap

# In a knockout a player with an edge gains by lasting. Doubling a stack does not double the
# chance of winning, so a pot for all our chips is charged this share of them.
_CAUTION = 0.25

_LUCK = (np.arange(12) + 0.5) / 12  # how well the cards to come treat our holding
_SHARED_LUCK = (1.0, 0.85, 0.6, 0.0)  # by street
_LOST_IN_POSITION, _LOST_OUT_OF_POSITION = 0.1, 0.2  # of a weak hand's equity, to later bets


class Opponent(NamedTuple):
    """A model, and a range as some holdings of ours see it."""

    model: Model
    public: Floats  # [level]
    ranges: Floats  # [our holding, their level], given our cards
    equities: Floats  # [our holding, their level]

    @classmethod
    def of(cls, model: Model, weights: Floats, view: View, holdings: Ints) -> "Opponent":
        levels = levels_on(view.game, view.board, view.round)
        met, beaten = against_groups(view.game, view.board, holdings, weights, levels, LEVELS)
        ranges, equities = met / (met.sum(axis=1, keepdims=True) + 1e-30), beaten / (met + 1e-12)
        return cls(model, sum_by_level(levels, weights), ranges, equities.clip(0, 1))


def menu(betting: Betting) -> list[Action]:
    sizes: Sequence[float] = _SIZES
    early = len(betting.unfolded) > 2 and betting.round < max(betting.game.rounds - 2, 1)
    if early and betting.behind(betting.actor) >= _SHORT * (betting.pot + 2 * betting.to_call):
        sizes = _EARLY_SIZES
    return list(dict.fromkeys([betting.check_or_fold(), CALL, *map(betting.pot_raise, sizes)]))


def action_values(
    view: View, opponents: Mapping[int, Opponent], holdings: Ints, actions: Sequence[Action]
) -> Floats:
    """[holding, action]. `opponents` are those still in, by position."""
    totals = [max(action.to, view.betting.top) for action in actions]
    if len(opponents) == 1:
        [(position, opponent)] = opponents.items()
        values = _against_one(view, position, opponent, holdings, totals)
    else:
        values = _against_several(view, opponents, holdings, totals)
    return np.asarray(values * [action != FOLD for action in actions])


def equities(view: View, opponents: Mapping[int, Opponent]) -> Floats:
    """By holding, against all their ranges at once."""
    each = np.array([np.vecdot(it.ranges, it.equities) for it in opponents.values()])
    street = street_of(view.game, view.round)
    return np.asarray(
        _by_luck(each, street).prod(axis=0).mean(axis=-1) if each[1:].size else each[0]
    )


def _against_one(
    view: View, them: int, opponent: Opponent, holdings: Ints, totals: list[int]
) -> Floats:
    betting, game, us, number = view.betting, view.game, view.position, view.round
    others = [put for at, put in enumerate(betting.put) if at not in (us, them)]
    antes, most = betting.pot - sum(betting.put), _most_put(betting, them)
    dead = (antes + sum([min(put, game.all_in[us]) for put in others])) / 2
    puts = (betting.put[us], betting.top, most, *totals)
    now, matched, cap, *ours = [max((min(it, most) + dead) / game.big_blind, 1e-6) for it in puts]

    at_stake = round(4 * most / game.all_in[us]) / 4  # in quarters, so that plans are shared
    caution = _CAUTION * at_stake if view.knockout else 0.0
    round_ = _round(game, number, Setting.of(betting, them), cap, caution)
    closes = any(it.actor == them and it.round == number for it, _ in betting.steps())
    lines = _lines(opponent.model, round_, tuple(ours), matched, betting.raises, closes)
    ending = Ending(opponent.equities.astype("f"), None)
    if number < game.rounds - 1 and matched < cap:
        depth = 2 ** (round(2 * math.log2(max(cap, 2))) / 2)  # similar depths share a plan
        plan = plan_against(opponent.model, _later_rounds(game, us, them, depth, caution))
        levels = levels_on(game, view.board, number)[holdings]
        ending = plan.ending(number, cap, levels, ending.equity)
    values = exchange(lines, ending, opponent.public[None], opponent.ranges[None])
    cost = matched - now + round_.premium(now, matched)
    return np.asarray((np.vecdot(values, opponent.ranges).T - cost) * game.big_blind)


@lru_cache(maxsize=1024)
def _lines(
    model: Model, round_: Round, ours: tuple[float, ...], theirs: float, raises: int, closes: bool
) -> Lines:
    return Lines.of(model, round_, np.array(ours), np.full(len(ours), theirs), raises, closes)


def _round(game: Game, number: int, setting: Setting, cap: float, caution: float) -> Round:
    step = game.raise_sizes[number] / game.big_blind if game.limit else 0.0
    return Round(number, setting, cap, step, game.max_raises[number], caution)


@lru_cache(maxsize=64)
def _later_rounds(game: Game, us: int, them: int, cap: float, caution: float) -> tuple[Round, ...]:
    last = [last_to_act(game, (us, them), at) == them for at in range(game.rounds)]
    settings = [Setting(street_of(game, at), in_position=last[at]) for at in range(game.rounds)]
    return tuple([_round(game, at, settings[at], cap, caution) for at in range(1, game.rounds)])


def _most_put(betting: Betting, them: int) -> int:
    """The most that the two players can each have in the pot by the end."""
    game = betting.game
    most = min(game.all_in[betting.actor], game.all_in[them])
    if not game.limit:
        return most
    rounds = zip(game.raise_sizes, game.max_raises, strict=True)
    capped = max(game.blinds) + sum([size * min(cap, _MOST_LIMIT_RAISES) for size, cap in rounds])
    return min(most, max(capped, betting.max_raise, betting.top))


class _Answer(NamedTuple):
    """How one of several opponents meets each action of ours."""

    odds: Chances  # [holding, action, luck]
    beaten: Floats  # the chance that we beat them if they stay
    free: Floats  # [action]: the chance that they do not answer as modelled

    @classmethod
    def of(cls, betting: Betting, them: int, opponent: Opponent, totals: Floats) -> "_Answer":
        game, (model, _, ranges, equity) = betting.game, opponent
        owed = np.minimum(totals, game.all_in[them]) - betting.put[them]
        pot = max(betting.pot + betting.put[them] - betting.put[betting.actor], 1)
        bets = owed / pot
        sizes = np.full(len(bets), pot / game.big_blind)
        spots = features(Setting.of(betting, them), bets, betting.raises + 1, sizes)
        staying = 1 - model.thresholds.choices(spots, owed > 0, owed < 0)[:, FOLDS].T
        stays, street = ranges @ staying, street_of(game, betting.round)
        beaten = _by_luck((ranges * equity) @ staying / stays.clip(1e-12), street)
        stays = stays[..., None]
        odds = Chances(1 - stays, stays * beaten, stays * (1 - beaten))
        return cls(odds, beaten, 1 - model.confidence(betting.round, bets))


def _against_several(
    view: View, opponents: Mapping[int, Opponent], holdings: Ints, totals: list[int]
) -> Floats:
    """By the formulas, but looking ahead where all fold save the one who has put in most."""
    betting, amounts = view.betting, np.array(totals, dtype=float)
    answers = {at: _Answer.of(betting, at, it, amounts) for at, it in opponents.items()}
    them = max(opponents, key=betting.put.__getitem__)
    alone = _all_fold(it for at, it in answers.items() if at != them)
    ahead = _against_one(view, them, opponents[them], holdings, totals)
    gain = ahead - _by_formulas(view, {them: answers[them]}, amounts)
    return np.asarray(_by_formulas(view, answers, amounts) + alone * gain)


def _all_fold(answers: Iterable[_Answer]) -> Floats:
    return np.asarray(math.prod(it.odds.fold for it in answers))[..., 0]


def _by_formulas(view: View, answers: Mapping[int, _Answer], totals: Floats) -> Floats:
    """As they stand, less what weak hands lose to later bets."""
    betting, game, us = view.betting, view.game, view.position
    deepest = min(max(game.all_in[at] for at in answers), game.all_in[us])
    totals, odds = np.minimum(totals, deepest), {at: it.odds for at, it in answers.items()}
    values = np.mean(value_at_table(betting, totals[:, None], odds), axis=-1)
    losing = 1 - np.mean(math.prod(it.beaten for it in answers.values()), axis=-1)
    paid, free = totals - betting.put[us], np.max([it.free for it in answers.values()], axis=0)
    if view.knockout:
        premiums = _CAUTION * (totals**2 - betting.put[us] ** 2) / game.all_in[us]
        values -= (1 - _all_fold(answers.values())) * premiums
    if betting.round < game.rounds - 1:
        last = us == last_to_act(game, betting.unfolded, betting.round + 1)
        lost = (_LOST_IN_POSITION if last else _LOST_OUT_OF_POSITION) * (totals < deepest)
        values -= lost * losing**2 * (values + paid)
    return np.asarray(values - free * np.maximum(paid - betting.to_call, 0) * losing)


def _by_luck(equity: Floats, street: int) -> Floats:
    """Spread an equity over our luck, keeping its mean: a card that helps does so against all.

    On the river this leaves the product of the equities. Before it, n equal opponents leave us
    about 1 / (n + 1) of the pot, where the product would give 1 / 2 ** n.
    """
    equity, shared = equity.clip(1e-3, 1)[..., None], _SHARED_LUCK[street]
    return np.asarray((1 - shared) * equity + shared * _LUCK ** ((1 - equity) / equity))
