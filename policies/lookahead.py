"""A best response to one modelled opponent, in a game where a holding is only its level.

The call and raise formulas value one exchange of bets. They cannot see that a cheap card may let a
huge bet be made with the best of it, so a plan works the same exchange backward from the last
round, for a grid of stakes and opposing ranges.

A stake is what a player has in the pot, with half the dead money, in big blinds. Values are by our
holding and their level, above folding once the stakes are matched.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Floats, Ints
from regretless.policies.expected_value import Chances, Numbers, Stakes, expected_value
from regretless.policies.opponents.levels import LEVELS
from regretless.policies.opponents.model import Model
from regretless.policies.opponents.spots import CALLS, FOLDS, RAISE_SIZES, RAISES, Setting, features

_STAKES = 8
_TILTS = np.array([-3.0, 0.0, 3.0, 12.0])  # of the ranges, from weak to very strong
_THEIR_SIZES = np.array([0, *RAISE_SIZES])  # shares of the pot; 0 is a check or a call
_BETS, _RAISES = np.array([0, 0.4, 1.0, 2.5, 7.0, 1e9]), np.array([0, 1.0, 1e9])


class Round(NamedTuple):
    """The rules of a betting round, and the opponent's place in it."""

    number: int
    setting: Setting
    cap: float  # the stake of an all-in
    step: float  # the size of a limit raise; 0 in no-limit
    most_raises: int
    caution: float  # the share of an all-in's stake that its risk is taken to cost

    def premium(self, before: Numbers, stakes: Numbers) -> Floats:
        """What it costs to play for higher stakes, win or lose. It grows as the variance does."""
        return np.asarray(self.caution * (stakes**2 - before**2) / self.cap)

    def raised(self, stakes: Floats, sizes: Floats) -> Floats:
        """[line, size]: the stake after raising by each share of the pot."""
        added = self.step * (sizes > 0) if self.step else 2 * sizes * stakes[:, None]
        return np.asarray(np.minimum(stakes[:, None] + added, self.cap))


class Lines(NamedTuple):
    """Some moves of ours, and how they are answered. None of this depends on the cards."""

    ours: Floats  # [line, 1, 1]: our stake after the move
    theirs: Floats  # [line, 1, 1]: theirs before they answer
    free: Floats  # [line, 1, 1]: the chance that they do not answer as modelled
    answers: Floats  # [line, choice, level]
    stakes: Floats  # [line, choice but a fold]: theirs after it
    premiums: Floats  # [line, choice but a fold, 1, 1]: what those stakes add to the risk

    @classmethod
    def of(
        cls, model: Model, round_: Round, ours: Floats, theirs: Floats, raises: int, closes: bool
    ) -> "Lines":
        """After so many raises, and where a call of ours may be what `closes` the round."""
        bets = (ours - theirs) / (2 * theirs)
        faced = bets > 0
        can_raise = (ours < round_.cap) & (raises + faced < round_.most_raises) & (faced >= closes)
        spots = features(round_.setting, bets, raises + 1, 2 * theirs)
        answers = model.thresholds.choices(spots, faced, can_raise).astype("f")
        free = 1 - model.confidence(round_.number, bets)
        ours_, theirs_, free = np.array([ours, theirs, free], dtype="f")[..., None, None]
        stakes = round_.raised(ours, _THEIR_SIZES).astype("f")
        premiums = round_.premium(theirs[:, None], stakes).astype("f")
        return cls(ours_, theirs_, free, answers, stakes, premiums[..., None, None])


class Ending(NamedTuple):
    """What is left when a round's betting is over."""

    equity: Floats  # [our holding, their level]
    # (stakes [line], their ranges [line, level]) -> what the betting of later rounds adds
    later: Callable[[Floats, Floats], Floats] | None


def exchange(lines: Lines, ending: Ending, public: Floats, private: Floats) -> Floats:
    """[line, our holding, their level]: we move, they answer, and we call or fold to a raise.

    Their range is `public` [line, level] to the table, which is what later rounds are planned for,
    and `private` [line, our holding, level] to us. An axis of either may have length 1.
    """
    ours, theirs, free, answers, stakes, premiums = lines
    showdown = Chances(0, win := ending.equity, lose := 1 - win)
    folds, calls, raises = answers[:, FOLDS, None], answers[:, CALLS, None], answers[:, RAISES:]
    raising = Stakes(2 * theirs, 0, added := ours - theirs)
    values = np.asarray(expected_value(Chances(folds, calls * win, calls * lose), raising))
    matched, raised = ours[..., None], stakes[:, 1:, None, None]
    calling = np.asarray(expected_value(showdown, Stakes(matched + raised, raised - matched, 0)))
    values -= (1 - folds) * premiums[:, 0]
    calling -= premiums[:, 1:] - premiums[:, :1]
    if ending.later:
        staying = (public[:, None] * answers[:, CALLS:]).reshape(-1, LEVELS)
        gains = ending.later(stakes.ravel(), staying).reshape(*stakes.shape, *win.shape)
        values += calls * gains[:, 0]
        calling += gains[:, 1:]
    raisers = (
        raises[:, :, None]
        * (np.vecdot(calling, private[:, None] * raises[:, :, None]) > 0)[..., None]
    )
    values += (calling * raisers).sum(axis=1) - added * raises.sum(axis=1, keepdims=True)

    # A free opponent stays only when that suits their holding.
    worst = np.minimum(expected_value(showdown, raising) - premiums[:, 0], 2 * theirs)
    return np.asarray(values + free * (worst - values))


