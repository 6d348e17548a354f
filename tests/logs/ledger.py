"""A hand's money lines added up one by one, with no knowledge of poker's rules."""

import re
from collections import Counter
from itertools import groupby


def ledger(text):
    """The stacks and the pot in cents, from PokerStars or GGPoker text, each time that they change.

    The first is after the blinds, and the last has the pot both in the middle and paid out.
    """
    stacks, bets, paid, pot, steps = {}, Counter(), Counter(), 0, []

    def put(name, cents):
        nonlocal pot
        stacks[name], bets[name], pot = stacks[name] - cents, bets[name] + cents, pot + cents

    def return_uncalled():
        if top := bets.most_common(2):
            put(top[0][0], (top[1][1] if top[1:] else 0) - top[0][1])
            steps.append((dict(stacks), pot))
        bets.clear()

    for line in text.partition("*** SUMMARY")[0].splitlines()[2:]:
        cents = [round(100 * float(it)) for it in re.findall(r"\$([\d.]+)", line)]
        name, _, act = line.partition(": ")
        if line.startswith("Seat"):
            stacks[act.partition(" (")[0]] = cents[0]
        elif line.startswith("Cash Drop"):
            pot += cents[0]
        elif " collected " in line:
            paid[line.partition(" collected ")[0]] += cents[0]
        elif act.startswith("Pays Cashout"):
            paid[name] -= cents[0]
        elif act.startswith(("posts", "calls", "bets", "raises")):
            put(name, cents[1] - bets[name] if act.startswith("raises") else cents[0])
            bets[name] *= "ante" not in act
        elif line.startswith("***") and steps:
            return_uncalled()
        if steps or "HOLE CARDS" in line:
            steps.append((dict(stacks), pot))
    return_uncalled()
    steps.append(({name: stack + paid[name] for name, stack in stacks.items()}, pot))
    return [step for step, _ in groupby(steps)]
