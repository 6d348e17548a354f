"""Players who never look at their cards."""

from abc import abstractmethod

import numpy as np

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD, Action
from regretless.games.rules.betting import Betting
from regretless.games.view import View


class BlindPolicy(Policy):
    """Plays every holding alike."""

    @abstractmethod
    def mix(self, betting: Betting) -> dict[Action, float]: ...

    def decide(self, view: View, context: Context) -> Decision:
        return Decision(self.mix(view.betting))

    def strategy(self, view: View, context: Context) -> Strategy:
        mix = self.mix(view.betting)
        return Strategy(tuple(mix), np.tile(list(mix.values()), (len(view.game.holdings), 1)))


class AlwaysFold(BlindPolicy):
    """Gives up whenever it can, and otherwise checks."""

    def mix(self, betting: Betting) -> dict[Action, float]:
        return {betting.check_or_fold(): 1.0}


class AlwaysCall(BlindPolicy):
    def mix(self, betting: Betting) -> dict[Action, float]:
        return {CALL: 1.0}


class AlwaysRaise(BlindPolicy):
    """Raises the pot, or calls where it may not raise."""

    def mix(self, betting: Betting) -> dict[Action, float]:
        return {betting.pot_raise(1): 1.0}


class RandomPlayer(BlindPolicy):
    """Folds, calls or raises with equal chance, among those that the spot offers.

    A raise is half the pot, the pot, twice the pot or all-in.
    """

    def mix(self, betting: Betting) -> dict[Action, float]:
        passive = (FOLD, CALL) if betting.to_call else (CALL,)
        share = 1 / (len(passive) + bool(betting.max_raise))
        mix = dict.fromkeys(passive, share)
        if betting.max_raise:
            sizes = [*map(betting.pot_raise, (0.5, 1, 2)), betting.nearest_raise(betting.max_raise)]
            for size in sizes:
                mix[size] = mix.get(size, 0.0) + share / len(sizes)
        return mix