class Plan:
    """What the betting of later rounds is worth."""

    def __init__(self, model: Model, rounds: tuple[Round, ...]) -> None:
        self._model, self._stakes = model, np.geomspace(1, rounds[0].cap, _STAKES)
        # By round: the gain once it is over [stake and range, our level, their level], the share
        # of holdings below each level, and the mean of that in each range.
        self._after: dict[int, tuple[Floats, Floats, Floats]] = {}
        common = [model.drift.first]
        for step in model.drift.steps:
            common.append(common[-1] @ step)
        equity: Floats = np.tri(LEVELS, dtype="f") - np.eye(LEVELS, dtype="f") / 2
        for round_ in reversed(rounds):
            before = round_.number - 1
            step, ranks = model.drift.steps[before].astype("f"), common[before].cumsum()
            ranks -= common[before] / 2
            ranges = common[before] * np.exp(np.outer(_TILTS, ranks))
            ranges /= ranges.sum(axis=1, keepdims=True)
            ending = self.ending(round_.number, round_.cap, slice(None), equity)
            gains = self._gains(round_, ending, (ranges @ step).astype("f"))
            self._after[before] = step @ gains @ step.T, ranks, ranges @ ranks
            equity = step @ equity @ step.T

    def ending(self, number: int, cap: float, our_levels: Ints | slice, equity: Floats) -> Ending:
        """After round `number`, for holdings at these levels and a real all-in of `cap`."""
        if number not in self._after:
            return Ending(equity, None)
        gains, ranks, means = self._after[number]
        table, scale = gains[:, our_levels].reshape(len(gains), -1), cap / self._stakes[-1]

        def later(stakes: Floats, ranges: Floats) -> Floats:
            by_stake = scale * _blend(stakes / scale, self._stakes)[:, :-1]  # all-in gains nothing
            by_range = _blend(ranges @ ranks / (ranges.sum(axis=1) + 1e-30), means)
            blend = (by_stake[..., None] * by_range[:, None]).reshape(len(stakes), -1)
            return np.asarray(blend.astype("f") @ table)

        return Ending(equity, later)

    def _gains(self, round_: Round, ending: Ending, ranges: Floats) -> Floats:
        """[stake and range, our level, their level]: the value of a round, above checking down."""
        stakes, ranges = (
            np.repeat(self._stakes[:-1], len(ranges)),
            np.tile(ranges, (_STAKES - 1, 1)),
        )
        if round_.setting.in_position:
            values = self._best(round_, ending, stakes, stakes, ranges, raises=0)
        else:
            first = Lines.of(self._model, round_, stakes, stakes, raises=0, closes=False)
            checks, bets = first.answers[:, CALLS], first.answers[:, RAISES:]
            values = checks[:, None] * self._best(
                round_, ending, stakes, stakes, ranges * checks, 0
            )
            ours, theirs = np.repeat(stakes, len(RAISE_SIZES)), first.stakes[:, 1:].ravel()
            bettors = (ranges[:, None] * bets).reshape(-1, LEVELS)
            faced = self._best(round_, ending, ours, theirs, bettors, raises=1)
            values += (faced.reshape(*bets.shape, LEVELS) * bets[:, :, None]).sum(axis=1)
        return np.asarray(values - 2 * stakes[:, None, None] * ending.equity, dtype="f")

    def _best(
        self,
        round_: Round,
        ending: Ending,
        ours: Floats,
        theirs: Floats,
        ranges: Floats,
        raises: int,
    ) -> Floats:
        """[line, our level, their level], above folding: what each of our levels does best with."""
        sizes = (_RAISES if raises else _BETS) * (raises < round_.most_raises)
        moves = round_.raised(theirs, sizes).ravel(), np.repeat(theirs, len(sizes))
        lines = Lines.of(self._model, round_, *moves, raises, not round_.setting.in_position)
        each = np.repeat(ranges, len(sizes), axis=0)
        options = exchange(lines, ending, each, each[:, None]).reshape(
            len(ours), -1, LEVELS, LEVELS
        )
        best = np.vecdot(options, ranges[:, None, None]).argmax(axis=1)
        values = options[np.arange(len(best))[:, None], best, np.arange(LEVELS)]
        values -= (theirs - ours + round_.premium(ours, theirs))[:, None, None]
        return np.asarray(values * (np.vecdot(values, ranges[:, None]) > 0)[..., None])


plan_against = lru_cache(maxsize=64)(Plan)


def _blend(points: Floats, grid: Floats) -> Floats:
    """[point, grid point]: the weights of linear interpolation."""
    steps = np.arange(len(grid))
    return np.asarray(np.maximum(1 - abs(np.interp(points, grid, steps)[:, None] - steps), 0))
