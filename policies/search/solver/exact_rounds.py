"""Rounds in which every holding is a hand of its own, with exact card removal."""

from collections.abc import Sequence

import numpy as np

from regretless.games.cards import Cards
from regretless.games.holdings import Holdings
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.strength.evaluator import strengths_on
from regretless.games.support.arrays import Floats, Ints
from regretless.policies.search.solver import leaf_kernels
from regretless.policies.search.solver.rounds import Round, Walk
from regretless.policies.search.solver.spot import Habits
from regretless.policies.solving.showdown import CARD_SLOTS, two_cards
from regretless.policies.solving.tree import RoundTree


def unblocked_shuffled(holdings: Holdings, board: Cards) -> Ints:
    """Sums by card run half again as fast when neighbouring hands seldom share a card."""
    return np.random.default_rng(0).permutation(np.flatnonzero(holdings.unblocked(board)))


class ExactRound(Round):
    """Values folds. Its hands are the holdings that `order` lists."""

    def __init__(self, tree: RoundTree, holdings: Holdings, board: Cards, order: Ints) -> None:
        super().__init__(tree, len(order))
        self.board, self.order = board, order
        self._cards = two_cards(holdings.cards[order])
        self._by_card = np.zeros(CARD_SLOTS, dtype=np.float32)

    def modelled_strategy(
        self, habits: Habits, state: Betting, actions: Sequence[Action]
    ) -> Floats:
        return habits(state, self.board, actions)[:, self.order]

    def value_folds(self, walk: Walk) -> None:
        folds, payoffs = self.tree.folds, self.tree.fold_payoffs[walk.player]
        facing = self.facing(walk, folds)
        leaf_kernels.value_folds(self._cards, facing, folds, payoffs, self.values, self._by_card)


class LastRound(ExactRound):
    """The river. Hands are sorted from the weakest."""

    def __init__(self, tree: RoundTree, holdings: Holdings, board: Cards) -> None:
        strengths = strengths_on(holdings, np.array([board], dtype=np.uint8))[0]
        order = unblocked_shuffled(holdings, board)
        order = order[np.argsort(strengths[order], kind="stable")]
        super().__init__(tree, holdings, board, order)
        self._strengths = strengths[order]

    def value_leaves(self, walk: Walk) -> float:
        self.value_folds(walk)
        ends, stakes = self.tree.ends, self.tree.stakes
        facing = self.facing(walk, ends)
        leaf_kernels.value_showdowns(
            self._cards, self._strengths, facing, ends, stakes, self.values, self._by_card
        )
        return 0.0


class RoundBeforeLast(ExactRound):
    """Followed by one more card, and by a whole last round for each card that it may be."""

    def __init__(
        self, tree: RoundTree, next_round: RoundTree, holdings: Holdings, board: Cards
    ) -> None:
        super().__init__(tree, holdings, board, np.flatnonzero(holdings.unblocked(board)))
        unseen = [card for card in holdings.deck if card not in board]
        self._chance = 1 / (len(unseen) - 2 * holdings.cards.shape[1])
        rounds = [LastRound(next_round, holdings, (*board, card)) for card in unseen]
        self._next = [(last, np.searchsorted(self.order, last.order)) for last in rounds]

    def spread(self, player: int, ranges: Floats, step: float) -> None:
        super().spread(player, ranges, step)
        arriving = self.reach_at(player, self.tree.ends)
        for last, hands in self._next:
            last.spread(player, arriving[:, hands], step)

    def follow(self, player: int, habits: Habits, ranges: Floats) -> None:
        super().follow(player, habits, ranges)
        arriving = self.modelled[player][self.tree.ends]
        for last, hands in self._next:
            last.follow(player, habits, arriving[:, hands])

    def value_leaves(self, walk: Walk) -> float:
        self.value_folds(walk)
        ends = self.tree.ends
        gain, totals = 0.0, np.zeros((len(ends), len(self.order)), dtype=np.float32)
        for last, hands in self._next:
            gain += last.walk(walk)
            totals[:, hands] += last.values[: len(ends)]
        self.values[ends] = self._chance * totals
        return float(self._chance) * gain
