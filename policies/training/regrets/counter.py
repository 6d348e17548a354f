"""A counter-strategy to a logged player: the data-biased response of Johanson and Bowling (2009).

At each information set the opponent follows their logged frequencies with a probability that grows
with the evidence, and otherwise plays freely. Where the log is silent, the result stays sound.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from regretless.games.holdings import CLASS_OF_HOLDING, PREFLOP_CLASSES
from regretless.games.record import HandRecord
from regretless.games.strength.shipped import preflop_win_rates
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted
from regretless.policies.blueprint.following import TreeFollower
from regretless.policies.blueprint.library import same_structure
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.trainers import SampledTrainer

STRENGTH_BANDS = 6  # a log is far too short to fill hundreds of buckets, so neighbours are pooled
HALF_TRUSTED = 3.0  # the observations at which trust reaches half of its limit


class CounterTrainer(SampledTrainer):
    """Table p holds our strategy at position p, and the opponent's free play at the other."""

    copies = 2

    def __init__(
        self, settings: Settings, jobs: int, hands: Iterable[HandRecord], player: str, trust: float
    ) -> None:
        super().__init__(settings, jobs)
        self.hands = self.decisions = 0
        self._against: dict[str, Any] = {}
        log = hashlib.sha256()
        self._bands = [self._bands_of(street) for street in range(settings.game.rounds)]
        self.model = np.zeros(self.layout.entries, dtype=np.float32)
        for number, counts in self._count(hands, player, log.update).items():
            self._fit(number, counts[self._bands[self.layout.tree.round[number]]], trust)
        digest = log.hexdigest()[:16]
        self._against = {"player": player, "hands": self.hands, "trust": trust, "log": digest}

    @property
    def settings(self) -> Mapping[str, Any]:
        return {**super().settings, "against": self._against}

    def _bands_of(self, street: int) -> Ints:
        """By bucket, its band of strength. Small games keep every bucket apart."""
        count = self.plan.cards.counts[street]
        ranks = np.arange(count)
        if self.exact:
            return ranks
        if not street:
            rates = np.zeros(PREFLOP_CLASSES)
            rates[CLASS_OF_HOLDING] = preflop_win_rates()
            ranks = np.argsort(np.argsort(rates))
        return ranks * STRENGTH_BANDS // count

    def _iterations_behind(self, start: Blueprint) -> int:
        return self._iterations_worth_a_start()  # the start was trained for another opponent

    def _count(
        self, hands: Iterable[HandRecord], player: str, digest: Callable[[bytes], None]
    ) -> dict[int, Floats]:
        """By node, [band, action]: how often the player was seen to do what."""
        start, tree = self.plan.start or self.blueprint(), self.layout.tree
        follower = TreeFollower(start.game, tree, start.rarity)
        counts: dict[int, Floats] = {}
        names = Counter[str]()
        for hand in hands:
            names.update(hand.names)
            if player not in hand.names or not same_structure(hand.game, self.plan.game):
                continue
            self.hands += 1
            for view, action in hand.turns():
                if hand.names[view.position] != player:
                    continue
                digest(f"{view.hole}{view.board}{action.kind}{action.to}".encode())
                if (step := follower.step(view, action, self.plan.seed)) is None:
                    continue
                number, column = step
                bands = self._bands[view.round]
                tally = counts.setdefault(
                    number, np.zeros((bands.max() + 1, tree.children[number]))
                )
                if view.hole:
                    tally[bands[self.plan.cards.bucket(view.hole, view.board)], column] += 1
                else:  # leaving out hidden hands would leave out most folds
                    tally[:, column] += 1 / len(tally)
                self.decisions += 1
        if not self.hands:
            common = ", ".join(name for name, _ in names.most_common(10))
            raise BadInput(
                f"the logs have no hand of {self.plan.game.describe()} with {quoted(player)}; "
                f"their players include {common}"
            )
        return counts

    def _fit(self, number: int, counts: Floats, most_trust: float) -> None:
        """Set a node's model from [bucket, action] counts, and warm-start the free play there."""
        model = most_trust * counts / (counts.sum(axis=1, keepdims=True) + HALF_TRUSTED)
        self.layout.view(self.model, number)[:] = model
        if self.plan.start:
            rest = (1 - model.sum(axis=1, keepdims=True)) * self.plan.start.table(number)
            self._warm(self.tables[1 - self.layout.tree.actor[number]], number, model + rest)
