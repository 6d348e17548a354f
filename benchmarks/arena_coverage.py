"""How often the arena's 95% interval covers the true value on Leduc, by estimator."""

import argparse

import numpy as np

from benchmarks.support import print_markdown
from regretless.bot.arena.entrants import Entrant
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.games.rules.presets import LEDUC
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.best_response import expected_value
from regretless.policies.sparring.baselines import RandomPlayer


class SecretBlueprint(BlueprintPolicy):
    exact_strategy = False


class SecretRandom(RandomPlayer):
    exact_strategy = False


KNOWN, SECRET = (BlueprintPolicy, RandomPlayer), (SecretBlueprint, SecretRandom)
ESTIMATORS = {
    "chips as won (`--raw`)": (KNOWN, {"duplicate": False, "equity": False, "aivat": False}),
    "duplicate deals (`--no-aivat`)": (KNOWN, {"aivat": False}),
    "AIVAT, decisions only": (SECRET, {}),
    "AIVAT, one strategy known": ((BlueprintPolicy, SecretRandom), {}),
    "AIVAT, both known": (KNOWN, {}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--hands", type=int, default=200)
    options = parser.parse_args()
    true = 1000 * expected_value(BlueprintPolicy(), RandomPlayer(), LEDUC)
    print(f"`blueprint` wins exactly {true:.1f} mbb/hand from `random`.\n")

    def row(name: str) -> tuple[str, ...]:
        classes, settings = ESTIMATORS[name]
        entrants = [Entrant(kind.__name__, kind) for kind in classes]
        matches = [
            Match(LEDUC, entrants, options.hands, seed, **settings) for seed in range(options.runs)
        ]
        scores = [run_match(match).scores[0] for match in matches]
        means, radii = np.array([(it.mbb_per_hand, it.ci95) for it in scores]).T
        error = 1.96 * means.std(ddof=1) / np.sqrt(len(means))
        covered = np.mean(np.abs(means - true) <= radii)
        return name, f"{covered:.1%}", f"{means.mean():.0f} ± {error:.0f}", f"{radii.mean():.0f}"

    headings = ("Estimator", "Runs covered", "Mean of the runs", "Mean half width")
    print_markdown(headings, map(row, ESTIMATORS))


if __name__ == "__main__":
    main()
