from dataclasses import replace

import numpy as np
import pytest

from benchmarks.spots.best_response import best_response, menu_of, met, player_of
from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.betting import parse_betting
from regretless.games.policy import Policy
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, holdem
from regretless.games.strength.equity import equities, equity
from regretless.games.view import View
from regretless.policies.search.solver import leaf_kernels, walk_kernels
from regretless.policies.search.solver.rehearsal import rehearse
from regretless.policies.search.solver.solving import Solver
from regretless.policies.search.solver.spot import Modelled, Spot
from regretless.policies.solving.best_response import exploitability
from regretless.policies.solving.menu import MENUS, BetMenu
from regretless.policies.solving.tree import RoundTree

HALF_AND_POT = BetMenu((((0.5, 1), (1,)),) * 4)
ALL_IN_ONLY = MENUS["push-fold"]


def spot_of(betting, board, menu, ranges=None, **settings):
    game, tree = betting.game, RoundTree([betting], menu)
    last = betting.round + 1 == game.rounds
    ahead = None if last else RoundTree([tree.states[end] for end in tree.ends], menu)
    possible = game.holdings.unblocked(board)
    ranges = tuple(possible * weights for weights in ranges or (1.0, 1.0))
    return Spot(tree, board, ranges, next_round=ahead, **settings)


def lumpy_ranges():
    return tuple(np.random.default_rng(1).random((2, len(HOLDEM))) ** 4)


def root_value(spot, solution):
    """Chips for the spot's player, over both ranges."""
    ours, masks = spot.ranges[spot.player], spot.tree.states[0].game.holdings.masks
    return (
        ours @ solution.values[0] / (ours @ ((masks[:, None] & masks) == 0) @ solution.opposing[0])
    )


def test_kuhn_is_solved_and_its_exploitability_is_reported_truly():
    spot = spot_of(Betting(KUHN), (), HALF_AND_POT)
    solution = Solver(spot).solve(300)

    class Solved(Policy):
        decide = None

        def strategy(self, view, context):
            return solution.strategy(spot.tree.find(view.betting))

    chips = exploitability(Solved(), KUHN)
    assert chips < 1e-3
    assert 2 * solution.exploitability == pytest.approx(chips, abs=1e-5)
    assert root_value(spot, solution) == pytest.approx(-1 / 18, abs=1e-3)


def test_leduc_reaches_its_known_value():
    spot = spot_of(Betting(LEDUC), (), HALF_AND_POT)
    solution = Solver(spot).solve(1000, target=5e-4)
    assert solution.exploitability <= 5e-4
    assert root_value(spot, solution) == pytest.approx(-0.0856, abs=2e-3)


@pytest.mark.parametrize(
    ("game", "board"),
    [
        (HUNL, "KsTh7d4c2s"),
        (HUNL, "AsKsQsJsTs"),  # everybody ties
        (holdem([9_000, 4_321], 50, 100, ante=25), "8h8d5h6h8c"),
    ],
)
def test_river_values_agree_with_an_independent_best_response(game, board):
    betting, board = parse_betting(game, "r1000c/cc/cc/"), parse_cards(board)
    spot = spot_of(betting, board, HALF_AND_POT, lumpy_ranges())
    solution = Solver(spot).solve(40)
    taken = []
    for seat in (1, 0):
        ours, theirs = spot.ranges[seat], spot.ranges[1 - seat]
        start = View(betting, seat, (), board)
        chips = best_response([player_of(solution)], start, ours, menu_of(solution))
        taken.append(np.average(chips, weights=theirs * met(ours)))
        if seat == 1:
            for index in np.flatnonzero(theirs)[::37]:
                best = solution.evs(0)[index].max()
                assert best - betting.pot / 2 == pytest.approx(chips[index], abs=2)
    assert solution.exploitability == pytest.approx(np.mean(taken) / betting.pot, abs=2e-4)


def test_the_benchmark_river_reaches_half_a_percent():
    spot = spot_of(parse_betting(HUNL, "r1000c/cc/cc/"), parse_cards("KsTh7d4c2s"), HALF_AND_POT)
    solution = Solver(spot).solve(130, target=0.005)
    assert solution.nodes == 69 and solution.exploitability <= 0.005


def test_calling_all_in_on_the_turn_is_worth_the_exact_equity():
    betting, board = parse_betting(HUNL, "r1000c/cc/r20000"), parse_cards("Ks9s7d4c")
    spot = spot_of(betting, board, ALL_IN_ONLY, lumpy_ranges(), player=1)
    solution = Solver(spot).solve(1)
    for hole in map(parse_cards, ("AsQs", "KdKh", "8c6c")):
        expected = equity(HUNL, hole, board, spot.ranges[0]) * 40_000 - 19_000
        assert solution.evs(0)[HOLDEM.index(hole), 1] == pytest.approx(expected, abs=1)


