"""Asking a policy about one spot."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from regretless.bot.decisions import valid_decision
from regretless.bot.study.grid import Grid, range_grid
from regretless.bot.study.options import CLEARLY, Option, contradict, options_of, without_values
from regretless.bot.study.questions import Table, game_of, spot_from_parts
from regretless.games.cards import format_cards
from regretless.games.notation.betting import format_action, format_betting
from regretless.games.notation.json_hands import plain_values
from regretless.games.notation.pictures import describe_action
from regretless.games.notation.reasons import RAREST_OPTION
from regretless.games.policy import Context, Policy
from regretless.games.rules.game import Game
from regretless.games.support.errors import BadInput, blaming
from regretless.games.view import View
from regretless.policies.registry import load_policy

DEFAULT_THINK = 2.0
_UNRELIABLE = "not shown, since they rank the actions otherwise than the choice does"


class Advice(NamedTuple):
    view: View
    options: list[Option]
    reasons: Mapping[str, Any]
    grid: Grid | None

    def __repr__(self) -> str:
        said = [
            f"{describe_action(self.view.betting, it.action)} {it.probability:.0%}"
            for it in self.options
            if it.probability >= RAREST_OPTION
        ]
        return f"<Advice for {format_cards(self.view.hole)}: {', '.join(said)}>"

    def rows(self) -> list[dict[str, Any]]:
        """One for each action."""
        return [
            {"action": format_action(self.view.game, action), "probability": chance, "ev": ev}
            for action, chance, ev in self.options
        ]

    def to_json(self) -> dict[str, Any]:
        view, game = self.view, self.view.game
        result = {
            "position": view.position,
            "hole": format_cards(view.hole),
            "board": format_cards(view.board),
            "betting": format_betting(view.betting),
            "pot": view.pot,
            "to_call": view.to_call,
            "actions": self.rows(),
            "reasons": dict(self.reasons),
        }
        if self.grid is not None:
            result["grid"] = self.grid.to_json(
                [format_action(game, it) for it in self.grid.actions]
            )
        return result


def advise(
    spot: View | None = None,
    *,
    hole: str = "",
    board: str = "",
    line: str = "",
    actions: str = "",
    policy: str | Path | Policy = "agent",
    think: float = DEFAULT_THINK,
    opponent: str = "opponent",
    grid: bool = False,
    seed: int = 0,
    **table: Unpack[Table],
) -> Advice:
    """What a policy does in a spot, given as a View or by the options of `regretless advise`."""
    if spot is None:
        spot = spot_from_parts(game_of(line, **table), hole, board, actions, opponent, line)
    elif not isinstance(spot, View) or hole or board or line or actions or table:
        raise BadInput("give the spot as a View, or else by hole=, board= and line=")
    with prepared(policy, spot.game) as adviser:
        return advice_on(adviser, spot, Context.seeded(seed, think), grid)


@contextmanager
def prepared(policy: str | Path | Policy, game: Game) -> Iterator[Policy]:
    """A policy that is loaded here is closed here."""
    name = type(policy).__name__ if isinstance(policy, Policy) else str(policy)
    loaded = policy if isinstance(policy, Policy) else load_policy(policy)
    try:
        with blaming(name, "prepare"):
            loaded.prepare(game)
        yield loaded
    finally:
        if loaded is not policy:
            with blaming(name, "close"):
                loaded.close()


def advice_on(policy: Policy, view: View, context: Context, with_grid: bool = False) -> Advice:
    if not view.hole:
        raise BadInput("the cards of the player to act are not known")
    with blaming(type(policy).__name__, "decide"):
        decision = valid_decision(policy.decide(view, context), view.betting)
    with blaming(type(policy).__name__, "strategy"):
        grid = range_grid(policy, view, context) if with_grid else None
    mentioned = {*decision.probabilities, *decision.evs, *(grid.actions if grid else ())}
    options = options_of(decision, filter(view.betting.allows, mentioned))
    reasons = plain_values(decision.reasons)
    if contradict(options, CLEARLY * view.pot):
        options, reasons = without_values(options), {**reasons, "values": _UNRELIABLE}
    return Advice(view, options, reasons, grid)
