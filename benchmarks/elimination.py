"""The agent against each baseline and each type, to the last chip on Chipzen's blind schedule.

python -m benchmarks.elimination [--seed 7] [--scale 1] [--jobs 1] [OPPONENT...]
"""

import argparse

from benchmarks.support import print_markdown
from regretless.bot.arena.elimination import Elimination, run_elimination
from regretless.bot.arena.workers import Workers

AGENT = "agent,explain=false"  # the same play, without the cost of giving reasons
MATCHES = {
    "fold": 20,
    "call": 100,
    "raise": 200,
    "random": 200,
    "loose-aggressive": 200,
    "loose-passive": 200,
    "tight-aggressive": 200,
    "tight-passive": 200,
}


def measure(opponent, options):
    matches = round(MATCHES[opponent] * options.scale)
    plan = Elimination((AGENT, opponent), matches, options.seed)
    result = run_elimination(plan, Workers(options.jobs))
    won = f"{result.shares[0].share:.1%} ± {result.shares[0].ci95:.1%}"
    return (
        f"`{opponent}`",
        result.matches,
        won,
        round(result.hands / result.matches),
        result.fallbacks,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponents", nargs="*", default=list(MATCHES))
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of matches")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    headings = ("Opponent", "Matches", "Won (95% interval)", "Hands a match", "Fallbacks")
    print_markdown(headings, (measure(opponent, options) for opponent in options.opponents))


if __name__ == "__main__":
    main()
