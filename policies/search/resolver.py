"""The way in to search, for any policy that has a blueprint."""

import math
from collections.abc import Hashable
from typing import Any

from regretless.games.policy import Context, Decision, Policy, Strategy
from regretless.games.rules.actions import Action
from regretless.games.strength.equity import equity
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.search.budget import FLOP, RIVER, TURN
from regretless.policies.search.hand import HandSearch, Memory, Solved
from regretless.policies.search.warm_up import is_live, start_warming_up

FLOP_SECONDS = 1.0  # the least budget at which the flop's search has been shown to gain


class Resolver:
    """Solves hold'em from the flop on, once two are left. None leaves a spot to the blueprint."""

    def __init__(self, blueprint: BlueprintPolicy, turn: bool = True) -> None:
        self.blueprint = blueprint
        self._turn = turn
        self._hand: Hashable = None
        self._memory = Memory()

    def decide(self, view: View, context: Context, own: Policy | None = None) -> Decision | None:
        search = self._search(view, context, own)
        return _decision(search.solved_at(view.betting), view) if search else None

    def strategy(self, view: View, context: Context, own: Policy | None = None) -> Strategy | None:
        search = self._search(view, context, own)
        solved = search and search.solved_at(view.betting)
        return solved.strategy() if solved else None

    def review(self, view: View, action: Action, context: Context) -> Decision | None:
        """As `decide`, with `action` among the options so that it has an EV."""
        search = self._search(view, context, None)
        return _decision(search.solved_with(action), view) if search else None

    def _search(self, view: View, context: Context, own: Policy | None) -> HandSearch | None:
        game = view.game
        if not (context.think > 0 and len(view.betting.unfolded) == 2 and game.is_holdem):
            return None
        if not self.blueprint.fits(game):
            return None
        live = is_live(context)
        if live:
            start_warming_up()
        # A live clock may change the budget within a hand, whose solves must still be remembered.
        settings = None if live else (context.think, own is None)
        hand = (view.hand, view.position, view.names, context.seed, settings)
        if hand != self._hand:
            self._hand, self._memory = hand, Memory()
        first = RIVER if not self._turn else FLOP if context.think >= FLOP_SECONDS else TURN
        return HandSearch(view, context, self.blueprint, own, self._memory, first)


def _decision(solved: Solved | None, view: View) -> Decision | None:
    if solved is None:
        return None
    (solution, node, _), (actions, probabilities) = solved, solved.strategy()
    holding = view.game.holdings.index(view.hole)
    evs = dict(zip(actions, node.evs[holding].tolist(), strict=True))
    reasons: dict[str, Any] = {
        "solved": True,
        "exploitability": 100 * solution.exploitability,
        "iterations": solution.iterations,
        "nodes": solution.nodes,
    }
    if all(map(math.isfinite, evs.values())):
        opposing = node.ranges[1 - view.betting.unfolded.index(view.position)]
        reasons["equity"] = equity(view.game, view.hole, view.board, opposing)
    else:
        evs = {}
    return Decision(dict(zip(actions, probabilities[holding].tolist(), strict=True)), evs, reasons)
