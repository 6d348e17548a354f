"""Six-handed play beside outside references, none of which it was trained on.

python -m benchmarks.full_tables [--policy blueprint] [--think 0] [--hands N]
    [--pluribus pluribus.phhs.gz] [--pokerbench preflop_1k_test.csv]
"""

import argparse
import csv
from collections import defaultdict
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.support import print_markdown
from regretless import CALL, FOLD, Betting, Context, View, load_policy, parse_cards
from regretless.games.positions import position_names
from regretless.games.rules.presets import SIX_MAX
from regretless.replays.reading import read_hands

SEATS = position_names(6)
SEED = 61
NO_CHANCE = 0.02


def by_kind(policy, view, context):
    shares = dict.fromkeys("fcr", 0.0)
    for action, chance in policy.decide(view, context).probabilities.items():
        shares[action.kind] += chance
    return shares


def widths(policy, depth):
    """How often each seat raises when all before it have folded, and how the big blind answers."""

    def share(betting, kind):
        strategy = policy.strategy(View(betting, betting.actor, (), ()), Context.seeded(SEED))
        total = sum(strategy.chance_of(it).mean() for it in strategy.actions if it.kind == kind)
        return f"{100 * total:.1f}"

    game = SIX_MAX.with_depth(depth)
    unopened = [Betting.of(game, [FOLD] * folds) for folds in range(5)]
    steal = unopened[3].after(unopened[3].nearest_raise(2.5 * game.big_blind)).after(FOLD)
    return depth, *(share(it, "r") for it in unopened), share(unopened[4], "c"), share(steal, "f")


def pluribus(policy, log, hands, think):
    """By kind of spot, the chances that the policy gave to the kind of action that was taken."""
    chances, context = defaultdict(list), Context.seeded(SEED, think)
    for hand in islice(read_hands([log]), hands):
        for view, action in hand.turns():
            if hand.names[view.position] == "Pluribus":
                opened = {0: "No raise yet", 1: "Facing an open"}.get(view.betting.raises)
                spot = "After the flop" if view.round else opened or "Facing a re-raise"
                chances[spot].append(by_kind(policy, view, context)[action.kind])
    for spot, given in chances.items():
        unlikely = np.mean(np.array(given) < NO_CHANCE)
        yield spot, f"{len(given):,}", f"{np.mean(given):.3f}", f"{unlikely:.1%}"


def pokerbench_view(row):
    """The lines leave out the folds of players who never came in."""
    betting, words = Betting(SIX_MAX), row["prev_line"].split("/") if row["prev_line"] else []
    for seat, word in [*zip(words[::2], words[1::2], strict=True), (row["hero_pos"], None)]:
        while SEATS[betting.actor] != seat:
            betting = betting.after(FOLD)
        if word in ("fold", "call", "check"):
            betting = betting.after(FOLD if word == "fold" else CALL)
        elif word:
            blinds = 100 if word == "allin" else float(word.removesuffix("bb"))
            betting = betting.after(betting.nearest_raise(blinds * SIX_MAX.big_blind))
    return View(betting, betting.actor, parse_cards(row["hero_holding"]), ())


def pokerbench(policy, path):
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    right = 0
    for row in rows:
        shares = by_kind(policy, pokerbench_view(row), Context.seeded(SEED))
        label = {"fold": "f", "call": "c", "check": "c"}.get(row["correct_decision"], "r")
        right += max(shares, key=shares.get) == label
    return f"{len(rows):,}", f"{right / len(rows):.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="blueprint")
    parser.add_argument("--think", type=float, default=0)
    parser.add_argument("--pluribus", type=Path, help="its 10,000 published hands, as PHH")
    parser.add_argument("--hands", type=int, help="of those, only the first so many")
    parser.add_argument("--pokerbench", type=Path, help="its preflop test set")
    parser.add_argument("--depths", type=int, nargs="*", default=(100, 40, 20, 10))
    options = parser.parse_args()
    policy = load_policy(options.policy)
    headings = ("Big blinds", *SEATS[2:], "SB", "SB limps", "BB folds to BTN")
    if options.depths:
        print_markdown(headings, (widths(policy, depth) for depth in options.depths))
    if options.pluribus:
        headings = ("Spot", "Decisions", "Mean chance", f"Under {NO_CHANCE:.0%}")
        print_markdown(headings, pluribus(policy, options.pluribus, options.hands, options.think))
    if options.pokerbench:
        print_markdown(
            ("Decisions", "Likeliest is right"), [pokerbench(policy, options.pokerbench)]
        )


if __name__ == "__main__":
    main()
