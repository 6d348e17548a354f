"""From seconds to a tree and a number of iterations, at fixed rates, so that a seed repeats."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.policies.solving.menu import BetMenu, Sizes
from regretless.policies.solving.tree import Menu, RoundTree

# Seconds on one core of an AMD EPYC server, rounded up.
_SECONDS_TO_START = {"river": 0.008, "turn": 0.05}
_SECONDS_PER_ITERATION = 1e-4
_SECONDS_PER_NODE = 9e-6
_SECONDS_PER_END_OF_TURN = 1.5e-4

WANTED_ITERATIONS = 120  # a larger tree is worth having only if it can be solved this far
WANTED_ITERATIONS_WITH_A_READ = 25  # the reply to a fixed strategy is found much sooner
CONFIDENCE_TO_EXPLOIT = 0.25  # from here on, the tree is built for a read


class Level(NamedTuple):
    played: Menu  # for the round in play
    ahead: Menu  # for the river, while the turn is in play
    answering: Menu | None = None  # instead of `played`, for the one bet that we really face


def _sizing(turn: Sizes, river: Sizes, largest: float, all_in_from: float = 0.6) -> BetMenu:
    return BetMenu((turn, turn, turn, river), all_in_from, largest=largest)


_ONE_SIZE: Sizes = ((0.8,), (1,), ())
_LEAN = _sizing(_ONE_SIZE, _ONE_SIZE, largest=4)
_MEDIUM = _sizing(((0.33, 0.8), (0.9,), ()), ((0.33, 0.8, 1.6), (1,), ()), largest=6)
_RICH = _sizing(
    ((0.33, 0.8, 1.6), (0.9,), (0.6,), ()),
    ((0.15, 0.33, 0.8, 1.6, 3), (0.5, 1), (0.8,), ()),
    largest=10,
)
_TWO_SIZES = _sizing(_ONE_SIZE, ((0.5, 1.25), (1,), ()), largest=6)

LEVELS = (Level(_RICH, _TWO_SIZES), Level(_MEDIUM, _LEAN), Level(_LEAN, _LEAN))


def _exploiting_levels(position: int) -> tuple[Level, ...]:
    """Most of what a weak player gives away, it gives to overbets. So the sizes go to our side."""

    def menu(ours: Sizes, theirs: Sizes) -> Menu:
        # No size of ours gives way to the all-in: a weak player answers the two differently.
        own = _sizing(ours, ours, largest=math.inf, all_in_from=1)
        other = _sizing(theirs, theirs, largest=3)
        return lambda state: (own if state.actor == position else other)(state)

    every_size = (0.33, 0.6, 1, 2, 4, 10)
    answering = menu((every_size,), ((),))
    widest = menu((every_size, (0.5, 1, 3), ()), ((0.5, 1), (1,), ()))
    wide = menu(((0.5, 1, 2.5, 7), (1, 3), ()), ((0.5, 1), (1,), ()))
    narrow = menu(((0.8, 3), (1.5,), ()), ((0.7,), (1,), ()))
    narrowest = menu(((0.8, 3), (1.5,), ()), ((0.7,), ()))
    pairs = (
        (widest, wide),
        (widest, narrow),
        (wide, narrow),
        (wide, narrowest),
        (narrow, narrowest),
    )
    return tuple(Level(*pair, answering) for pair in pairs)


class Plan(NamedTuple):
    tree: RoundTree
    river: RoundTree | None  # None on the river itself
    iterations: int


def plan(
    root: Betting, level: Level, seconds: float, offered: Mapping[Betting, Sequence[Action]]
) -> Plan:
    """Build the trees. At the states in `offered`, its actions replace the level's."""
    tree = RoundTree([root], lambda state: offered.get(state) or level.played(state))
    river, cost = None, _SECONDS_PER_ITERATION + _SECONDS_PER_NODE * len(tree)
    if root.round + 1 < root.game.rounds:
        river = RoundTree([tree.states[end] for end in tree.ends], level.ahead)
        cost += _SECONDS_PER_NODE * len(river) + _SECONDS_PER_END_OF_TURN * len(tree.ends)
    left = min(seconds, 1e6) - _SECONDS_TO_START["river" if river is None else "turn"]
    return Plan(tree, river, int(left / cost) if left > 0 else 0)


def level_for(root: Betting, seconds: float, position: int = 0, confidence: float = 0) -> Level:
    """The richest level that the budget can solve well, or else the leanest.

    `confidence` is that of our read, and `position` is ours.
    """
    levels: tuple[Level, ...] = LEVELS
    wanted = WANTED_ITERATIONS
    if confidence >= CONFIDENCE_TO_EXPLOIT:
        levels = _exploiting_levels(position)
        wanted -= round(confidence * (WANTED_ITERATIONS - WANTED_ITERATIONS_WITH_A_READ))
    affordable = (it for it in levels if plan(root, it, seconds, {}).iterations >= wanted)
    return next(affordable, levels[-1])
