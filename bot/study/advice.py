"""Asking a policy about one spot."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from regretless.bot.decisions import valid_decision
from regretless.bot.study.grid import Grid, range_grid
from regretless.games.cards import format_cards
from regretless.games.notation.betting import format_action, format_betting
from regretless.games.notation.json_hands import plain_values
from regretless.games.policy import Context, Policy
from regretless.games.rules.actions import Action
from regretless.games.support.errors import blaming
from regretless.games.view import View


class Option(NamedTuple):
    action: Action
    probability: float
    ev: float | None  # chips above folding now, where the policy says


class Advice(NamedTuple):
    view: View
    options: list[Option]  # fold, call, then the raises from the smallest
    reasons: Mapping[str, Any]
    grid: Grid | None

    def to_json(self) -> dict[str, Any]:
        view, game = self.view, self.view.game
        result = {
            "position": view.position,
            "hole": format_cards(view.hole),
            "board": format_cards(view.board),
            "betting": format_betting(view.betting),
            "pot": view.pot,
            "to_call": view.to_call,
            "actions": [
                {"action": format_action(game, action), "probability": probability, "ev": ev}
                for action, probability, ev in self.options
            ],
            "reasons": dict(self.reasons),
        }
        if self.grid is not None:
            result["grid"] = self.grid.to_json(
                [format_action(game, it) for it in self.grid.actions]
            )
        return result


def advice_on(policy: Policy, view: View, context: Context, with_grid: bool = False) -> Advice:
    with blaming(type(policy).__name__, "decide"):
        decision = valid_decision(policy.decide(view, context), view.betting)
    with blaming(type(policy).__name__, "strategy"):
        grid = range_grid(policy, view, context) if with_grid else None
    mentioned = {*decision.probabilities, *decision.evs, *(grid.actions if grid else ())}
    legal = filter(view.betting.allows, mentioned)
    options = [
        Option(
            action,
            float(decision.probabilities.get(action, 0)),
            float(decision.evs[action]) if action in decision.evs else None,
        )
        for action in sorted(legal, key=lambda action: (action.kind != "f", action.to))
    ]
    return Advice(view, options, plain_values(decision.reasons), grid)
