"""One exchange of bets against one modelled opponent: we bet or check, they answer, we close.

A stake is what a player stands to lose, in big blinds: their chips in the pot and half the dead
money. A value is the net result of the hand, by our holding and the opponent's level.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from regretless.games.support.arrays import Floats
from regretless.games.support.jit import accelerated
from regretless.policies.opponents.doubt import Doubt
from regretless.policies.opponents.levels import LEVELS
from regretless.policies.opponents.spots import CALLS, FOLDS, RAISE_SIZES, RAISES, Setting, features
from regretless.policies.opponents.thresholds import Thresholds

_THEIR_SIZES = np.array([0, *RAISE_SIZES])  # a call, then each raise

# (stakes [line], their ranges [line, level]) -> [line, our holding, their level]
Later = Callable[[Floats, Floats], Floats]


class Lines(NamedTuple):
    """Some moves of ours, and how they are answered. None of this depends on the cards."""

    ours: Floats  # [line, 1, 1]: our stake after the move
    theirs: Floats  # [line, 1, 1]: their stake before they answer
    answers: Floats  # [line, choice, level]
    stakes: Floats  # [line, choice but a fold]: their stake after it
    doubt: Floats  # [line, 1, 1]


class Round(NamedTuple):
    """A betting round against one opponent."""

    model: Thresholds
    doubt: Doubt
    setting: Setting  # the opponent's
    number: int
    cap: float  # the stake of an all-in
    step: float  # the size of a limit raise; 0 in no-limit
    most_raises: int

    def raised(self, stakes: Floats, sizes: Floats) -> Floats:
        """[line, size]: the stake after raising by each share of the pot, of which 0 is a call."""
        stakes = stakes[:, None]
        added = self.step * (sizes > 0) if self.step else 2 * sizes * stakes
        return np.asarray(np.minimum(stakes + added, self.cap))

    def lines(self, ours: Floats, theirs: Floats, raises: int, call_closes: bool = False) -> Lines:
        """Putting our stake to `ours`, after so many raises. A call may end the round."""
        bets = (ours - theirs) / (2 * theirs)
        faced = bets > 0
        can_raise = (ours < self.cap) & (raises + faced < self.most_raises)
        spots = features(self.setting, bets, raises + 1, 2 * theirs)
        answers = self.model.choices(spots, faced, can_raise & faced if call_closes else can_raise)
        amounts = np.array([ours, theirs, self.doubt.of(self.number, bets) * faced], dtype="f")
        ours_, theirs_, doubt = amounts[..., None, None]
        return Lines(ours_, theirs_, answers.astype("f"), self.raised(ours, _THEIR_SIZES), doubt)


class Ending(NamedTuple):
    """What is left when a round's betting is over."""

    edge: Floats  # [our holding, their level]: win less lose, at a showdown
    later: Later | None  # what the betting of later rounds adds

    def values(self, stakes: Floats, ranges: Floats) -> Floats:
        """[line, our holding, their level], for matched stakes."""
        values = stakes.astype("f")[:, None, None] * self.edge
        if self.later is not None:
            values += self.later(stakes, ranges)
        return np.asarray(values)


def exchange(lines: Lines, ending: Ending, public: Floats, private: Floats) -> Floats:
    """[line, our holding, their level]: the value of each line, facing a raise as suits us best.

    Their range is `public` [line, level] to the table, which is what later rounds are planned for,
    and `private` [line, our holding, level] to us. An axis of either may have length 1.
    """
    staying = public[:, None] * lines.answers[:, CALLS:]
    ends = ending.values(lines.stakes.ravel(), staying.reshape(-1, LEVELS))
    ends = ends.reshape(*lines.stakes.shape, *ending.edge.shape)
    return _close(lines, ends, ending.edge, private)


def _close(lines: Lines, ends: Floats, edge: Floats, private: Floats) -> Floats:
    """`ends` is [line, choice but a fold, our holding, their level], if the stakes are matched."""
    if accelerated():
        from regretless.policies.agent import kernels

        return kernels.close(lines, ends, edge, np.ascontiguousarray(private, dtype="f"))
    reraised, folding = ends[:, 1:], -lines.ours[..., None]
    calling = weigh(reraised - folding, private[:, None] * lines.answers[:, RAISES:, None])
    np.copyto(reraised, folding, where=calling[..., None] < 0)
    values = np.einsum("ncmk,nck->nmk", ends, lines.answers[:, CALLS:])
    values += lines.answers[:, FOLDS, None] * lines.theirs

    # Where the model is wrong, they stay only when that suits their holding.
    worst = np.minimum(lines.ours * edge, lines.theirs)
    return np.asarray(values + lines.doubt * (worst - values))


def weigh(values: Floats, ranges: Floats) -> Floats:
    """Sum over the opponent's levels."""
    return np.asarray(np.vecdot(values, ranges))
