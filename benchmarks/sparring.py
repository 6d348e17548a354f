"""Opponents for testing the agent that its threshold model does not describe."""

import numpy as np

from regretless.games.policy import Decision, Policy, Strategy
from regretless.games.rules.actions import CALL, FOLD
from regretless.games.strength.board import quick_win_rates
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.sparring.baselines import AlwaysCall
from regretless.policies.sparring.types import TightPassive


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


class Adapter(Policy):
    """The blueprint, set against how often its opponent has lately raised and folded.

    It folds more to someone who seldom raises, calls and re-raises someone who often does, and
    bluffs someone who folds too much. At first it takes us for timid, which invites an attack.
    """

    SOUND_RAISES = (0.42, 0.29, 0.27, 0.32)  # the blueprint against itself, by street
    SOUND_FOLDS = (0.32, 0.37, 0.40, 0.48)
    STEP = 0.03  # of a running frequency, at each chance

    def __init__(self):
        self.blueprint = BlueprintPolicy()
        self.raises, self.folds = np.array(self.SOUND_RAISES) / 3, np.array(self.SOUND_FOLDS)

    def decide(self, view, context):
        mix = dict(self.blueprint.decide(view, context).probabilities)
        rate = quick_win_rates(view.game, view.board)[view.game.holdings.index(view.hole)]
        wildness = self.raises[view.round] / self.SOUND_RAISES[view.round] - 1
        timidity = self.folds[view.round] / self.SOUND_FOLDS[view.round] - 1
        usual_bet = 0 < view.to_call <= view.pot - view.to_call
        if view.to_call and rate < 0.7:
            _move(mix, CALL, FOLD, -wildness)
        if usual_bet and rate > 0.35:
            _move(mix, FOLD, CALL, wildness)
        if usual_bet or not view.to_call:
            weakest = FOLD if view.to_call else CALL
            _move(mix, weakest, view.pot_raise(0.75), (timidity + max(wildness, 0) * usual_bet) / 3)
        return Decision(mix)

    def observe(self, hand, position):
        for before, action in hand.betting.steps():
            street = before.round
            if before.actor != position and before.max_raise:
                self.raises[street] += self.STEP * ((action.kind == "r") - self.raises[street])
            if before.actor != position and before.raises:
                self.folds[street] += self.STEP * ((action == FOLD) - self.folds[street])


def _move(mix, source, target, share):
    moved = mix.get(source, 0.0) * min(max(float(share), 0.0), 1.0)
    if moved:
        mix[source] -= moved
        mix[target] = mix.get(target, 0.0) + moved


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


class Baiter(Policy):
    """In cycles: folds too much, which costs little, and then calls and raises the bluffs."""

    def __init__(self, baiting=100, punishing=100):
        self.bait, self.blueprint = TightPassive(), BlueprintPolicy()
        self.hands, self.baiting, self.cycle = 0, baiting, baiting + punishing

    def decide(self, view, context):
        if self.hands % self.cycle < self.baiting:
            return self.bait.decide(view, context)
        mix = dict(self.blueprint.decide(view, context).probabilities)
        if 0 < view.to_call <= view.pot - view.to_call:
            _move(mix, FOLD, view.pot_raise(0.75), 0.3)
            _move(mix, FOLD, CALL, 0.5)
        return Decision(mix)

    def observe(self, hand, position):
        self.hands += 1
