"""Run as a module, this rebuilds the shipped equity tables in about a minute."""

import numpy as np

from regretless.games.holdings import HOLDEM
from regretless.games.isomorphism import canonical_cards, multiplicities, renamed_holdings
from regretless.games.rules.presets import HUNL
from regretless.games.strength import shipped
from regretless.games.strength.evaluator import strengths_on
from regretless.games.strength.run_outs import run_outs
from regretless.games.strength.win_rates import mean_win_rates
from regretless.games.support.arrays import Ints
from regretless.games.support.files import atomic_write
from regretless.games.support.jit import accelerate, kernel

_BOARDS_AT_ONCE = 128


@kernel
def _add_margins(margins: Ints, strengths: Ints, weights: Ints) -> None:
    """Add wins less losses to [holding, each earlier holding], over some weighted boards."""
    for hole in range(strengths.shape[1]):
        row = margins[hole]
        for board in range(len(strengths)):
            others, ours, weight = strengths[board], strengths[board, hole], weights[board]
            for other in range(hole if ours else 0):
                won = weight if 0 < others[other] < ours else np.int16(0)
                row[other] += won - (weight if others[other] > ours else np.int16(0))


def _preflop_points() -> Ints:
    boards, weights = canonical_cards(5), multiplicities(5).astype(np.int16)
    margins = np.zeros((len(HOLDEM), len(HOLDEM)), dtype=np.int32)
    for start in range(0, len(boards), _BOARDS_AT_ONCE):
        some = slice(start, start + _BOARDS_AT_ONCE)
        _add_margins(margins, strengths_on(HOLDEM, boards[some]), weights[some])
    margins = margins - margins.T
    renamed = renamed_holdings()
    rows = []
    for hole in canonical_cards(2).tolist():
        # Averaging over the names of the suits undoes the choice of canonical boards.
        margin = margins[renamed[:, [HOLDEM.index(hole)]], renamed].sum(axis=0) // len(renamed)
        rows.append((shipped.PREFLOP_SCALE // 2 + margin) * HOLDEM.unblocked(hole))
    return np.array(rows, dtype=np.int32)


def _flop_win_rates() -> Ints:
    flops = canonical_cards(3).tolist()
    rates = np.array([mean_win_rates(HOLDEM, run_outs(HUNL, tuple(flop))) for flop in flops])
    return np.asarray(np.rint(rates * shipped.FLOP_SCALE), dtype=np.uint16)


if __name__ == "__main__":
    accelerate()
    with atomic_write(shipped.PATH, keep_old=False) as file:
        np.savez_compressed(file, preflop=_preflop_points(), flop=_flop_win_rates())
