"""Luck heads-up, where a player whose strategy is known is scored with every holding at once.

That player's real cards then play no part, which takes their luck out altogether. A player whose
strategy is not known has a range of one holding.
"""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.variance import terms
from regretless.bot.arena.variance.showdowns import (
    HoleAgainstRange,
    RangeAgainstRange,
    Showdown,
    settled,
)
from regretless.bot.arena.variance.strategies import Strategies
from regretless.games.cards import Cards
from regretless.games.policy import Strategy
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats

# Run-outs for a value function, and for an all-in between two whole ranges.
_FOR_A_HOLE, _FOR_RANGES, _FOR_AN_ALL_IN = 16, 6, 64
_NEGLIGIBLE = 1e-12


def luck_heads_up(strategies: Strategies, sampler: np.random.Generator) -> Floats:
    """The terms of position 0, where at least one strategy is known."""
    return _Walk(strategies, sampler).run()


class _Walk:
    """Follows one hand, keeping each player's range given what has been seen."""

    def __init__(self, strategies: Strategies, sampler: np.random.Generator) -> None:
        self.strategies, self.known, self.sampler = strategies, strategies.known, sampler
        self.hand, self.game = strategies.hand, strategies.hand.game
        self.ranges: list[Floats] = [
            np.ones(len(self.game.holdings) if known else 1) for known in self.known
        ]
        self.found = np.zeros(terms.TERMS)
        self.round, self.board = 0, Cards()
        self.showdown = self._showdown()

    def run(self) -> Floats:
        hand = self.hand
        if not all(self.known):
            self.found[terms.CARDS] = terms.TYPICAL_STAKE * self.game.big_blind * self._lead()
        for step, (before, action) in enumerate(hand.betting.steps()):
            if before.round > self.round:
                self._deal(before)
            self._act(before, action, self.strategies.played(step, before, action))
        self.found[terms.OUTCOME] = self._outcome() if hand.betting.showdown else hand.net[0]
        return self.found

    def _showdown(self, all_in: bool = False) -> Showdown:
        if all(self.known):
            most = _FOR_AN_ALL_IN if all_in else _FOR_RANGES
            return RangeAgainstRange(self.game, self.board, most, self.sampler)
        position = self.known.index(False)
        hole, sample = self.hand.holes[position], None if all_in else _FOR_A_HOLE
        return HoleAgainstRange.of(self.game, position, hole, self.board, sample, self.sampler)

    def _lead(self) -> float:
        """Position 0's chance of winning a showdown, less its chance of losing."""
        weight, lead = self.showdown.meet(0, self.ranges[0][None])
        return float(lead[0] @ self.ranges[1] / (weight[0] @ self.ranges[1]))

    def _deal(self, betting: Betting) -> None:
        lead = self._lead()
        self.round, self.board = betting.round, self.hand.board[: self._shown(betting)]
        free = self.game.holdings.unblocked(self.board)
        for position, known in enumerate(self.known):
            if known:
                self.ranges[position] = self.ranges[position] * free
        self.showdown = self._showdown()
        self.found[terms.CARDS + self.round] = betting.top * (self._lead() - lead)

    def _shown(self, betting: Betting) -> int:
        return self.game.board_size[betting.round]

    def _outcome(self) -> float:
        if self.board != self.hand.board:
            self.showdown = self._showdown(all_in=True)
        return float(settled(self.hand.betting, self._lead()))

    def _act(self, betting: Betting, action: Action, strategy: Strategy) -> None:
        actor = betting.actor
        branches = np.ascontiguousarray(strategy.probabilities.T * self.ranges[actor])
        taken = strategy.actions.index(action)
        if np.count_nonzero(branches.any(axis=1)) > 1:
            self._correct(betting, strategy.actions, branches, taken)
        self.ranges[actor] = branches[taken] / branches[taken].max()

    def _correct(
        self, betting: Betting, actions: Sequence[Action], branches: Floats, taken: int
    ) -> None:
        """Add the luck of the draw among `actions`, each with its branch of the actor's range."""
        actor, rival = betting.actor, self.ranges[1 - betting.actor]
        weights, leads = self.showdown.meet(actor, branches)
        masses = weights @ rival
        values = np.zeros((len(actions), terms.TERMS))
        for index in np.flatnonzero(masses > _NEGLIGIBLE * masses.sum()).tolist():
            weight, lead = (by_holding[index] * rival for by_holding in (weights, leads))
            self._value(betting, actions[index], weight, lead, values[index])
            values[index] /= masses[index]
        luck = terms.luck_of(values, masses / masses.sum(), taken)
        self.found += -luck if actor else luck

    def _value(
        self, betting: Betting, action: Action, weight: Floats, lead: Floats, values: Floats
    ) -> None:
        """Fill in what `action` is worth to the actor, summed over the rival's holdings."""
        top, choice = betting.top, terms.CHOICE + betting.round
        if action.kind == "f":
            values[choice] = -betting.put[betting.actor] * weight.sum()
            return
        values[choice] = plain = top * lead.sum()
        if action.kind == "c":
            return
        if_folded, if_called = top * weight, action.to * lead
        if (folds := self.strategies.folds(betting.after(action))) is not None:
            values[terms.ANSWERED] = if_called.sum() + folds @ (if_folded - if_called) - plain
        else:
            values[terms.JUDGED] = np.minimum(if_folded, if_called).sum() - plain
            values[terms.CALLED] = if_called.sum() - plain
            values[terms.FOLDED] = if_folded.sum() - plain
