"""What Local Best Response takes from a policy, as `regretless exploitability` measures it.

python -m benchmarks.lbr POLICY fcpa:3 56:3 fcpa:1 --hands 300

A case is LBR's bets, and the round from which it does more than call.
"""

import argparse

from benchmarks.blueprints import result_row
from benchmarks.support import print_markdown
from regretless import load_game
from regretless.bot.arena.local_best_response import lbr_match
from regretless.games.positions import STREETS


def measure(case: str, options: argparse.Namespace) -> tuple[object, ...]:
    bets, number = case.split(":")
    game, first = load_game(options.game), int(number) - 1
    match = lbr_match(game, options.policy, bets, options.hands, options.seed, options.think, first)
    return f"`{options.policy}`", f"`{bets}`", STREETS[first], *result_row(match, options.jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy")
    parser.add_argument("cases", nargs="+")
    parser.add_argument("--game", default="hunl")
    parser.add_argument("--hands", type=int, default=1000)
    parser.add_argument("--think", type=float, default=0)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    headings = ("Policy", "LBR's bets", "From", "LBR takes, mbb/hand", "Hands", "Fallbacks")
    print_markdown(headings, (measure(case, options) for case in options.cases))


if __name__ == "__main__":
    main()
