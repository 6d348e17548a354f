from dataclasses import replace

import numpy as np
import pytest

from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.ranges import parse_range
from regretless.games.rules.actions import CALL, raise_to
from regretless.games.strength.equity import equity
from regretless.games.support.errors import BadInput
from regretless.policies.search.budget import solve_within
from regretless.policies.search.solver import bucket_kernels, kernels
from regretless.policies.search.solver.rehearsal import rehearse
from regretless.policies.search.solver.solving import Subgame, solve, start_of_round
from regretless.policies.search.solver.subgame import Tremble
from regretless.policies.solving.menu import MENUS, BetMenu

ALL_IN_ONLY, ONE_SIZE = MENUS["push-fold"], BetMenu((((0.7,), ()),) * 4, largest=1)
RANGES = parse_range("77+,ATs+,KQs,76s,A5s:0.5,AK"), parse_range("JJ-44,A9s+,KJs+,T9s,QJs,86s")


def subgame_of(cards, menu, behind=500, **settings):
    board = parse_cards(cards)
    return Subgame(start_of_round(board, 100, behind), board, RANGES, menu, **settings)


def value_of(subgame, iterations=60):
    return np.mean(solve(subgame, 0, iterations=iterations, threads=1).value_bounds)


@pytest.mark.parametrize("cards", ["Ks9s7d", "Ks9s7d4c"])
def test_calling_all_in_is_worth_the_exact_equity(cards):
    subgame = subgame_of(cards, ALL_IN_ONLY, bucketed=True)
    facing = subgame.root.after(raise_to(500))
    node = solve(subgame, iterations=2).at(facing, subgame.board)
    for hole in map(parse_cards, ("AsQs", "9d9h", "8c6c")):
        share = equity(facing.game, hole, subgame.board, node.ranges[0])
        assert node.evs[HOLDEM.index(hole), 1] == pytest.approx(share * 1100 - 500, abs=0.5)


@pytest.mark.parametrize("cards", ["Ks9s4s", "Ks9s7d4c"])
def test_play_that_was_solved_over_buckets_holds_up_with_exact_cards(cards):
    exact = subgame_of(cards, ONE_SIZE)
    solution = solve(replace(exact, bucketed=True), iterations=100)
    turns = [
        it
        for it, actor in zip(solution.tree.states, solution.tree.shape.actor, strict=True)
        if actor >= 0
    ]
    held = [
        {
            (state, exact.board): solution.at(state, exact.board).strategy.probabilities
            for state in turns
            if state.actor == player
        }
        for player in (0, 1)
    ]
    least, most = (value_of(replace(exact, locks=locks), 30) for locks in held)
    assert (most - least) / 2 < 1.5  # percent of the pot
    assert np.mean(solution.value_bounds) == pytest.approx((least + most) / 2, abs=2)


@pytest.mark.parametrize("cards", ["Ks9s7d", "Ks9s7d4c", "Ks9s7d4c2h"])
def test_a_tremble_makes_every_holding_take_an_action_that_often(cards):
    subgame, shove = subgame_of(cards, ALL_IN_ONLY, behind=5000, bucketed=True), raise_to(5000)
    held = subgame.live_ranges()[0] > 0
    free, trembling = (
        solve(replace(subgame, tremble=it), iterations=40).at(subgame.root, subgame.board).strategy
        for it in (None, Tremble(shove, 0.3))
    )
    assert free.chance_of(shove)[held].min() < 0.02
    assert trembling.chance_of(shove)[held].min() == pytest.approx(0.3, abs=0.02)


def test_a_budget_buys_exact_cards_if_it_can_and_keeps_the_first_rounds_sizes():
    assert solve_within(subgame_of("Ks9s7d4c", ONE_SIZE), 2).exact
    assert not solve_within(subgame_of("Ks9s7d4c", ONE_SIZE), 2, memory=1000).exact
    flop = subgame_of("Ks9s7d", MENUS["standard"])
    solution = solve_within(flop, 0.5)
    assert not solution.exact and solution.tree.actions(0) == tuple(flop.menu(flop.root))
    with pytest.raises(BadInput, match="no decision"):
        solution.at(flop.root.after(CALL).after(CALL), parse_cards("Ks9s7d4c"))


def test_a_cancelled_solve_stops_and_still_reports():
    solution = solve(subgame_of("Ks9s7d4c", ONE_SIZE, bucketed=True), 0, cancelled=lambda: True)
    assert solution.iterations == 1 and solution.exploitability > 0


def test_the_rehearsal_leaves_no_second_form_of_a_kernel_to_compile():
    """Last in the file, so that a form made by any solve above would show."""
    rehearse()
    for module in (kernels, bucket_kernels):
        for name, kernel in vars(module).items():
            assert len(getattr(kernel, "signatures", ())) <= 1, name
