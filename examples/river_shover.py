"""A policy that builds on the blueprint: it shoves the river against players who rarely fold.

regretless match examples/river_shover.py:RiverShover call --hands 2000
"""

from collections import Counter

from regretless import (
    FOLD,
    Context,
    Decision,
    Game,
    HandRecord,
    Policy,
    View,
    equity,
    load_policy,
    raise_to,
)


class RiverShover(Policy):
    def __init__(self, strength: float = 0.8) -> None:  # river_shover.py:RiverShover,strength=0.9
        self.blueprint = load_policy("blueprint")
        self.strength = strength
        self.bets_faced: Counter[str] = Counter()
        self.folds: Counter[str] = Counter()

    def prepare(self, game: Game) -> None:
        self.blueprint.prepare(game)

    def decide(self, view: View, context: Context) -> Decision:
        if len(view.board) == 5 and view.can_raise and self.rarely_folds(view):
            share = equity(view.game, view.hole, view.board)
            if share >= self.strength:
                return Decision({raise_to(view.max_raise): 1.0}, reasons={"equity": share})
        return self.blueprint.decide(view, context)

    def observe(self, hand: HandRecord, position: int) -> None:
        for view, action in hand.turns():
            if view.position != position and view.board and view.to_call:
                self.bets_faced[hand.names[view.position]] += 1
                self.folds[hand.names[view.position]] += action == FOLD

    def rarely_folds(self, view: View) -> bool:
        others = [view.names[at] for at in view.betting.unfolded if at != view.position]
        faced = self.bets_faced
        return all(faced[name] >= 20 and self.folds[name] < 0.1 * faced[name] for name in others)
