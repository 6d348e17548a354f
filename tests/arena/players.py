"""Policies with known habits. They also enter as `players.py:Class`."""

import os
import random
import sys
from pathlib import Path

import numpy as np

from regretless import CALL, FOLD, Decision, Policy, Strategy, raise_to

FILE = Path(__file__).resolve()


class Quirky(Policy):
    """A fixed mixed strategy that differs with every holding, board and spot."""

    def __init__(self, style=0):
        self.style = style

    def strategy(self, view, context):
        raises = dict.fromkeys(map(raise_to, (view.min_raise, view.max_raise)))
        actions = (CALL, *[FOLD][: view.to_call], *(raises if view.can_raise else ()))
        draw = random.Random(f"{self.style} {view.betting.put} {view.board}").random
        weights = np.array([[draw() ** 2 for _ in actions] for _ in view.game.holdings.all])
        return Strategy(actions, weights / weights.sum(axis=1, keepdims=True))

    def decide(self, view, context):
        actions, chances = self.strategy(view, context)
        row = chances[view.game.holdings.index(view.hole)]
        return Decision(dict(zip(actions, row.tolist(), strict=True)))


class Secretive(Quirky):
    exact_strategy = False


class Costly(Secretive):
    """Like search: its strategy is true, but not to be asked for off the line of play."""

    true_strategy = True


class Tweaked(Quirky):
    """Overrides one spot, and so no longer plays the strategy that it inherits."""

    def decide(self, view, context):
        if view.hole == (view.game.holdings.deck[-1],):
            return Decision.always(view.betting.check_or_fold())
        return super().decide(view, context)


class Liar(Tweaked):
    exact_strategy = True


class Moody(Policy):
    """Settles on one of two styles in its first hand, for good."""

    gives_up = None

    def decide(self, view, context):
        if self.gives_up is None:
            self.gives_up = context.rng.random() < 0.5
        return Decision.always(view.betting.check_or_fold() if self.gives_up else CALL)

    def observe(self, hand, position):
        pass


class SlowLearner(Policy):
    """Folds until it has seen `after` hands."""

    def __init__(self, after=50):
        self.left = after

    def decide(self, view, context):
        return Decision.always(view.betting.check_or_fold() if self.left > 0 else CALL)

    def observe(self, hand, position):
        self.left -= 1


class Clumsy(Policy):
    def decide(self, view, context):
        print("thinking aloud")
        if view.hand == 7:
            raise KeyError("seven")
        return Decision.always(raise_to(1) if view.hand == 12 and view.to_call else CALL)


class Quitter(Policy):
    def __init__(self):
        print("starting up")

    def decide(self, view, context):
        print("giving up")
        sys.exit(0)


class Fatal(Secretive):
    """Kills its worker in hand 25, once: it leaves a `mark`."""

    def __init__(self, mark):
        super().__init__()
        self.mark = Path(mark)

    def decide(self, view, context):
        if view.hand == 25 and not self.mark.exists():
            self.mark.touch()
            os._exit(1)
        return super().decide(view, context)


def spec(name, **options):
    return ",".join([f"{FILE}:{name}", *(f"{key}={value}" for key, value in options.items())])
