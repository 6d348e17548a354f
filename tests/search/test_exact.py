import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.spots import best_response as referee
from benchmarks.spots.matrices import can_meet, margins
from regretless.games.cards import parse_cards
from regretless.games.holdings import HOLDEM
from regretless.games.notation.betting import parse_betting
from regretless.games.notation.ranges import parse_range
from regretless.games.rules.actions import CALL, FOLD, raise_to
from regretless.games.rules.betting import Betting
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, holdem
from regretless.games.support.errors import BadInput
from regretless.games.view import View
from regretless.policies.search.solver.solving import Subgame, memory_needed, solve, start_of_round
from regretless.policies.solving.menu import MENUS, BetMenu

ONE_SIZE = BetMenu((((0.7,), ()),) * 4)
RANGES = parse_range("99+,AQs+,76s,A5s:0.5"), parse_range("JJ-77,AJs+,KQs,T9s")


def subgame_of(cards, menu=ONE_SIZE, behind=500):
    board = parse_cards(cards)
    return Subgame(start_of_round(board, 100, behind), board, RANGES, menu)


def best_response(solution, subgame, player, state, board, opposing):
    """By holding, chips times the opposing reach: every card is dealt, and no suit is swapped."""
    stake = subgame.root.pot / 2 + min(state.put)
    if state.finished:
        sign = 1 if player in state.unfolded else -1
        return sign * stake * ((margins(board) if state.showdown else can_meet()) @ opposing)
    if len(board) < state.game.board_size[state.round]:
        later = [(*board, card) for card in HOLDEM.deck if card not in board]
        values = (
            free * best_response(solution, subgame, player, state, it, opposing * free)
            for it, free in zip(later, map(HOLDEM.unblocked, later), strict=True)
        )
        return sum(values) / (len(later) - 4)
    actions, chances = solution.at(state, board).strategy
    onward = np.ones_like(chances) if state.actor == player else chances
    values = [
        best_response(solution, subgame, player, state.after(it), board, opposing * column)
        for it, column in zip(actions, onward.T.astype(np.float32), strict=True)
    ]
    return np.max(values, axis=0) if state.actor == player else sum(values)


def test_a_turn_with_like_suits_is_as_exploitable_as_reported():
    subgame = subgame_of("Ks9s7s4d", MENUS["push-fold"], behind=150)
    solution, ranges = solve(subgame, iterations=12), np.float32(subgame.live_ranges())
    best = [
        best_response(solution, subgame, at, subgame.root, subgame.board, ranges[1 - at])
        for at in (0, 1)
    ]
    met = can_meet() @ ranges[1]
    taken = (ranges[0] @ best[0] + ranges[1] @ best[1]) / (ranges[0] @ met)
    assert solution.exploitability == pytest.approx(taken / 2 / 100, rel=0.01)
    evs, held = solution.at(subgame.root, subgame.board).evs, ranges[0] > 0
    assert np.allclose(evs.max(axis=1)[held], best[0][held] / met[held] + 50, atol=0.05)


@pytest.mark.parametrize(("game", "value"), [(KUHN, -1 / 18), (LEDUC, -0.0856)])
def test_a_small_game_reaches_its_known_value(game, value):
    ranges = (np.ones(len(game.holdings)),) * 2
    solution = solve(Subgame(Betting(game), (), ranges, ONE_SIZE), 5e-4, threads=1)
    assert np.mean(solution.value_bounds) - 1 == pytest.approx(value, abs=2e-3)


@pytest.mark.parametrize(
    ("game", "board"),
    [
        (HUNL, "KsTh7d4c2s"),
        (HUNL, "AsKsQsJsTs"),  # everybody ties
        (holdem([9_000, 4_321], 50, 100, ante=25), "8h8d5h6h8c"),
    ],
)
def test_a_river_is_as_exploitable_as_reported(game, board):
    root, board = parse_betting(game, "r1000c/cc/cc/"), parse_cards(board)
    lumpy = np.random.default_rng(1).random((2, len(HOLDEM))) ** 4 * HOLDEM.unblocked(board)
    menu = BetMenu((((0.5, 1), (1,)),) * 4)
    solution, taken = solve(Subgame(root, board, tuple(lumpy), menu), 0, iterations=40), []
    for seat in (0, 1):
        start, ours = View(root, seat, (), board), lumpy[seat]
        chips = referee.best_response([referee.player_of(solution)], start, ours, menu)
        taken.append(np.average(chips, weights=lumpy[1 - seat] * referee.met(ours)))
    assert solution.exploitability == pytest.approx(np.mean(taken) / root.pot, abs=3e-4)


