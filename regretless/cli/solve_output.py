"""A solved spot for people to read."""

import numpy as np

from regretless.bot.study.solve.solved import SolvedSpot
from regretless.bot.study.solve.tree_page import summary
from regretless.cli.advice_output import worth
from regretless.cli.grid_output import print_grid
from regretless.cli.output import print_table, results
from regretless.games.cards import format_cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.pictures import describe_action, format_money
from regretless.games.positions import street_name
from regretless.games.support.arrays import Floats

_SELDOM = 0.005


def print_solved(spot: SolvedSpot, shown: Floats) -> None:
    """The holdings in the range `shown` get a row each."""
    start, betting, units = spot.start, spot.betting, spot.start.units
    pot, behind = (format_money(it, units) for it in (betting.pot, betting.behind(betting.actor)))
    street = street_name(betting.game, betting.round).capitalize()
    results.print(f"{street}  [{format_cards(spot.board, ' ')}]  pot {pot}, {behind} behind")
    combos = [f"{it.sum():,.0f}" for it in spot.subgame.live_ranges()]
    results.print(f"{start.name(0)} starts with {combos[0]} combos, {start.name(1)} {combos[1]}.")
    results.print(summary(spot), end="\n\n")
    said = [
        f"{start.name(start.player(before))} {describe_action(before, action, units)}, "
        for before, action in start.steps_to(betting)
    ]
    results.print(f"{''.join(said)}{start.name(spot.player)} to act{' (locked)' * spot.locked}")
    if spot.reached < _SELDOM:
        results.print("Play almost never comes here, so this is rough. A --lock can bring it here.")
    shares = [f"{it:.1%}" for it in spot.frequencies]
    print_table(
        ["Action", "--after", "Whole range"], zip(spot.words, spot.actions, shares, strict=True), 2
    )
    print_grid(spot.grid, betting, units)
    if shown.any():
        results.print()
        _print_holdings(spot, shown)


def _print_holdings(spot: SolvedSpot, shown: Floats) -> None:
    evs, chances, units = spot.node.evs, spot.strategy.probabilities, spot.start.units
    here = spot.reach / spot.reach.max()
    rows = [
        [format_cards(HOLDEM.all[at][::-1]), f"{here[at]:.0%}"]
        + [f"{it:4.0%} {worth(ev, units):>7}" for it, ev in zip(chances[at], evs[at], strict=True)]
        for at in spot.listed[::-1]
        if shown[at] and np.isfinite(evs[at]).all()
    ]
    if rows:
        print_table(["Hand", "Here", *spot.words], rows)
        results.print("How often it takes each action, and what that is worth above folding.")
    else:
        results.print("The hand is not in the range of the player to act.")
