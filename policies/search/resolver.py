"""The way in to search, for any policy that has a blueprint."""

import math
from collections.abc import Hashable
from typing import Any

from regretless.games.policy import Context, Decision, Strategy
from regretless.games.rules.actions import Action
from regretless.games.strength.equity import equity
from regretless.games.view import View
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.search.hand import HandSearch, Memory, Solved
from regretless.policies.search.read import Read
from regretless.policies.search.warm_up import start_warming_up

__all__ = ["Read", "Resolver"]

TURN, RIVER = 2, 3


class Resolver:
    """Solves the turn and river between the last two players. None leaves it to the blueprint."""

    search = HandSearch

    def __init__(self, blueprint: BlueprintPolicy, turn: bool = True) -> None:
        self.blueprint = blueprint
        self._first_round = TURN if turn else RIVER
        self._hand: Hashable = None
        self._memory: Memory = {}

    def decide(self, view: View, context: Context, read: Read | None = None) -> Decision | None:
        search = self._search(view, context, read)
        return _decision(search.solved_at(view.betting), view) if search else None

    def strategy(self, view: View, context: Context, read: Read | None = None) -> Strategy | None:
        search = self._search(view, context, read)
        solved = search and search.solved_at(view.betting)
        return solved.strategy() if solved else None

    def review(self, view: View, action: Action, context: Context) -> Decision | None:
        """As `decide`, with `action` among the options so that it has an EV."""
        search = self._search(view, context, None)
        return _decision(search.solved_with(action), view) if search else None

    def _search(self, view: View, context: Context, read: Read | None) -> HandSearch | None:
        game = view.game
        if not (context.think > 0 and len(view.betting.unfolded) == 2 and game.is_holdem):
            return None
        if not self.blueprint.fits(game):
            return None
        live = math.isfinite(context.deadline)
        if live:
            start_warming_up()
        if read is not None and not read.confidence > 0:
            read = None
        # A live clock may change the budget within a hand, whose solves must still be remembered.
        settings = None if live else (context.think, read and read.confidence)
        hand = (view.hand, view.position, view.names, context.seed, settings)
        if hand != self._hand:
            self._hand, self._memory = hand, {}
        return self.search(view, context, self.blueprint, read, self._memory, self._first_round)


def _decision(solved: Solved | None, view: View) -> Decision | None:
    if solved is None:
        return None
    (solution, node), (actions, probabilities) = solved, solved.strategy()
    holding = view.game.holdings.index(view.hole)
    evs = dict(zip(actions, solution.evs(node)[holding].tolist(), strict=True))
    reasons: dict[str, Any] = {
        "solved": True,
        "exploitability": 100 * solution.exploitability,
        "iterations": solution.iterations,
        "nodes": solution.nodes,
    }
    if all(map(math.isfinite, evs.values())):
        reasons["equity"] = equity(view.game, view.hole, view.board, solution.opposing[node])
    else:
        evs = {}
    return Decision(dict(zip(actions, probabilities[holding].tolist(), strict=True)), evs, reasons)
