"""How well staged clustering recovers ten planted classes, by the plays of each pattern."""

import argparse

from sklearn.metrics import adjusted_rand_score

from benchmarks.support import print_markdown
from regretless.coequal.classifying import Settings, classify
from regretless.games.support.intervals import RunningMean
from tests.coequal.support import planted

SIZES = (10, 20, 30, 40, 60, 80, 120, 160, 200, 280)


def rand_index(plays: int, seed: int) -> float:
    records, truth = planted(SIZES, plays, seed)
    return float(adjusted_rand_score(truth, classify(records, Settings(check=False)).labels()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    seeds = range(200, 200 + parser.parse_args().runs)

    def row(plays: int) -> tuple[object, ...]:
        indices = [rand_index(plays, seed) for seed in seeds]
        mean = RunningMean.of(indices)
        return plays, f"{mean.mean:.3f} ± {mean.ci95:.3f}", f"{min(indices):.3f}"

    print_markdown(("Plays", "Adjusted Rand index", "Worst run"), map(row, (10, 20, 50)))


if __name__ == "__main__":
    main()