def test_a_flop_is_solved_to_the_target_on_any_number_of_threads():
    subgame, heard = subgame_of("Ks9s4s", MENUS["push-fold"], behind=150), []
    alone, shared = solve(subgame, 0.01, threads=1), solve(subgame, 0.01, report=heard.append)
    assert alone.exploitability == shared.exploitability == heard[-1].exploitability <= 0.01
    facing, nuts = subgame.root.after(raise_to(150)), HOLDEM.index(parse_cards("AsQs"))
    node = alone.at(facing, subgame.board)
    assert node.strategy.chance_of(CALL)[nuts] > 0.99
    lead = (margins(subgame.board) @ node.ranges[0] / (can_meet() @ node.ranges[0]))[nuts]
    assert node.evs[nuts, 1] == pytest.approx(50 + 200 * lead, abs=0.1)

    river = Betting.of(subgame.root.game, [*subgame.root.actions(), *[CALL] * 4])
    one, other = (alone.at(river, parse_cards(f"Ks9s4s{it}")) for it in ("2hJd", "2cJh"))
    here, there = (HOLDEM.index(parse_cards(it)) for it in ("AhQh", "AcQc"))
    assert np.array_equal(one.evs[here], other.evs[there])


def test_a_locked_player_stays_and_is_exploited():
    subgame = subgame_of("Ks9s7d4c2h", MENUS["push-fold"])
    shoved = subgame.root.after(raise_to(500))
    locks = {(shoved, subgame.board): np.tile([1.0, 0.0], (len(HOLDEM), 1))}
    solution = solve(replace(subgame, locks=locks), 1e-4)
    folds = solution.at(shoved, subgame.board).strategy.chance_of(FOLD)
    assert folds[subgame.live_ranges()[1] > 0].min() > 0.999
    assert solution.value_bounds == pytest.approx((100, 100), abs=0.1)


def test_the_last_two_of_a_full_table_share_the_dead_money():
    root = parse_betting(holdem([900, 700, 2000], 50, 100), "r300fc/cc/cc/")
    board = parse_cards("AsKsQsJsTs")
    solution = solve(Subgame(root, board, RANGES, ONE_SIZE), 1e-3)
    assert solution.value_bounds == pytest.approx((325, 325), abs=2)


def test_memory_is_stated_beforehand_and_time_can_run_out():
    subgame = subgame_of("Ks9s7d")
    solve(subgame_of("Ks9s7d4c"), iterations=1)  # loads the kernels
    stated = memory_needed(subgame, threads=1)
    tracemalloc.start()
    solution = solve(subgame, 0, deadline=0, threads=1)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held == pytest.approx(stated, rel=0.1) and solution.iterations == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"ranges": (parse_range("AsAh"), parse_range("AsKd"))}, "dealt together"),
        ({"board": parse_cards("Ks9s7d")}, "4 different cards"),
        ({"ranges": (-RANGES[0], RANGES[1])}, "0 or more"),
    ],
)
def test_a_bad_subgame_is_refused(change, cause):
    with pytest.raises(BadInput, match=cause):
        replace(subgame_of("Ks9s7d4c"), **change)


@pytest.mark.parametrize(
    ("text", "combinations"),
    [("22+", 78), ("a2s+", 48), ("KQ, AhKh:0.5", 16.5), ("T9o-76o", 48), ("AK,AKs:0", 12)],
)
def test_ranges_are_read_as_players_write_them(text, combinations):
    assert parse_range(text).sum() == combinations


@pytest.mark.parametrize("text", ["AAs", "AK:2", "AhAh", "AKs-72o", "AKs-72s", "X"])
def test_a_bad_range_names_the_item(text):
    with pytest.raises(BadInput, match=text):
        parse_range(f"QQ,{text}")
