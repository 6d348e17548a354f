"""Changes one training choice at a time, trains for equal processor time, and plays the results."""

import argparse
from pathlib import Path

from benchmarks.blueprints import result_row, trained
from benchmarks.blueprints.same_tree import lead_of
from benchmarks.support import print_markdown
from bot.arena.plan import Match
from games.rules.presets import HUNL
from policies.blueprint.model import Blueprint

# Name: the change, and the options that it shares with its rival.
CHANGES = {
    "no-td": (("--learning-rate", 0, "--discount", 0), ()),
    "no-pruning": (("--prune", 0), ()),
    "small-menu": (("--menu", "small"), ()),
    "fcpa-menu": (("--menu", "fcpa"), ()),
    "64-buckets": (("--cards", "{cards}"), ()),
    "whole-ranges": (("--traversal", "ranges"), ("--menu", "fcpa")),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="keeps the trained blueprints")
    parser.add_argument("changes", nargs="*", default=list(CHANGES), help=", ".join(CHANGES))
    parser.add_argument("--core-minutes", type=float, default=20)
    parser.add_argument("--hands", type=int, default=100_000)
    parser.add_argument("--deals", type=int, default=400_000, help="where the trees are the same")
    parser.add_argument("--seed", type=int, default=41)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()

    def blueprint(options):
        name = "".join(map(str, options)).strip("-").replace("{cards}", "-64") or "default"
        if "{cards}" in options:
            cards = trained(args.folder / "cards.npz", "abstraction", "--buckets", "64,64,64")
            options = [cards if option == "{cards}" else option for option in options]
        budget = ("--core-minutes", args.core_minutes, "--jobs", args.jobs)
        return trained(args.folder / f"{name}-{args.core_minutes:g}.npz", "icfr", *options, *budget)

    def row(name):
        change, shared = CHANGES[name]
        paths, weighed = [blueprint(shared + change), blueprint(shared)], ""
        if "--menu" not in change:
            lead = lead_of(*(Blueprint.load(Path(it)) for it in paths), args.deals, args.seed)
            weighed = f"{lead.mean:+.0f} ± {lead.ci95:.0f}"
        return name, *result_row(Match(HUNL, paths, args.hands, args.seed), args.jobs), weighed

    headings = ("Change", "Its mbb/hand", "Hands", "Fallbacks", "With every line weighed")
    print_markdown(headings, map(row, args.changes))


if __name__ == "__main__":
    main()
