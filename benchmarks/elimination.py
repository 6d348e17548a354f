"""Six seats, to the last chip, on Chipzen's blind schedule. An equal player wins one match in six.

python -m benchmarks.elimination [POLICY...] [--matches 120] [--seed 7] [--jobs 1]
"""

import argparse

from benchmarks.support import print_markdown
from regretless.bot.arena.elimination import Elimination, run_elimination
from regretless.bot.arena.workers import Workers
from regretless.policies.opponents.types import TYPES

FIELDS = {
    "the four types and `call`": (*TYPES, "call"),
    "five of `tight-aggressive`": ("tight-aggressive",) * 5,
}


def wins(policy, field, options):
    plan = Elimination((policy, *field), options.matches, options.seed)
    result = run_elimination(plan, Workers(options.jobs))
    assert not result.fallbacks
    return f"{result.shares[0].share:.1%} ± {result.shares[0].ci95:.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=["agent,explain=false"])
    parser.add_argument("--matches", type=int, default=120)
    parser.add_argument("--seed", type=int, default=7)
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    names = [f"`{it.removesuffix(',explain=false')}` wins" for it in options.policies]
    rows = (
        (name, *(wins(it, field, options) for it in options.policies))
        for name, field in FIELDS.items()
    )
    print_markdown(("Against", *names), rows)


if __name__ == "__main__":
    main()
