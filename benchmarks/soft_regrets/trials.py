"""Trains each variant on each seed, and measures it exactly."""

import json
import sys
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from regretless.games.rules.presets import NAMED_GAMES
from regretless.games.support.files import atomic_write
from regretless.games.support.seeds import derive
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.network.model import ensemble
from regretless.policies.network.policy import NetworkPolicy
from regretless.policies.solving.best_response import expected_value
from regretless.policies.training.deep.measures import final_measures
from regretless.policies.training.deep.settings import DeepSettings
from regretless.policies.training.deep.trainer import DeepCfr
from regretless.policies.training.regrets.trainers import train_blueprint
from regretless.policies.training.runs import Budget, train

OPPONENTS = (10, 100, 1_000, 5_000, 100_000)  # iterations of MCCFR


class Variant(NamedTuple):
    soft_lambda: float | None = None
    entropy: float = 0.0
    members: int = 1  # who share the iterations of one run

    def __str__(self):
        if self.soft_lambda is not None:
            return f"SoftRM λ = {self.soft_lambda:g}"
        if self.entropy:
            return f"entropy α = {self.entropy:g}"
        return f"ensemble of {self.members}" if self.members > 1 else "baseline"


BASELINE = Variant()
SOFT = [Variant(soft_lambda=it) for it in (0.1, 0.3, 1, 3, 10, 30, 100, 1000)]
VARIANTS = [BASELINE, *(Variant(entropy=it) for it in (0.01, 0.1, 0.3)), *SOFT, Variant(members=3)]


class Trial:
    """One seed of one game. Every variant gets the same deals, first weights and opponents."""

    def __init__(self, game, iterations, seed):
        self.game, self.iterations, self.seed = NAMED_GAMES[game], iterations, seed
        # The entropy loss changes only the last fit, so it can share the baseline's run.
        self._run, self._opponent = lru_cache(1)(self._run), cache(self._opponent)

    def _run(self, soft_lambda, member, members):
        trainer = DeepCfr(self.game, DeepSettings(soft_lambda), derive(self.seed, "member", member))
        return trainer, train(trainer, Budget(self.iterations // members)).cost

    def _network(self, variant, member):
        trainer, cost = self._run(variant.soft_lambda, member, variant.members)
        trainer.options = replace(trainer.options, entropy=variant.entropy)
        return trainer.network(cost)

    def _opponent(self, iterations):
        seed = derive(self.seed, "opponent") >> 32
        return BlueprintPolicy(train_blueprint("mccfr", self.game, iterations, seed))

    def measure(self, variant):
        network = ensemble({at: self._network(variant, at) for at in range(variant.members)})
        player = NetworkPolicy(network)
        values = [expected_value(player, self._opponent(it), self.game) for it in OPPONENTS]
        return {"values": values, **final_measures(network)}


def run_trials(game, iterations, variants, seeds, store):
    """By variant, each seed's measures. What the file `store` already holds is not run again."""
    known = json.loads(store.read_bytes()) if store.exists() else {}
    results = {variant: [] for variant in variants}
    for seed in seeds:
        trial = Trial(game, iterations, seed)
        for variant in variants:
            key = f"{game}, {iterations} iterations, seed {seed}, {variant}"
            if key not in known:
                print(key, file=sys.stderr)
                known[key] = trial.measure(variant)
                with atomic_write(store) as file:
                    file.write(json.dumps(known).encode())
            results[variant].append(known[key])
    return results
