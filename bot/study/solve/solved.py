"""One decision of a solved spot, as a user reads it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from regretless.bot.study.grid import Grid, grid_of
from regretless.bot.study.options import CLEARLY
from regretless.bot.study.solve.start import PLAYERS, Start
from regretless.games.cards import Cards, format_cards, parse_cards
from regretless.games.holdings import CLASS_OF_HOLDING, HOLDEM, preflop_class_name
from regretless.games.notation.pictures import describe_action
from regretless.games.policy import Strategy
from regretless.games.rules.betting import Betting
from regretless.games.support.arrays import Floats, Ints
from regretless.games.support.errors import BadInput
from regretless.policies.search.solver.solving import Node, Solution, Subgame
from regretless.policies.solving.ranges import reach_met


@dataclass(frozen=True, repr=False)
class SolvedSpot:
    start: Start
    subgame: Subgame
    solution: Solution
    betting: Betting
    board: Cards

    def at(self, after: str, cards: str = "") -> "SolvedSpot":
        """Another decision: after these actions from the start, and these further cards."""
        betting = self.start.play(self.start.root, after, "the actions")
        if betting.round != self.betting.round and not self.solution.exact:
            raise BadInput("a quick solve holds one street: solve again, with these as after=")
        first = self.board[: betting.game.board_size[self.start.root.round]]
        spot = replace(self, betting=betting, board=first + parse_cards(cards))
        _ = spot.node  # a decision that is not in the tree is refused here
        return spot

    @property
    def exploitability(self) -> float:
        """As a share of the pot at the start."""
        return self.solution.exploitability

    @property
    def solver(self) -> str:
        return "exact" if self.solution.exact else "quick"

    @property
    def locked(self) -> bool:
        return (self.betting, self.board) in self.subgame.locks

    @property
    def player(self) -> int:
        return self.start.player(self.betting)

    @cached_property
    def node(self) -> Node:
        return self.solution.at(self.betting, self.board)

    @cached_property
    def strategy(self) -> Strategy:
        """Without what is left, from the first iterations, of actions that are clearly worse."""
        (actions, chances), evs = self.node.strategy, np.nan_to_num(self.node.evs)
        if self.locked:
            return self.node.strategy
        best = evs.max(axis=1, keepdims=True)
        kept = chances * (evs >= best - CLEARLY * self.betting.pot) + 1e-9 * (evs == best)
        return Strategy(actions, kept / kept.sum(axis=1, keepdims=True))

    @property
    def reach(self) -> Floats:
        """By holding of the player to act: its weight at the start, times its chance to be here."""
        return np.asarray(self.node.ranges[self.player] * HOLDEM.unblocked(self.board))

    @cached_property
    def _deals(self) -> Floats:
        opposing = self.node.ranges[1 - self.player] * HOLDEM.unblocked(self.board)
        return np.asarray(self.reach * np.maximum(reach_met(HOLDEM, opposing), 0))

    @property
    def weights(self) -> Floats:
        """By holding, its share of the deals that come here."""
        return np.asarray(self._deals / (self._deals.sum() or 1))

    @property
    def reached(self) -> float:
        """How often play comes here, on this board."""
        first, second = (it * HOLDEM.unblocked(self.board) for it in self.subgame.live_ranges())
        return float(self._deals.sum() / ((first @ reach_met(HOLDEM, second)) or 1))

    @property
    def listed(self) -> Ints:
        """The holdings that the player started with, and that this board allows."""
        started = self.subgame.live_ranges()[self.player]
        return np.flatnonzero(started * HOLDEM.unblocked(self.board))

    @property
    def actions(self) -> list[str]:
        return list(map(self.start.spell, self.strategy.actions))

    @property
    def words(self) -> list[str]:
        """The actions as players say them."""
        betting, pot = self.betting, self.betting.pot + self.betting.to_call
        return [
            describe_action(betting, it, self.start.units, ending="")
            + (f" ({(it.to - betting.top) / pot:.0%})" if it.kind == "r" else "")
            for it in self.strategy.actions
        ]

    @property
    def frequencies(self) -> list[float]:
        """By action, how often the whole range takes it."""
        return list((self.weights @ self.strategy.probabilities).tolist())

    @property
    def grid(self) -> Grid:
        return grid_of(self.reach, self.strategy, self.board)

    @property
    def holdings(self) -> dict[str, dict[str, Any]]:
        weights, chances = self.weights.tolist(), self.strategy.probabilities.tolist()
        evs = (self.node.evs / self.start.scale).tolist()
        return {
            format_cards(HOLDEM.all[at][::-1]): {
                "weight": weights[at],
                "probabilities": chances[at],
                "evs": evs[at],
            }
            for at in self.listed.tolist()
        }

    def rows(self) -> list[dict[str, Any]]:
        """One for each holding and action."""
        classes, actions = map(preflop_class_name, CLASS_OF_HOLDING[self.listed]), self.actions
        return [
            {"holding": name, "class": group, "weight": it["weight"]}
            | {"action": action, "probability": chance, "ev": ev}
            for (name, it), group in zip(self.holdings.items(), classes, strict=True)
            for action, chance, ev in zip(actions, it["probabilities"], it["evs"], strict=True)
        ]

    def to_json(self) -> dict[str, Any]:
        start = self.start
        return {
            "board": format_cards(self.board),
            "pot": start.amount(start.root.pot),
            "behind": start.amount(min(map(start.root.behind, start.root.unfolded))),
            "solver": self.solver,
            "iterations": self.solution.iterations,
            "exploitability": self.exploitability,
            "after": start.spell_line(self.betting),
            "reached": self.reached,
            "player": PLAYERS[self.player],
            "locked": self.locked,
            "actions": self.actions,
            "frequencies": self.frequencies,
            "holdings": self.holdings,
        }

    def __repr__(self) -> str:
        mix = zip(self.words, self.frequencies, strict=True)
        plays = ", ".join(f"{words} {share:.0%}" for words, share in mix)
        return f"<{self.start.name(self.player)} on {format_cards(self.board)}: {plays}>"
