"""One logged decision, judged."""

from typing import Any, NamedTuple

import numpy as np

from regretless.bot.study.grid import RARE, Grid
from regretless.bot.study.lines import describe_line
from regretless.bot.study.options import Option, advised
from regretless.games.cards import format_cards
from regretless.games.holdings import preflop_class, preflop_class_name
from regretless.games.notation.pictures import describe_action, move_of
from regretless.games.positions import position_names, street_name
from regretless.games.record import HandRecord
from regretless.games.rules.actions import Action
from regretless.games.rules.betting import Betting
from regretless.games.view import View


def kind_of_spot(betting: Betting) -> str:
    if betting.round:
        checked = betting.previous is not None and betting.previous.round == betting.round
        kinds = ["checked to" if checked else "first to act", "facing a bet", "facing a raise"]
    else:
        limped = any(action.kind == "c" for action in betting.actions())
        kinds = ["after a limp" if limped else "first in", "facing a raise", "facing a 3-bet"]
        kinds += ["facing a 4-bet or more"]
    return kinds[min(betting.raises, len(kinds) - 1)]


class Verdict(NamedTuple):
    hand: HandRecord
    step: int
    view: View
    played: Action
    options: list[Option]  # the action played, and those that the judge takes
    disagrees: bool = False  # whether it is a mistake
    solved: bool = False  # otherwise the values are estimates
    assumption: str = ""
    reason: str = ""
    grid: Grid | None = None

    @property
    def street(self) -> str:
        return street_name(self.view.game, self.view.round)

    @property
    def position(self) -> str:
        return position_names(self.view.game.players)[self.view.position]

    @property
    def kind(self) -> str:
        return kind_of_spot(self.view.betting)

    @property
    def loss(self) -> float | None:
        """In big blinds: the advised row's value less the played row's. None without values."""
        if not self.disagrees:
            return 0.0
        [worth], best = [it.ev for it in self.options if it.action == self.played], self.advised.ev
        return None if best is None or worth is None else (best - worth) / self.view.game.big_blind

    @property
    def advised(self) -> Option:
        return advised(self.options)

    def row(self) -> dict[str, Any]:
        view = self.view
        return {
            "hand": self.hand.number,
            "step": self.step,
            "street": self.street,
            "position": self.position,
            "kind": self.kind,
            "hole": format_cards(view.hole),
            "board": format_cards(view.board),
            "pot_bb": view.pot / view.game.big_blind,
            "line": describe_line(view.betting, self.hand.origin),
            "played": self._in_words(self.played),
            "preferred": self._in_words(self.advised.action),
            "disagrees": self.disagrees,
            "ev_loss_bb": self.loss,
            "estimate": not self.solved,
            "assumption": self.assumption,
            "reason": self.reason,
        }

    def to_json(self) -> dict[str, Any]:
        options = [
            {
                "action": self._in_words(action),
                "amount": move_of(self.view.betting, action).amount,  # in chips, as in the words
                "probability": probability,
                "ev_bb": None if ev is None else ev / self.view.game.big_blind,
                "played": action == self.played,
                "preferred": action == self.advised.action,
            }
            for action, probability, ev in self.options
        ]
        return self.row() | {"options": options, "grid": self.grid and self._cells(self.grid)}

    def _in_words(self, action: Action) -> str:
        return describe_action(self.view.betting, action, self.hand.origin, ending="")

    def _cells(self, grid: Grid) -> dict[str, Any]:
        """By class of hand in the range, how often it folds, calls and raises."""
        kinds = grid.probabilities @ [[it.kind == kind for kind in "fcr"] for it in grid.actions]
        cells = {
            preflop_class_name(cell): kinds[cell].round(2).tolist()
            for cell in np.flatnonzero(grid.presence >= RARE).tolist()
        }
        return {"cells": cells, "held": preflop_class_name(preflop_class(self.view.hole))}
