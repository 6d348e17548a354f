"""`coequal classify` at the paper's size: its CPU time and its peak memory. Unix only.

Playing 1.8 million games would take an hour, so the deals are real and the scores are drawn: each
deal has its own chance of a win, of each bid and of a bomb. Few histograms are then alike, which
is the hard case for clustering.
"""

import argparse
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.support import print_markdown
from regretless.coequal.records.doudizhu import DECK, GROUP_SIZES, format_deal, in_order
from regretless.games.support.arrays import Ints

_MOST_BOMBS = 10
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


def drawn_scores(deals: Ints, rng: np.random.Generator) -> Ints:
    win, boldness, bombs = rng.beta([[1.2], [3], [1.5]], [[1], [1], [8]], (3, deals.max() + 1))
    sign = np.where(rng.random(len(deals)) < win[deals], 2, -2)
    return sign * (1 + rng.binomial(2, boldness[deals])) << rng.binomial(_MOST_BOMBS, bombs[deals])


def write_drawn(path: Path, records: int, patterns: int, seed: int) -> None:
    """In no order, as a site would log them."""
    shuffler, rng, size = random.Random(seed), np.random.default_rng(seed), GROUP_SIZES[0]
    decks = ("".join(shuffler.sample(DECK, len(DECK))) for _ in range(patterns))
    cards = [
        format_deal([in_order(deck[at : at + size]) for at in range(0, len(deck), size)])
        for deck in decks
    ]
    deals = rng.integers(patterns, size=records)
    games = zip(deals.tolist(), drawn_scores(deals, rng).tolist(), strict=True)
    with path.open("w") as file:
        file.writelines(f"{cards[deal]} {score}\n" for deal, score in games)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=1_800_000)
    parser.add_argument("--patterns", type=int, default=37_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "records.txt"), Path(folder, "classes.json")
        write_drawn(file, options.records, options.patterns, options.seed)
        command = [sys.executable, "-m", "regretless", "coequal", "classify", file, "--out", out]
        done = subprocess.run([*command, "--json"], stdout=subprocess.PIPE, check=True)
        megabytes = file.stat().st_size / 1e6
    report, used = json.loads(done.stdout), resource.getrusage(resource.RUSAGE_CHILDREN)
    row = (
        f"{report['records']:,}",
        f"{report['patterns']:,}",
        f"{megabytes:,.0f} MB",
        f"{report['methods']['staged']['first_stage']['clusters']:,}",
        f"{used.ru_utime + used.ru_stime:.0f} s",
        f"{used.ru_maxrss * _RSS_UNIT / 1e6:,.0f} MB",
    )
    print_markdown(("Records", "Patterns", "File", "Clusters", "CPU time", "Peak memory"), [row])


if __name__ == "__main__":
    main()
