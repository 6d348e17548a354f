"""What the arena's scoring gains for its time: the spread of a hand, and the cost of an answer."""

import argparse
import time
from dataclasses import replace

from benchmarks.support import print_markdown
from regretless.bot.arena.local_best_response import lbr_match
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.games.notation.gamefile import load_game
from regretless.games.support.jit import accelerate

HUNL, SIX_MAX, SEED = load_game("hunl"), load_game("6max"), 2026
MATCHES = {
    "`match`, six blueprints": Match(SIX_MAX, ["blueprint"] * 6, 1200, SEED),
    "LBR against five blueprints": lbr_match(SIX_MAX, "blueprint", "fcpa", 720, SEED),
    "LBR against `blueprint`": lbr_match(HUNL, "blueprint", "fcpa", 400, SEED),
    "LBR against `agent`, from round 1": lbr_match(HUNL, "agent", "fcpa", 60, SEED, first_round=0),
    "LBR against `search`, `--think 0.5`": lbr_match(HUNL, "search", "fcpa", 24, SEED, think=0.5),
}


def measured(match: Match) -> tuple[float, float, float]:
    """The first policy's result, its standard deviation a hand, and the CPU seconds of a hand."""
    started = time.process_time()
    result = run_match(match)
    seconds, by_deal = (time.process_time() - started) / result.hands, result.by_deal[:, 0]
    return by_deal.mean(), by_deal.std(ddof=1) * match.rotations**0.5, seconds


def row(name: str, scale: float) -> tuple[str, ...]:
    match = replace(MATCHES[name], hands=round(MATCHES[name].hands * scale))
    run_match(replace(match, hands=2, seed=0))  # loads the tables and kernels
    _, plain_spread, plain_seconds = measured(replace(match, aivat=False))
    mean, spread, seconds = measured(match)
    return (
        name,
        f"{match.hands:,}",
        f"{mean:,.0f} ± {1.96 * spread / match.hands**0.5:,.0f}",
        f"{plain_spread / 1000:.1f} → {spread / 1000:.1f}",
        f"{1000 * plain_seconds:,.0f} → {1000 * seconds:,.0f}",
        f"{plain_spread**2 * plain_seconds / (spread**2 * seconds):.1f}",
        f"{seconds * (1.96 * spread / 200) ** 2:,.0f}",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of hands")
    parser.add_argument("--only", default="", help="the rows whose names hold this")
    options = parser.parse_args()
    accelerate()
    headings = ("", "Hands", "mbb/hand", "Deviation, bb", "CPU ms a hand", "Gain", "CPU s for ±200")
    print_markdown(headings, (row(it, options.scale) for it in MATCHES if options.only in it))


if __name__ == "__main__":
    main()
