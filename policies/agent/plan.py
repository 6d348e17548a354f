"""What the betting of later rounds is worth against a modelled opponent.

The formulas for a call and a raise assume no more betting, so they cannot see that a cheap card
may let a huge bet be made with the best of it. The plan is a best response to the model in a game
of levels, worked out backward from the last round for a grid of stakes and opposing ranges.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.rules.game import Game
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.jit import accelerated
from regretless.policies.agent.exchange import Ending, Later, Round, exchange, weigh
from regretless.policies.opponents.doubt import Doubt
from regretless.policies.opponents.levels import LEVELS, street_of
from regretless.policies.opponents.profile import Profile
from regretless.policies.opponents.spots import CALLS, RAISE_SIZES, RAISES, Setting

_STAKES = 8
_TILTS = np.array([-3.0, 0.0, 3.0, 12.0])  # of the ranges, from weak to very strong
_BETS = np.array([0, 0.5, 1.0, 2.5, 7.0, 1e9])  # 0 is a check
_RAISES = np.array([1.0, 1e9])
_DEPTHS_PER_DOUBLING = 2


class Shape(NamedTuple):
    """What a plan depends on, besides the opponent. Amounts are in big blinds."""

    cap: float
    steps: tuple[float, ...]  # by round, like the next three
    most_raises: tuple[int, ...]
    streets: tuple[int, ...]
    they_act_last: tuple[bool, ...]

    @classmethod
    @lru_cache(maxsize=64)
    def of(cls, game: Game, cap: float, ours: int, theirs: int) -> "Shape":
        """Similar depths share a shape."""
        depth = 2 ** (round(math.log2(max(cap, 2)) * _DEPTHS_PER_DOUBLING) / _DEPTHS_PER_DOUBLING)
        steps = tuple([size / game.big_blind for size in game.raise_sizes]) or (0.0,) * game.rounds
        streets = tuple([street_of(game, round_) for round_ in range(game.rounds)])
        seats = game.players
        last = [(theirs - first) % seats > (ours - first) % seats for first in game.first_player]
        return cls(depth, steps, game.max_raises, streets, tuple(last))


class Plan:
    def __init__(self, profile: Profile, doubt: Doubt, shape: Shape) -> None:
        self.model, self.doubt, self.shape, self.hands = profile.model, doubt, shape, profile.hands
        self._stakes = np.geomspace(1, shape.cap, _STAKES)
        # By round. [stake and range, our level, their level]: the gain once that round is over.
        self._gains: dict[int, Floats] = {}
        self._ranks: dict[int, Floats] = {}  # [level]: the share of holdings below it
        self._means: dict[int, Floats] = {}  # [range]: the mean rank

        steps, common = profile.drift.steps, [profile.drift.first]
        for step in steps:
            common.append(common[-1] @ step)
        edge = np.sign(np.subtract.outer(np.arange(LEVELS), np.arange(LEVELS))).astype(np.float32)
        for number in range(len(steps), 0, -1):
            before, step = number - 1, steps[number - 1].astype(np.float32)
            self._ranks[before] = ranks = common[before].cumsum() - common[before] / 2
            ranges = common[before] * np.exp(np.outer(_TILTS, ranks))
            ranges /= ranges.sum(axis=1, keepdims=True)
            self._means[before] = ranges @ ranks
            ending = Ending(edge, self.later(number, shape.cap, slice(None)))
            gains = self._gains_in(self._round(number), ending, ranges @ step)
            self._gains[before] = step @ gains @ step.T
            edge = step @ edge @ step.T

    def later(self, number: int, cap: float, our_levels: Ints | slice) -> Later | None:
        """What follows round `number`, for holdings at these levels and a real all-in of `cap`."""
        if number not in self._gains:
            return None
        gains = self._gains[number][:, our_levels]
        scale = cap / self.shape.cap
        table, stake_grid = gains.reshape(len(gains), -1) * scale, self._stakes * scale

        def gains_after(stakes: Floats, ranges: Floats) -> Floats:
            means = ranges @ self._ranks[number] / (ranges.sum(axis=1) + 1e-30)
            found = _interpolate(table, stakes, stake_grid, means, self._means[number])
            return found.reshape(-1, *gains.shape[1:])

        return gains_after

    def _round(self, number: int) -> Round:
        shape = self.shape
        setting = Setting(shape.streets[number], in_position=shape.they_act_last[number])
        rules = (shape.cap, shape.steps[number], shape.most_raises[number])
        return Round(self.model, self.doubt, setting, number, *rules)

    def _gains_in(self, round_: Round, ending: Ending, ranges: Floats) -> Floats:
        """[stake and range, our level, their level]: the value of a round, above checking down."""
        stakes = np.repeat(self._stakes[:-1], len(ranges))
        ranges = np.tile(ranges, (_STAKES - 1, 1)).astype("f")
        if round_.setting.in_position:
            values = _best(_betting(round_, ending, stakes, ranges, _BETS, raises=0), ranges)
        else:
            values = _acting_last(round_, ending, stakes, ranges)
        return np.asarray(values - stakes[:, None, None] * ending.edge, dtype="f")


def _interpolate(
    table: Floats, stakes: Floats, stake_grid: Floats, means: Floats, mean_grid: Floats
) -> Floats:
    """`table` has a row for each pair of grid points, but none for an all-in, which gains 0."""
    if accelerated():
        from regretless.policies.agent import kernels

        return kernels.interpolate(table, stakes, stake_grid, means, mean_grid)
    blend = _blend(stakes, stake_grid)[:, :-1, None] * _blend(means, mean_grid)[:, None]
    return np.asarray(blend.reshape(len(stakes), -1).astype(np.float32) @ table)


def _blend(points: Floats, grid: Floats) -> Floats:
    """[point, grid point]: the weights of linear interpolation."""
    steps = np.arange(len(grid))
    return np.asarray(np.maximum(1 - abs(np.interp(points, grid, steps)[:, None] - steps), 0))


def _acting_last(round_: Round, ending: Ending, stakes: Floats, ranges: Floats) -> Floats:
    answers = round_.lines(stakes, stakes, raises=0).answers
    checkers = ranges * answers[:, CALLS]
    options = _betting(round_, ending, stakes, checkers, _BETS, raises=0, call_closes=True)
    values = _best(options, checkers) * answers[:, CALLS, None]

    bets = round_.raised(stakes, np.array(RAISE_SIZES)).ravel()
    bettors = (ranges[:, None] * answers[:, RAISES:]).reshape(-1, LEVELS)
    calling = ending.values(bets, bettors)[:, None]
    folding = np.empty_like(calling)
    folding[:] = -np.repeat(stakes, len(RAISE_SIZES))[:, None, None, None]
    raising = _betting(round_, ending, bets, bettors, _RAISES, raises=1, call_closes=True)
    faced = _best(np.concatenate([folding, calling, raising], axis=1), bettors)
    faced = faced.reshape(len(stakes), -1, LEVELS, LEVELS)
    return np.asarray(values + np.einsum("ncmk,nck->nmk", faced, answers[:, RAISES:]))


def _betting(
    round_: Round,
    ending: Ending,
    stakes: Floats,
    ranges: Floats,
    sizes: Floats,
    raises: int,
    call_closes: bool = False,
) -> Floats:
    """[line, size, our level, their level]. Where no raise is left, each size is a call."""
    ours = round_.raised(stakes, sizes * (raises < round_.most_raises)).ravel()
    lines = round_.lines(ours, np.repeat(stakes, len(sizes)), raises, call_closes)
    each = np.repeat(ranges, len(sizes), axis=0)
    values = exchange(lines, ending, each, each[:, None])
    return values.reshape(len(stakes), len(sizes), LEVELS, LEVELS)


def _best(options: Floats, ranges: Floats) -> Floats:
    """[line, our level, their level]: the option that each of our levels does best with."""
    best = weigh(options, ranges[:, None, None]).argmax(axis=1)
    return np.asarray(options[np.arange(len(best))[:, None], best, np.arange(LEVELS)])
