"""Our Deep CFR beside OpenSpiel's on Leduc, after equal processor time. OpenSpiel judges both.

    python -m benchmarks.deep_cfr_peer

It takes over twice `--minutes`, and needs the extras deep, dev and peers. The last fit, of the
strategy network, is off the clock on both sides.
"""

import argparse
import time

import numpy as np
import pyspiel
from open_spiel.python import policy
from open_spiel.python.algorithms import exploitability

from benchmarks.referee import open_spiel_exploitability
from benchmarks.support import print_markdown
from regretless.games.rules.presets import LEDUC
from regretless.policies.network.policy import NetworkPolicy
from regretless.policies.training.deep.settings import DeepSettings
from regretless.policies.training.deep.trainer import DeepCfr
from regretless.policies.training.runs import Budget, train

# From OpenSpiel's examples/deep_cfr_jax.py.
THEIR_SETTINGS = {
    "policy_network_layers": (64,),
    "advantage_network_layers": (64,),
    "learning_rate": 1e-3,
    "batch_size_advantage": 256,
    "batch_size_strategy": 256,
    "memory_capacity": 100_000,
    "advantage_network_train_steps": 375,
}
THEIR_TRAVERSALS = 375
THEIR_STRATEGY_STEPS = 2500


def ours(minutes, seed):
    trainer = DeepCfr(LEDUC, DeepSettings(), seed)
    cost = train(trainer, Budget(core_minutes=minutes)).cost
    player = NetworkPolicy(trainer.network(cost))
    traversals = 2 * cost.iterations * trainer.options.traversals
    return cost.core_seconds, cost.iterations, traversals, open_spiel_exploitability(player, LEDUC)


def theirs(minutes, seed, traversals):
    from open_spiel.python.jax.deep_cfr import DeepCFRSolver

    class Solver(DeepCFRSolver):
        """`solve` ends by fitting the strategy. That waits, so that it can be called repeatedly."""

        def _learn_strategy_network(self):
            return None

        def finish(self):
            # OpenSpiel 2.0.2 takes the strategy's number of steps from the wrong setting.
            self._advantage_network_train_steps = THEIR_STRATEGY_STEPS
            super()._learn_strategy_network()

    np.random.seed(seed)
    game = pyspiel.load_game("leduc_poker")
    solver = Solver(game, num_iterations=1, num_traversals=traversals, seed=seed, **THEIR_SETTINGS)
    started, iterations = time.process_time(), 0
    while (seconds := time.process_time() - started) < 60 * minutes:
        solver.solve()
        iterations += 1
    solver.finish()
    average = policy.tabular_policy_from_callable(game, solver.action_probabilities)
    gap = exploitability.exploitability(game, average)
    return seconds, iterations, 2 * iterations * traversals, gap


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=5)
    parser.add_argument("--only", choices=("regretless", "OpenSpiel"))
    parser.add_argument("--their-traversals", type=int, default=THEIR_TRAVERSALS)
    parser.add_argument("--seed", type=int, default=2024)
    args = parser.parse_args()
    sides = {
        "regretless": lambda: ours(args.minutes, args.seed),
        "OpenSpiel": lambda: theirs(args.minutes, args.seed, args.their_traversals),
    }

    def row(name):
        seconds, iterations, traversals, gap = sides[name]()
        return name, f"{seconds:.0f}", f"{iterations:,}", f"{traversals:,}", f"{gap:.3f}"

    headings = ("Deep CFR", "CPU seconds", "Iterations", "Traversals", "Exploitability")
    print_markdown(headings, map(row, [args.only] if args.only else sides))


if __name__ == "__main__":
    main()
