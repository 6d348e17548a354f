"""Opponents for testing the agent that its threshold model does not describe."""

import numpy as np

from regretless.games.policy import Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.strength.board import quick_win_rates
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.sparring.baselines import AlwaysCall


class Bent(Policy):
    """The blueprint, with a quarter of its probability moved to folding, calling or raising."""

    SHARE = 0.25

    def __init__(self, toward):
        self.toward, self.blueprint = toward, BlueprintPolicy()

    def decide(self, view, context):
        return Decision(self._bend(view, self.blueprint.decide(view, context).probabilities))

    def strategy(self, view, context):
        actions, table = self.blueprint.strategy(view, context)
        mix = self._bend(view, dict(zip(actions, table.T, strict=True)))
        return Strategy(tuple(mix), np.column_stack(np.broadcast_arrays(*mix.values())))

    def _bend(self, view, mix):
        if self.toward == "fold" and not view.to_call:
            return mix
        habit = {"fold": FOLD, "call": CALL, "raise": view.pot_raise(0.75)}[self.toward]
        bent = {action: chance * (1 - self.SHARE) for action, chance in mix.items()}
        return bent | {habit: bent.get(habit, 0.0) + self.SHARE}


class Trapper(Policy):
    """The counter to whoever milks a calling station.

    It looks like one, but pays off a large bet only with a very strong hand, and steals the pots
    that are checked to it on the river.
    """

    def decide(self, view, context):
        rate = quick_win_rates(view.game, view.board)[view.game.holdings.index(view.hole)]
        if view.to_call > view.pot - view.to_call - 1 and view.to_call > 3 * view.game.big_blind:
            return Decision.always(CALL if rate > (0.88 if view.board else 0.66) else FOLD)
        steals = view.round == view.game.rounds - 1 and not view.to_call and view.position == 1
        return Decision.always(view.pot_raise(0.75) if steals else CALL)


class Switcher(Policy):
    """A calling station who turns into another player."""

    def __init__(self, make_later, after):
        self.now, self.later, self.left = AlwaysCall(), make_later(), after

    def decide(self, view, context):
        return self.now.decide(view, context)

    def observe(self, hand, position):
        self.left -= 1
        if not self.left:
            self.now = self.later
