"""One self-contained page on which to walk a solved tree."""

import base64
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from regretless.bot.study.solve.solved import SolvedSpot
from regretless.games.cards import format_cards
from regretless.games.holdings import HOLDEM
from regretless.games.rules.actions import Action
from regretless.replays.viewer.page import self_contained

_STATIC = Path(__file__).with_name("page")
_RAREST = 0.01  # of the deals: on the next street, rarer decisions would be most of the page
_STEPS = 1000  # of a weight or a probability, and of a pot in an EV


def tree_page(spot: SolvedSpot) -> str:
    """The streets of the board in full, and with the exact solver the next for every card."""
    pages = _Pages(spot)
    pages.add(replace(spot, betting=spot.subgame.root, board=spot.subgame.board))
    data = {
        "summary": summary(spot),
        "units": spot.start.units.currency,
        "steps": _STEPS,
        "opening": pages.opening,
        "nodes": pages.nodes,
    }
    files = [_STATIC / "tree.js", _STATIC / "tree.css"]
    return self_contained(_STATIC / "tree.html", files, format_cards(spot.board, " "), data)


def summary(spot: SolvedSpot) -> str:
    method = "exactly" if spot.solver == "exact" else "quickly, with later streets simplified,"
    within = "" if spot.solver == "exact" else " in that simpler game"
    return (
        f"Solved {method} in {spot.solution.iterations:,} iterations. "
        f"A best response gains {spot.exploitability:.2%} of the pot{within}."
    )


class _Pages:
    def __init__(self, asked: SolvedSpot) -> None:
        self._asked, self.nodes, self.opening = asked, list[dict[str, Any]](), 0

    def add(self, spot: SolvedSpot) -> int | None:
        """The decision and all that follow it. Gives its number, unless it is left out."""
        asked, start, number = self._asked, spot.start, len(self.nodes)
        if spot.reached <= (_RAREST if len(spot.board) > len(asked.board) else 0):
            return None
        if (spot.betting, spot.board) == (asked.betting, asked.board):
            self.opening = number
        pot = spot.betting.pot
        node = {
            "player": start.name(spot.player),
            "board": spot.board,
            "pot": pot / start.units.chips_per_unit,
            "reached": spot.reached,
            "locked": spot.locked,
            "holdings": _packed(spot),
        }
        self.nodes.append(node)
        node["actions"] = [
            {"kind": action.kind, "words": words, "share": share, **self._after(spot, action)}
            for action, words, share in zip(
                spot.strategy.actions, spot.words, spot.frequencies, strict=True
            )
        ]
        return number

    def _after(self, spot: SolvedSpot, action: Action) -> dict[str, Any]:
        after, known, dealt = spot.betting.after(action), self._asked.board, len(spot.board)
        if after.finished:
            return {"ends": True}
        if after.round == spot.betting.round:
            return {"next": self.add(replace(spot, betting=after))}
        cards: list[int] = list(known[dealt : dealt + 1])
        if dealt == len(known) and spot.solver == "exact":
            cards = [card for card in HOLDEM.deck if card not in known]
        nodes = [self.add(replace(spot, betting=after, board=(*spot.board, it))) for it in cards]
        return {"cards": dict(zip(cards, nodes, strict=True))}


def _packed(spot: SolvedSpot) -> str:
    """Columns of whole numbers: two cards, the weight, then each action's probability and EV."""
    reach = spot.reach / spot.reach.max()
    listed, figures = _STEPS * reach >= 1, [reach]
    figures += [*spot.strategy.probabilities.T]
    figures += [*np.nan_to_num(spot.node.evs).T / spot.betting.pot]
    columns = np.vstack([HOLDEM.cards.T, np.rint(_STEPS * np.array(figures))])[:, listed]
    return base64.b64encode(zlib.compress(columns.astype("<i4").tobytes())).decode()
