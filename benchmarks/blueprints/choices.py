"""Changes one training choice at a time, trains for equal processor time, and plays the results."""

import argparse
from pathlib import Path

from benchmarks.blueprints import result_row, trained
from benchmarks.blueprints.same_tree import DEALS_AT_ONCE, lead_of
from benchmarks.support import print_markdown
from regretless.bot.arena.plan import Match
from regretless.games.rules.presets import HUNL
from regretless.policies.blueprint.model import Blueprint

FCPA = ("--menu", "fcpa")  # a tree that a minute of training gets far with

# Name: the change, the options that it shares with its rival, and the core-minutes of each.
CHANGES = {
    "no-td": (("--learning-rate", 0, "--discount", 0), FCPA, 1),
    "no-pruning": (("--prune", 0), FCPA, 1),
    "64-buckets": (("--cards", "{cards}"), FCPA, 1),
    "whole-ranges": (("--traversal", "ranges"), FCPA, 1),
    "small-menu": (("--menu", "small"), (), 3),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the trained blueprints")
    parser.add_argument("changes", nargs="*", default=list(CHANGES), help=", ".join(CHANGES))
    parser.add_argument("--core-minutes", type=float, help="instead of each change's own")
    parser.add_argument("--hands", type=int, default=12_000, help="where the trees differ")
    parser.add_argument("--deals", type=int, default=400_000, help="where they are the same")
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--jobs", type=int, default=1)
    args = parser.parse_args()

    def blueprint(options, minutes):
        name = "".join(map(str, options)).strip("-").replace("{cards}", "-64") or "default"
        if "{cards}" in options:
            cards = trained(args.folder / "cards.npz", "abstraction", "--buckets", "64,64,64")
            options = [cards if option == "{cards}" else option for option in options]
        budget = ("--core-minutes", minutes, "--jobs", args.jobs)
        return trained(args.folder / f"{name}-{minutes:g}.npz", "icfr", *options, *budget)

    def row(name):
        change, shared, minutes = CHANGES[name]
        minutes = args.core_minutes or minutes
        paths = [blueprint(shared + change, minutes), blueprint(shared, minutes)]
        ours, theirs = (Blueprint.load(Path(path)) for path in paths)
        iterations = (f"{it.training['cost']['iterations']:,}" for it in (ours, theirs))
        if "--menu" in change:
            won, hands, _ = result_row(Match(HUNL, paths, args.hands, args.seed), args.jobs)
            return name, minutes, *iterations, won, f"{hands} hands"
        lead = lead_of(ours, theirs, args.deals, args.seed)
        won, deals = f"{lead.mean:+.0f} ± {lead.ci95:.0f}", lead.count * DEALS_AT_ONCE
        return name, minutes, *iterations, won, f"{deals:,} deals"

    headings = ("Change", "Core-minutes", "Its iterations", "The default's", "Its mbb/hand", "Over")
    print_markdown(headings, map(row, args.changes))


if __name__ == "__main__":
    main()
