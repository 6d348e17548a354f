"""The exact solver on one core: its time and memory beside a peer's, on the same trees, and how
well it agrees with solved flops.

    python -m benchmarks.search_exact --peer PROGRAM FLOP.json ...

The peer reads lines: the board; the pot, the chips behind, the target and its bits a number; each
range as `AsKs:0.5,...`; then the way to each bet of the tree, as in `x b500 r1800 c a9000`, with
totals for the round. It prints JSON: `seconds`, `iterations`, `value` for player 0, and `bytes`.
"""

import argparse
import json
import os
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.spots.references import agreement, read_reference
from benchmarks.support import print_markdown
from regretless.games.cards import format_cards, parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.rules.betting import Betting
from regretless.policies.search.solver.solving import Subgame, memory_needed, solve, start_of_round
from regretless.policies.solving.menu import BetMenu
from regretless.policies.solving.tree import Menu


def full_ranges(cards: str, raises: tuple[tuple[float, ...], ...]) -> Subgame:
    """Bets are half the pot, the pot and all-in."""
    board, menu = parse_cards(cards), BetMenu((((0.5, 1), *raises),) * 4)
    return Subgame(start_of_round(board, 2000, 19_000), board, (np.ones(len(HOLDEM)),) * 2, menu)


def bets(state: Betting, menu: Menu, line: str = "") -> Iterator[str]:
    for action in () if state.finished else menu(state):
        word = "c" if state.to_call else "x"
        if action.kind == "r":
            kind = "a" if action.to == state.max_raise else "r" if state.raises else "b"
            word = f"{kind}{action.to - state.round_base}"
            yield line + word
        yield from bets(state.after(action), menu, f"{line}{word} ")


def ask_peer(program: str, subgame: Subgame, target: float, bits: int) -> dict[str, float]:
    root = subgame.root
    ranges = [
        ",".join(
            f"{format_cards(HOLDEM.all[at][::-1])}:{weights[at]}" for at in np.flatnonzero(weights)
        )
        for weights in subgame.live_ranges()
    ]
    sizes = f"{root.pot} {root.behind(0)} {target} {bits}"
    text = "\n".join([format_cards(subgame.board), sizes, *ranges, *bets(root, subgame.menu)])
    one_core = os.environ | {"RAYON_NUM_THREADS": "1"}
    return json.loads(subprocess.check_output([program], input=text, text=True, env=one_core))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flops", nargs="*", type=Path, help="files of solved flops")
    parser.add_argument("--peer", help="a program that runs the other solver")
    parser.add_argument("--bits", type=int, nargs="+", default=[32, 16], help="for the peer")
    parser.add_argument("--target", type=float, default=0.005)
    parser.add_argument("--only-flops", action="store_true")
    options = parser.parse_args()

    river, turn = full_ranges("KsTh7d4c2s", ((1,),)), full_ranges("KsTh7d4c", ((1,), ()))
    solve(turn, iterations=1, threads=1)  # loads the kernels
    spots = {} if options.only_flops else {"River": (river, []), "Turn": (turn, [])}
    spots |= {path.stem: read_reference(path) for path in options.flops}
    agreements = {}

    def rows() -> Iterator[tuple[object, ...]]:
        for name, (subgame, nodes) in spots.items():
            started = time.process_time()
            solution = solve(subgame, options.target, threads=1)
            seconds, value = time.process_time() - started, np.mean(solution.value_bounds)
            results = {"ours": (solution.iterations, value, seconds, memory_needed(subgame, 1))}
            if nodes:
                agreements[name] = np.array(agreement(subgame, solution, nodes))
            del solution
            for bits in options.bits if options.peer else ():
                started = sum(os.times()[2:4])
                peer = ask_peer(options.peer, subgame, options.target, bits)
                spent = min(peer["seconds"], sum(os.times()[2:4]) - started)
                value = peer["value"] + subgame.root.pot / 2
                results[f"peer, {bits} bits"] = peer["iterations"], value, spent, peer["bytes"]
            for solver, (iterations, value, spent, size) in results.items():
                figures = (
                    f"{value:,.1f}",
                    f"{spent:.3f}",
                    f"{spent / seconds:.1f}",
                    f"{size / 1e6:,.1f}",
                )
                yield name, solver, iterations, *figures

    print_markdown(("Spot", "Solver", "Iterations", "Value", "Seconds", "Times ours", "MB"), rows())
    print_markdown(
        ("Flop", "Decisions", "Pot lost a decision", "Gap in frequency, points"),
        (
            (name, len(it), f"{it[:, 0].mean():.3%}", f"{100 * it[:, 1].mean():.1f}")
            for name, it in agreements.items()
        ),
    )


if __name__ == "__main__":
    main()
