"""Tiny solves that call every kernel, and so compile it or load it from the cache."""

from regretless.games.cards import parse_cards
from regretless.games.notation.ranges import parse_range
from regretless.policies.search.solver.solving import Subgame, solve, start_of_round
from regretless.policies.solving.menu import MENUS


def rehearse() -> None:
    ranges = parse_range("AA"), parse_range("QQ")
    for board in map(parse_cards, ("KsTh7d", "KsTh7d4c2s")):
        root = start_of_round(board, pot=2, behind=2)
        solve(
            Subgame(root, board, ranges, MENUS["push-fold"], bucketed=True), iterations=1, threads=1
        )


if __name__ == "__main__":
    rehearse()
