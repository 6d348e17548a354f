"""Compiled loops. Importing this needs numba."""

import numpy as np

from regretless.games.support.arrays import Ints
from regretless.games.support.jit import kernel

_BLOCK = 32  # run-outs, which stay in the cache while every holding passes over them


@kernel
def count_wins(strengths: Ints) -> Ints:
    """From [run-out, holding] to [holding, holding]: how often the first is the stronger.

    That counts the run-outs which clash with the second alone, but so does the transpose.
    """
    run_outs, holdings = strengths.shape
    wins = np.zeros((holdings, holdings), dtype=np.int16)
    for start in range(0, run_outs, _BLOCK):
        for first in range(holdings):
            row = wins[first]
            for run_out in range(start, min(start + _BLOCK, run_outs)):
                theirs = strengths[run_out]
                ours = theirs[first]
                if ours:
                    for second in range(holdings):
                        row[second] += np.int16(ours > theirs[second])
    return wins