def test_a_turn_solved_over_buckets_holds_up_with_exact_rivers():
    betting, board = parse_betting(HUNL.with_depth(30), "r1000c/cc/"), parse_cards("Ks9s7d4c")
    spot = spot_of(betting, board, ALL_IN_ONLY, lumpy_ranges())
    bucketed = Solver(spot).solve(100)
    turn = {
        node: bucketed.strategy(node).probabilities.T
        for node in np.flatnonzero(spot.tree.shape.actor == 0)
    }
    best = root_value(spot, Solver(spot, exact_cards=True).solve(60))
    held = root_value(spot, Solver(replace(spot, fixed=turn), exact_cards=True).solve(60))
    assert best - held < 0.004 * betting.pot
    assert root_value(spot, bucketed) == pytest.approx(best, abs=0.005 * betting.pot)


def test_a_fixed_strategy_stays_and_is_exploited():
    betting, board = parse_betting(HUNL, "r1000c/cc/cc/"), parse_cards("KsTh7d4c2s")
    spot = spot_of(betting, board, ALL_IN_ONLY)
    shoved = spot.tree.find(betting.after(raise_to(20_000)))
    always_fold = np.tile([[1.0], [0.0]], len(HOLDEM))
    solution = Solver(replace(spot, fixed={shoved: always_fold})).solve(50)
    assert solution.strategy(shoved).chance_of(CALL)[HOLDEM.index(parse_cards("KdKh"))] == 0
    assert root_value(spot, solution) == pytest.approx(1000, abs=1)


@pytest.mark.parametrize(("actions", "board"), [("cc/cc/", "KsTh7d4c2s"), ("cc/", "KsTh7d4c")])
def test_a_read_is_exploited_as_far_as_it_is_believed(actions, board):
    def always_call(state, board, actions):
        return np.array([[float(action == CALL)] * len(HOLDEM) for action in actions])

    spot = spot_of(parse_betting(HUNL, f"r1000c/{actions}"), parse_cards(board), ALL_IN_ONLY)
    ours, theirs = spot.ranges
    values = []
    for confidence in (0, 0.5, 0.999):
        model = Modelled(confidence * theirs, always_call)
        mixed = replace(spot, ranges=(ours, (1 - confidence) * theirs), modelled=model)
        values.append(root_value(mixed, Solver(mixed).solve(30)))
    assert values == sorted(values)
    # Half of all hands are ahead on the river, by a half on average, and they win the stacks.
    assert values[-1] == pytest.approx(19_000 / 4, rel=0.06)


@pytest.mark.parametrize(
    ("line", "cards"), [("r1000c/cc/", "KsTh7d4c"), ("r1000c/cc/cc/", "KsTh7d4c2s")]
)
def test_a_doubted_bet_is_called_only_where_that_hurts_us(line, cards):
    def folds_rivers(state, board, actions):
        """A bet in the first round is all doubt. Later they give up, which must not help us."""
        doubted = state.to_call and state.round == betting.round
        habit = None if doubted else state.check_or_fold()
        return np.array([[action == habit] * len(HOLDEM) for action in actions], dtype=float)

    betting, board, hole = parse_betting(HUNL, line), parse_cards(cards), parse_cards("7c6c")
    spot = spot_of(betting, board, HALF_AND_POT)
    ours, theirs = spot.ranges
    spot = replace(spot, ranges=(ours, 1e-6 * theirs), modelled=Modelled(theirs, folds_rivers))
    evs = Solver(spot).solve(30).evs(0)[HOLDEM.index(hole)]

    edges = 2 * equities(HUNL, hole, board)[HOLDEM.unblocked(hole + board)] - 1
    pot_bet = spot.tree.actions(0).index(raise_to(3000))
    assert evs[pot_bet] == pytest.approx(1000 + np.minimum(3000 * edges, 1000).mean(), abs=15)


def test_a_cancelled_solve_stops_and_still_reports():
    spot = spot_of(parse_betting(HUNL, "r1000c/cc/cc/"), parse_cards("KsTh7d4c2s"), ALL_IN_ONLY)
    solver = Solver(spot)
    solution = solver.solve(10**9, cancelled=lambda: solver.iterations >= 3)
    assert solution.iterations == 3 and solution.exploitability > 0


def test_each_kernel_has_one_form_which_the_rehearsal_compiles():
    """Last in the file, so that a second form made by any solve above would show."""
    rehearse()
    for module in (walk_kernels, leaf_kernels):
        for name, kernel in vars(module).items():
            if hasattr(kernel, "signatures") and not name.startswith("_"):
                assert len(kernel.signatures) == 1, name
