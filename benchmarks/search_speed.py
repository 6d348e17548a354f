"""How soon the solver reaches a given exploitability, from the spot to the finished solution."""

from benchmarks.support import best_seconds, print_markdown
from regretless.games.cards import parse_cards
from regretless.games.notation.betting import parse_betting
from regretless.games.rules.presets import HUNL
from regretless.policies.search import budget
from regretless.policies.search.solver.rehearsal import rehearse
from regretless.policies.search.solver.solving import Solver
from regretless.policies.search.solver.spot import Solution, Spot
from regretless.policies.solving.menu import BetMenu

BOARD = parse_cards("KsTh7d4c2s")
# The pot is 2,000 with 19,000 behind. Bets are half pot, pot and all-in; raises, pot and all-in.
RIVER, TURN = "r1000c/cc/cc/", "r1000c/cc/"
MENU = BetMenu((((0.5, 1), (1,)),) * 4)


def solve(betting: str, level: budget.Level, target: float) -> Solution:
    root = parse_betting(HUNL, betting)
    tree, river, _ = budget.plan(root, level, 0, {})
    board = BOARD[: HUNL.board_size[root.round]]
    weights = HUNL.holdings.unblocked(board) / len(HUNL.holdings)
    return Solver(Spot(tree, board, (weights, weights), next_round=river)).solve(2000, target)


def main() -> None:
    rehearse()
    played = budget.level_for(parse_betting(HUNL, TURN), seconds=2)
    rows = []
    for name, spot, baseline in (
        ("River", (RIVER, budget.Level(MENU, MENU), 0.005), "postflop-solver: 96 ms (stated)"),
        ("Turn, the river's sizes", (TURN, budget.Level(MENU, played.ahead), 0.02), "2,000 ms"),
        ("Turn, as played at `--think 2`", (TURN, played, 0.02), "2,000 ms"),
    ):
        solution, seconds = solve(*spot), best_seconds(lambda spot=spot: solve(*spot))
        reached = f"{solution.exploitability:.2%}"
        rows.append(
            (
                name,
                solution.nodes,
                solution.iterations,
                reached,
                f"{1000 * seconds:,.0f} ms",
                baseline,
            )
        )
    print_markdown(("Spot", "Nodes", "Iterations", "Exploitability", "One core", "To beat"), rows)


if __name__ == "__main__":
    main()
