"""One exchange of bets against one modelled opponent: we bet or check, they answer, we close.

A stake is what a player stands to lose, in big blinds: their chips in the pot and half the dead
money. A value is the net result of the hand, by our holding and the opponent's level.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from games.support.arrays import Floats
from policies.opponents.levels import LEVELS
from policies.opponents.profile import Doubt
from policies.opponents.spots import CALLS, FOLDS, RAISE_SIZES, RAISES, Setting, features
from policies.opponents.thresholds import Thresholds

_THEIR_SIZES = np.array([0, *RAISE_SIZES])  # a call, then each raise

# (stakes [line], their ranges [line, level]) -> [line, our holding, their level]
Later = Callable[[Floats, Floats], Floats]


class Round(NamedTuple):
    """A betting round as the lookahead sees it."""

    model: Thresholds
    doubt: Doubt
    setting: Setting  # the opponent's
    number: int
    cap: float  # the stake of an all-in
    step: float  # the size of a limit raise; 0 in no-limit
    most_raises: int
    edge: Floats  # [our holding, their level]: win less lose, at a showdown
    later: Later | None  # what the betting of later rounds adds

    def raised(self, stakes: Floats, sizes: Floats) -> Floats:
        """[line, size]: the stake after raising by each share of the pot, of which 0 is a call."""
        stakes = stakes[:, None]
        added = self.step * (sizes > 0) if self.step else 2 * sizes * stakes
        return np.asarray(np.minimum(stakes + added, self.cap))

    def closed(self, stakes: Floats, ranges: Floats) -> Floats:
        """[line, our holding, their level]: the value once the round ends at these stakes."""
        values = stakes.astype(self.edge.dtype)[:, None, None] * self.edge
        if self.later is not None:
            values += self.later(stakes, ranges)
        return np.asarray(values)

    def answers(self, ours: Floats, theirs: Floats, raises: int) -> Floats:
        """[line, choice, level]: what they do at these stakes, after so many raises."""
        bets = (ours - theirs) / (2 * theirs)
        can_raise = (ours < self.cap) & (raises + (bets > 0) < self.most_raises)
        spots = features(self.setting, bets, raises + 1, 2 * theirs)
        return self.model.choices(spots, bets > 0, can_raise)

    def exchange(self, ours: Floats, theirs: Floats, ranges: Floats, raises: int) -> Floats:
        """[line, our holding, their level]: the value of putting our stake to `ours`.

        They may fold, call or raise, and a raise is then called or folded to, whichever is worth
        more. `ranges` is [line, our holding or 1, level], and `raises` came before our move.
        """
        answers = self.answers(ours, theirs, raises).astype(self.edge.dtype)
        staying, stakes = answers[:, CALLS:], self.raised(ours, _THEIR_SIZES)
        # Later rounds are planned against the range that the table sees, not knowing our cards.
        seen = ranges[:, :1] * staying
        ends = self.closed(stakes.ravel(), seen.reshape(-1, LEVELS))
        ends = ends.reshape(*stakes.shape, *self.edge.shape)

        reraised, folding = ends[:, 1:], -ours.astype(self.edge.dtype)[:, None, None, None]
        gains = weigh(
            reraised - folding, ranges[:, None, -len(self.edge) :] * answers[:, RAISES:, None]
        )
        np.copyto(reraised, folding, where=gains[..., None] < 0)
        values = np.einsum("ncmk,nck->nmk", ends, staying)
        values += (answers[:, FOLDS] * theirs[:, None])[:, None]

        # Allow for the model being wrong: then they stay only when that suits their holding.
        bets = (ours - theirs) / (2 * theirs)
        doubt = (self.doubt.of(self.number, bets) * (bets > 0))[:, None, None]
        worst = np.minimum(ours[:, None, None] * self.edge, theirs[:, None, None])
        return np.asarray(values + doubt * (worst - values), dtype=self.edge.dtype)


def weigh(values: Floats, ranges: Floats) -> Floats:
    """Sum over the opponent's levels."""
    return np.asarray(np.einsum("...k,...k->...", values, ranges))
