"""Exact values and best responses in small two-player games, for any policy."""

from collections.abc import Mapping
from itertools import combinations
from math import comb

import numpy as np

from regretless.games.cards import Cards
from regretless.games.policy import Context, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.game import Game
from regretless.games.rules.pots import paid_in
from regretless.games.strength.evaluator import strengths_on
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.view import View

MAX_STATES = 300_000
MAX_HOLDINGS = 400


def is_tractable(game: Game) -> bool:
    """Whether the cards allow exact answers. Deep no-limit betting may still be refused."""
    return game.players == 2 and game.is_small and len(game.holdings) <= MAX_HOLDINGS


def exploitability(policy: Policy, game: Game) -> float:
    """What a best response wins from `policy`, in chips a hand over both seats: NashConv / 2."""
    return sum(best_response_value(policy, game, position) for position in (0, 1)) / 2


def best_response_value(policy: Policy, game: Game, position: int) -> float:
    """The most that a player at `position` can win from `policy` in the other."""
    return _Walk(game, position, {1 - position: policy}).value()


def expected_value(first: Policy, second: Policy, game: Game) -> float:
    """What `first` wins from `second`, in chips a hand over both seats."""
    return sum(position_value(first, second, game, position) for position in (0, 1)) / 2


def position_value(first: Policy, second: Policy, game: Game, position: int) -> float:
    """What `first` wins at `position`."""
    return _Walk(game, position, {position: first, 1 - position: second}).value()


class _Walk:
    """Carries the opponent's reach down the tree, and values by our holding back up."""

    def __init__(self, game: Game, position: int, policies: Mapping[int, Policy]) -> None:
        if not is_tractable(game):
            raise BadInput(f"{game.describe()} is too big for an exact answer")
        self.game, self.position, self.policies = game, position, policies
        self.holdings, self.context, self.states = game.holdings, Context.seeded(0), 0
        self.apart = ((self.holdings.masks[:, None] & self.holdings.masks) == 0).astype(float)
        for policy in policies.values():
            policy.prepare(game)

    def value(self) -> float:
        reach = np.full(len(self.holdings), 1 / self.apart.sum())
        return float(self._values(Betting(self.game), (), 0, reach).sum())

    def _values(self, betting: Betting, board: Cards, street: int, reach: Floats) -> Floats:
        self.states += 1
        if self.states > MAX_STATES:
            raise BadInput(f"the betting has over {MAX_STATES:,} states: too big to walk exactly")
        if not reach.any():
            return reach
        if street < betting.round:
            return self._dealt(betting, board, street + 1, reach)
        if betting.finished:
            return self._payoffs(betting, board, reach)

        def after(action: Action, reach: Floats) -> Floats:
            return self._values(betting.after(action), board, street, reach)

        if betting.actor not in self.policies:
            return np.asarray(np.max([after(it, reach) for it in _every_action(betting)], axis=0))
        actions, chances = self._strategy(betting, board)
        taken = [pair for pair in zip(actions, chances.T, strict=True) if pair[1].any()]
        if betting.actor == self.position:
            return np.asarray(sum(chance * after(action, reach) for action, chance in taken))
        return np.asarray(sum(after(action, reach * chance) for action, chance in taken))

    def _strategy(self, betting: Betting, board: Cards) -> Strategy:
        spot = View(betting, betting.actor, (), board, names=("first", "second"))
        actions, chances = self.policies[betting.actor].strategy(spot, self.context)
        return Strategy(actions, np.where(self.holdings.unblocked(board)[:, None], chances, 0))

    def _dealt(self, betting: Betting, board: Cards, street: int, reach: Floats) -> Floats:
        deck = [card for card in self.holdings.deck if card not in board]
        count, total = self.game.board_cards[street], np.zeros(len(reach))
        for cards in combinations(deck, count):
            free = self.holdings.unblocked(cards)
            total += free * self._values(betting, board + cards, street, reach * free)
        return total / comb(len(deck) - 2 * self.game.hole_cards, count)

    def _payoffs(self, betting: Betting, board: Cards, reach: Floats) -> Floats:
        paid = paid_in(betting)
        if not betting.showdown:
            won = (
                paid[1 - self.position]
                if self.position in betting.unfolded
                else -paid[self.position]
            )
            return np.asarray(won * (self.apart @ reach))
        strengths = strengths_on(self.holdings, np.array([board], dtype=int))[0].astype(int)
        return np.asarray(
            min(paid) * (self.apart * np.sign(strengths[:, None] - strengths)) @ reach
        )


def _every_action(betting: Betting) -> list[Action]:
    totals = range(betting.min_raise, betting.max_raise + 1) if betting.max_raise else range(0)
    if len(totals) > MAX_STATES:
        raise BadInput("the stacks are too deep to try every bet size")
    return [*([FOLD] if betting.to_call else []), CALL, *map(raise_to, totals)]
