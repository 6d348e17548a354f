"""The inner edges of a histogram: the paper's for Doudizhu, or fitted to any other scores."""

import numpy as np

from regretless.coequal.records.source import Kind
from regretless.games.support.arrays import Floats
from regretless.games.support.errors import BadInput
from regretless.games.support.text import quoted

PAPER_EDGES = {
    7: (-32, -12, 10, 12, 24, 48),
    10: (-59, -17, -6, 6, 7, 13, 25, 49, 120),
    13: (-96, -32, -30, -15, -8, -2, 10, 12, 20, 24, 40, 60),
}
PAPER_RANGE = (-12_288, 6_144)
MAX_BINS = 50


def choose_edges(scores: Floats, kind: Kind, bins: int, wanted: str | None = None) -> Floats:
    """`wanted` is "paper", "fitted", or the edges themselves with commas between."""
    if not 2 <= bins <= MAX_BINS:
        raise BadInput(f"a histogram has 2 to {MAX_BINS} bins, not {bins}")
    if wanted is None:
        like_doudizhu = kind == "plain" and _suit_the_paper(scores, bins)
        wanted = "paper" if kind == "doudizhu" or like_doudizhu else "fitted"
    if wanted == "fitted":
        return fitted_edges(scores, bins)
    if wanted != "paper":
        return _listed_edges(wanted)
    if bins not in PAPER_EDGES:
        raise BadInput(f"the paper has 7, 10 or 13 bins, not {bins}: add --edges fitted")
    return np.array(PAPER_EDGES[bins], dtype=float)


def fitted_edges(scores: Floats, bins: int) -> Floats:
    """Each bin holds about the same share of the total distance from the median score.

    Equal shares of the games would lump together the rare big pots, which make the variance.
    """
    values, counts = np.unique(scores, return_counts=True)
    between = (values[:-1] + values[1:]) / 2
    if len(values) <= bins:
        return between
    weight = np.cumsum(counts * np.abs(values - np.median(scores)))
    cuts: list[int] = []
    for left in range(bins, 1, -1):  # one common score can outweigh a bin, so share out the rest
        first, used = (cuts[-1] + 1, weight[cuts[-1]]) if cuts else (0, 0.0)
        candidates = weight[first : len(values) - left + 1]
        cuts.append(first + int(np.abs(candidates - used - (weight[-1] - used) / left).argmin()))
    return between[cuts]


def _suit_the_paper(scores: Floats, bins: int) -> bool:
    """Whole numbers in its range, which fall in at least half of its bins."""
    values = np.unique(scores)
    if bins not in PAPER_EDGES or (values != np.clip(values.round(), *PAPER_RANGE)).any():
        return False
    return 2 * len(np.unique(np.searchsorted(PAPER_EDGES[bins], values, side="right"))) >= bins


def _listed_edges(text: str) -> Floats:
    problem = BadInput(
        f"--edges takes paper, fitted, or up to {MAX_BINS - 1} rising numbers with commas "
        f"between, not {quoted(text)}"
    )
    try:
        edges = np.array([float(edge) for edge in text.split(",")])
    except ValueError:
        raise problem from None
    if len(edges) >= MAX_BINS or not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise problem
    return edges
