"""Luck at any table, valued over deals that fit the hand as well as the real one does.

Card removal ties the ranges of three players together, so they cannot be summed one by one. We
draw whole deals from them instead, and put the real deal among those. Nothing then tells it from
the rest, so a weighted mean over them all is right on average, however few they are. When to draw
afresh, and how many, must depend on the ranges alone: a rule that saw the deals would bias it.
"""

from collections.abc import Sequence

import numpy as np

from regretless.bot.arena.variance import terms
from regretless.bot.arena.variance.deals import possible_deals
from regretless.bot.arena.variance.strategies import Strategies
from regretless.games.policy import Strategy
from regretless.games.rules.actions import CALL, Action
from regretless.games.rules.betting import Betting
from regretless.games.rules.pots import paid_in, side_pots
from regretless.games.support.arrays import Bools, Floats
from regretless.policies.expected_value import spots_to_answer

_RUN_OUTS = 48  # where every player's cards are taken as they fell
_DEALS_PER_BIG_BLIND, _FEWEST_DEALS, _MOST_DEALS = 40, 200, 4000  # by the size of the pot
_WORN_OUT = 0.25  # draw afresh when the actions have left about this share of the deals


def luck_at_any_table(
    strategies: Strategies, by_equity: Sequence[float], sampler: np.random.Generator
) -> Floats:
    """[position, term]."""
    return _Walk(strategies, sampler).run(by_equity)


class _Walk:
    """Follows one hand, keeping each deal's weight given what has been seen."""

    def __init__(self, strategies: Strategies, sampler: np.random.Generator) -> None:
        self.strategies, self.hand, self.sampler = strategies, strategies.hand, sampler
        game = self.hand.game
        self.ranges = {
            at: np.ones(len(game.holdings)) for at in range(game.players) if strategies.known[at]
        }
        self.found = np.zeros((game.players, terms.TERMS))
        self._answers: dict[Betting, dict[int, Floats | None]] = {}
        self._draw(Betting(game), 0)

    def run(self, by_equity: Sequence[float]) -> Floats:
        game, end = self.hand.game, self.hand.betting
        # Before the deal everyone's share is equal, so this value is all luck.
        shares = self.deals.shares(np.ones((game.players, 1), bool)) @ self.weights
        stake = terms.TYPICAL_STAKE * game.big_blind
        self.found[:, terms.CARDS] = stake * (game.players * shares - 1)
        for step, (before, action) in enumerate(end.steps()):
            if before.round > self.round:
                earlier = self._worth(before, self.weights)
                self._draw(before, before.round)
                luck = self._worth(before, self.weights) - earlier
                self.found[:, terms.CARDS + before.round] += luck
            self._act(before, action, self.strategies.played(step, before, action))
        ranged = end.showdown and any(at in self.ranges for at in end.unfolded)
        self.found[:, terms.OUTCOME] = self._showdown(end) if ranged else by_equity
        return self.found

    def _draw(self, betting: Betting, street: int) -> None:
        """Those who have folded keep their real cards from here on, which makes drawing cheap."""
        game = betting.game
        board = self.hand.board[: game.board_size[street]]
        free = game.holdings.unblocked(board)
        self.ranges = {at: it * free for at, it in self.ranges.items() if at in betting.unfolded}
        wanted = _DEALS_PER_BIG_BLIND * betting.pot // game.big_blind
        most = min(max(wanted, _FEWEST_DEALS), _MOST_DEALS) if self.ranges else _RUN_OUTS
        self.deals = possible_deals(game, self.hand.holes, board, self.ranges, most, self.sampler)
        self.weights, self.round, self.left = self.deals.weights, street, 1.0
        self.dice = self.sampler.random(self.deals.holdings.shape)

    def _act(self, betting: Betting, action: Action, strategy: Strategy) -> None:
        actor, (actions, chances) = betting.actor, strategy
        taken = actions.index(action)
        if actor in self.ranges:
            narrowed = self.ranges[actor] * chances[:, taken]
            self.left *= narrowed.sum() / self.ranges[actor].sum()
            self.ranges[actor] = narrowed / narrowed.max()
            chances = chances[self.deals.holdings[actor]]
        branches = chances.T * self.weights
        masses = branches.sum(axis=1)
        self.weights = branches[taken] / masses[taken]
        if len(actions) == 1:
            return
        for index in np.flatnonzero(masses).tolist():
            self.found -= self._values(betting, actions[index], branches[index] / masses.sum())
        if self.left < _WORN_OUT:
            self._draw(betting.after(action), betting.round)
        self.found += self._values(betting, action, self.weights)

    def _values(self, betting: Betting, action: Action, weights: Floats) -> Floats:
        """[position, term]: what `action` is worth, summed over the deals."""
        values = np.zeros(self.found.shape)
        plain = self._worth(betting.after(CALL if action.kind == "r" else action), weights)
        values[:, terms.CHOICE + betting.round] = plain
        if action.kind != "r":
            return values
        raised = betting.after(action)
        folds = self._folds(raised)
        strangers = [at for at, chances in folds.items() if chances is None]
        if_called = self._worth(raised, weights)
        if_folded = self._worth(raised, weights, strangers) if strangers else if_called
        answered = len(strangers) < len(folds)
        values[:, terms.ANSWERED if answered else terms.FOLDED] = if_folded - plain
        values[:, terms.CALLED] = if_called - (if_folded if answered else plain)
        return values

    def _folds(self, betting: Betting) -> dict[int, Floats | None]:
        if betting not in self._answers:
            spots = spots_to_answer(betting)
            self._answers[betting] = {spot.actor: self.strategies.folds(spot) for spot in spots}
        return self._answers[betting]

    def _worth(self, betting: Betting, weights: Floats, folding: Sequence[int] = ()) -> Floats:
        """By position, if the bet is answered and the hand is checked down.

        A player whose answer is not known calls, unless they are among `folding`.
        """
        staying = _among(betting, [at for at in betting.unfolded if at not in folding])
        for at, folds in self._folds(betting).items():
            if folds is not None:
                staying = staying | np.zeros(len(weights), bool)
                staying[at] = self.dice[at] >= folds[self.deals.holdings[at]]
        called = np.minimum(betting.game.all_in, betting.top)
        paid = np.where(staying, called[:, None], np.array(betting.put)[:, None])
        pots = paid.sum(axis=0) + (betting.pot - sum(betting.put))
        return np.asarray((self.deals.shares(staying) * pots - paid) @ weights)

    def _showdown(self, end: Betting) -> Floats:
        net = -np.array(paid_in(end), dtype=float)
        for chips, contenders in side_pots(end):
            net += chips * self.deals.shares(_among(end, contenders)) @ self.weights
        return net


def _among(betting: Betting, positions: Sequence[int]) -> Bools:
    """[position, 1]."""
    return np.array([[at in positions] for at in range(betting.game.players)])
