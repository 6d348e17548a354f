"""Flops that another solver has solved, as files of ranges, strategies and EVs."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.ranges import parse_range
from regretless.games.rules.actions import CALL, FOLD, Action, raise_to
from regretless.games.rules.betting import Betting
from regretless.policies.search.solver.solving import Solution, Subgame, start_of_round

BETS, RAISE = {1: (0.33, 0.75), 2: (0.7,), 3: (0.75,)}, 0.7


def reference_menu(state: Betting) -> list[Action]:
    """All-in is added up to 1.5 pots, and replaces a bet that would leave under 0.3 pots."""
    actions = [FOLD, CALL] if state.to_call else [CALL]
    if not state.max_raise:
        return actions
    pot, most = state.pot + state.to_call, state.max_raise - state.top
    added = [int(size * pot + 0.5) for size in ((RAISE,) if state.raises else BETS[state.round])]
    added = [most if most - it <= 0.3 * (pot + 2 * it) else it for it in added]
    added += [most] * (most <= 1.5 * pot)
    return actions + [raise_to(state.top + it) for it in sorted(set(added))]


def read_reference(path: Path) -> tuple[Subgame, list[dict[str, Any]]]:
    data = json.loads(path.read_text())
    board, ranges = parse_cards(data["board"]), (parse_range(data["oop"]), parse_range(data["ip"]))
    root = start_of_round(board, data["pot"], data["behind"])
    return Subgame(root, board, ranges, reference_menu), data["nodes"]


def agreement(
    subgame: Subgame, solution: Solution, nodes: list[dict[str, Any]]
) -> list[tuple[float, float]]:
    """By node: the share of the pot lost by the reference's EVs, and the widest gap in how often
    the whole range takes an action."""
    rows = []
    for node in nodes:
        state = subgame.root
        for action in node["after"].replace("c", " c").replace("r", " r").split():
            state = state.after(CALL if action == "c" else raise_to(int(action[1:])))
        ours = solution.at(state, subgame.board)
        if list(map(str, ours.strategy.actions)) != node["actions"]:
            raise ValueError(f"the trees differ after {node['after']!r}")
        listed = [HOLDEM.index(parse_cards(name)) for name in node["holdings"]]
        weights, theirs, evs = (
            np.array([it[key] for it in node["holdings"].values()])
            for key in ("weight", "probabilities", "evs")
        )
        chances, weights = ours.strategy.probabilities[listed], weights / weights.sum()
        lost = weights @ (evs.max(axis=1) - (chances * evs).sum(axis=1)) / state.pot
        rows.append((lost, np.abs(weights @ (chances - theirs)).max()))
    return rows
