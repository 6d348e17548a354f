"""The paper's two tables, for a file of Doudizhu records.

regretless coequal simulate --game doudizhu --deals 2000 --seed 11 --out doudizhu.txt
python -m benchmarks.coequal_tables doudizhu.txt
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.cluster import AffinityPropagation

from benchmarks.support import print_markdown
from regretless.coequal.classifying import Settings, classify
from regretless.coequal.methods.affinity import propagate
from regretless.coequal.methods.bins import PAPER_EDGES
from regretless.coequal.methods.cohesion import ckl
from regretless.coequal.methods.patterns import LEFT_OUT, Games, centres_of
from regretless.coequal.methods.staged import PAPER_PREFERENCE, StagedClasses, Stages
from regretless.coequal.records.reading import Records, read_records
from regretless.games.support.arrays import Floats, Ints

_RESAMPLES = 400


def ckl_figure(histograms: Floats, labels: Ints, centres: Floats) -> str:
    """With a 95% interval from resampling the patterns, the classes being fixed."""
    rng, classed = np.random.default_rng(0), np.flatnonzero(labels != LEFT_OUT)
    draws = rng.choice(classed, (_RESAMPLES, len(classed)))
    spread = np.std([ckl(histograms[drawn], labels[drawn], centres) for drawn in draws])
    return f"{ckl(histograms[classed], labels[classed], centres):.3f} ± {1.96 * spread:.3f}"


def by_bins(games: Games) -> Iterator[list[object]]:
    for bins, edges in PAPER_EDGES.items():
        patterns, row = games.summary(np.array(edges, dtype=float)), list[object]([bins])
        for preference in (None, PAPER_PREFERENCE):
            staged = StagedClasses(patterns, Stages(preference=preference))
            row += [staged.clusters, f"{staged.clusters_ckl:.3f}"]
        yield [*row, ckl_figure(patterns.histograms, staged.labels, staged.centres())]


def by_method(records: Records) -> Iterator[list[object]]:
    for name, outcome in classify(records, Settings()).outcomes.items():
        grouping, held, figures = outcome.grouping, outcome.held_out, outcome.to_json()
        histograms, labels = grouping.patterns.histograms, grouping.labels
        assert held is not None
        classed = len(labels) - figures["extreme"]
        spread = 1.96 * np.sqrt(held.borne_out * (1 - held.borne_out) / classed)
        yield [
            *(name, figures["classes"], figures["extreme"]),
            ckl_figure(histograms, labels, grouping.centres()),
            ckl_figure(histograms, labels, grouping.mean_histograms()),
            f"{100 * held.borne_out:.0f} ± {spread:.0%}",
            f"{held.explained:.0%}",
        ]


def against_whole_matrix(games: Games) -> Iterator[list[object]]:
    """Both minimise the squared distances to the clusters, plus a price for each cluster."""
    points = games.summary(np.array(PAPER_EDGES[10], dtype=float)).histograms
    whole = AffinityPropagation(
        preference=PAPER_PREFERENCE, damping=0.9, max_iter=1000, convergence_iter=40, random_state=0
    )
    ways = {
        "in blocks": lambda: propagate(points, PAPER_PREFERENCE, np.random.default_rng(0)),
        "scikit-learn, whole": lambda: whole.fit_predict(points),
    }
    for name, way in ways.items():
        started = time.process_time()
        labels = way()
        seconds, centres = time.process_time() - started, centres_of(points, labels)
        cost = ((points - centres[labels]) ** 2).sum() - PAPER_PREFERENCE * len(centres)
        cohesion = ckl(points, labels, centres)
        yield [name, len(centres), f"{cohesion:.3f}", f"{cost:.1f}", f"{seconds:.1f} s"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--whole", action="store_true", help="also run plain affinity propagation")
    options = parser.parse_args()
    records = read_records(options.file)
    games, won = Games(records.patterns, records.scores), (records.scores > 0).mean()
    print(f"{len(games.scores):,} games, {len(records.keys):,} deals; landlords won {won:.0%}.\n")
    stage = ("Clusters, median preference", "Their ckl", "Clusters at −0.8", "Their ckl")
    print_markdown(("Bins", *stage, "ckl of ten classes"), by_bins(games))
    checks = ("ckl", "ckl from the mean", "Borne out", "Variance explained")
    print_markdown(("Method", "Classes", "Extreme", *checks), by_method(records))
    if options.whole:
        headings = ("Affinity propagation", "Clusters", "ckl", "Cost", "CPU time")
        print_markdown(headings, against_whole_matrix(games))


if __name__ == "__main__":
    main()
