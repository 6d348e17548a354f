import random
from itertools import combinations
from math import comb

import numpy as np
import pytest

from regretless.games.cards import CARD_NAMES, parse_cards
from regretless.games.hand import settle
from regretless.games.holdings import HOLDEM
from regretless.games.isomorphism import canonical_masks, locate, multiplicities
from regretless.games.notation.betting import parse_betting
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, holdem
from regretless.games.strength.equity import equities, equity, expected_net
from regretless.games.strength.evaluator import category_of, evaluate, evaluate_many
from regretless.games.strength.run_outs import run_outs
from regretless.games.strength.tables import tables
from regretless.games.strength.win_rates import win_rates


def strength(text):
    return evaluate(parse_cards(text))


def test_every_five_card_hand_falls_in_its_category(either_speed):
    strengths = evaluate_many(run_outs(HUNL, ()))
    known = [1_302_540, 1_098_240, 123_552, 54_912, 10_200, 5_108, 3_744, 624, 40]
    assert np.bincount(tables().category[strengths]).tolist() == known
    assert len(np.unique(strengths)) == 7462


def test_seven_cards_rank_as_in_eval7(either_speed):
    eval7 = pytest.importorskip("eval7")
    rng = random.Random(1)
    hands = [tuple(rng.sample(range(52), 7)) for _ in range(5000)]
    theirs = [eval7.evaluate([eval7.Card(CARD_NAMES[card]) for card in hand]) for hand in hands]
    ours = evaluate_many(np.array(hands))
    assert ours.tolist() == [evaluate(hand) for hand in hands]
    ranks = [np.unique(values, return_inverse=True)[1] for values in (ours, theirs)]
    assert np.array_equal(*ranks)


def test_hands_that_other_evaluators_have_misread():
    assert strength("5c6d7h8s9cAhKd") == strength("5c6d7h8s9c2h2d")
    assert category_of(strength("As2d3c4h5s9dKc")) == "straight"
    assert strength("As2d3c4h5s9dKc") < strength("6s2d3c4h5s9dKc")
    assert strength("QdJd9dKc6dQc7d") > strength("QdJd9dKc6d5dAh")
    assert strength("7s5c4d8s4h7d8c") == strength("8h8d7h7c5s")


def test_short_and_long_hands():
    assert strength("QsQh") > strength("AsKs") > strength("AsQs")
    assert category_of(strength("5s6s7s8s")) == "high card"
    nine = parse_cards("2s5s7s9sJs2h2d5h5d")
    assert category_of(evaluate(nine)) == "full house"
    assert evaluate_many(np.array([nine]))[0] == evaluate(nine)


def test_equity_against_a_range_matches_brute_force(either_speed):
    hole, board = parse_cards("AsKs"), parse_cards("QsJs2d7h")
    weights = np.zeros(len(HOLDEM))
    points = 0.0
    for text, weight in (("QhQd", 1), ("AhKh", 3)):
        other = parse_cards(text)
        weights[HOLDEM.index(other)] = weight
        for river in set(range(52)) - {*hole, *board, *other}:
            ours, theirs = (evaluate((*cards, *board, river)) for cards in (hole, other))
            points += weight * ((ours > theirs) + (ours >= theirs))
    weights[HOLDEM.index(parse_cards("AsAh"))] = 50  # blocked by our ace
    assert equity(HUNL, hole, board, weights) == pytest.approx(points / (2 * 4 * 44))


def test_the_shipped_preflop_table_is_exact():
    hole, other = parse_cards("Td9d"), parse_cards("AhKd")
    boards = run_outs(HUNL, (), hole + other)
    ours, theirs = (
        evaluate_many(np.hstack([boards, np.tile(np.uint8(cards), (len(boards), 1))]))
        for cards in (hole, other)
    )
    exact = ((ours > theirs).mean() + (ours >= theirs).mean()) / 2
    assert equities(HUNL, hole, ())[HOLDEM.index(other)] == pytest.approx(exact, abs=1e-12)
    assert equity(HUNL, parse_cards("AsAh")) == pytest.approx(0.8520, abs=1e-4)


@pytest.mark.parametrize("text", ["", "Kh7h7c", "Kh7h7c2h", "Kh7h7c2hAs"])
def test_win_rates_are_equities_against_a_random_hand(text, either_speed):
    board = parse_cards(text)
    rates = win_rates.__wrapped__(HUNL, board)
    for hole in map(parse_cards, ("AhQh", "3c4d", "KsKd")):
        assert rates[HOLDEM.index(hole)] == pytest.approx(equity(HUNL, hole, board), abs=6e-4)


def test_small_decks():
    assert win_rates(KUHN, ()).tolist() == [0, 0.5, 1]
    assert equity(LEDUC, parse_cards("Qh"), parse_cards("Qs")) == 1


def test_expected_net_is_the_mean_over_run_outs_with_side_pots():
    game = holdem([50, 100, 200], 1, 2, rules="acpc")
    betting = parse_betting(game, "ccc/r50r100c")
    holes, flop = [*map(parse_cards, ("AsKs", "QhQd", "9c8c"))], parse_cards("Qs7c6s")
    rest = sorted(set(range(52)) - {*flop, *sum(holes, ())})
    results = [settle(betting, holes, flop + ending) for ending in combinations(rest, 2)]
    assert expected_net(betting, holes, flop) == pytest.approx(np.mean(results, axis=0))


def test_suit_isomorphism():
    assert [len(canonical_masks(size)) for size in (2, 3, 4)] == [169, 1755, 16432]
    assert multiplicities(4).sum() == comb(52, 4)
    places = []
    for hole, board in (("AsKh", "2s7c9d"), ("AdKc", "9h7s2d"), ("AhKs", "2s7c9d")):
        row, columns = locate(parse_cards(board))
        places.append((row, columns[HOLDEM.index(parse_cards(hole))]))
    assert places[0] == places[1] != places[2]
