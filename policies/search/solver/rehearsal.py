"""Tiny solves that call every kernel, and so compile it or load it from the cache."""

from regretless.games.cards import parse_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.rules.presets import HUNL
from regretless.policies.search.solver.solving import Solver
from regretless.policies.search.solver.spot import Spot
from regretless.policies.solving.menu import MENUS
from regretless.policies.solving.tree import RoundTree


def rehearse() -> None:
    menu, board = MENUS["push-fold"], parse_cards("KsTh7d4c2s")
    weights = HUNL.holdings.unblocked(board) / len(HUNL.holdings)
    turn = RoundTree([parse_betting(HUNL, "cc/cc/")], menu)
    rivers = RoundTree([turn.states[end] for end in turn.ends], menu)
    river = RoundTree([parse_betting(HUNL, "cc/cc/cc/")], menu)
    Solver(Spot(river, board, (weights, weights))).solve(iterations=1)
    Solver(Spot(turn, board[:4], (weights, weights), next_round=rivers)).solve(iterations=1)


if __name__ == "__main__":
    rehearse()
