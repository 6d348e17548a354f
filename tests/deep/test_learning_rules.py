"""Regret targets, regret matching and reservoirs: the parts that need no JAX."""

from dataclasses import replace

import numpy as np
import pytest

from regretless.games.cards import parse_cards
from regretless.games.hand import settle
from regretless.games.rules.betting import Betting
from regretless.games.rules.deals import Deal
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT
from regretless.policies.network.encoding import UNSEEN
from regretless.policies.training.deep.buffers import MergingReservoir, Reservoir, Samples
from regretless.policies.training.deep.infosets import CardCodes, Infosets, Numbering
from regretless.policies.training.deep.matching import regret_matching, soft_regret_matching
from regretless.policies.training.deep.model import GameModel
from regretless.policies.training.deep.traversal import traverse
from tests.deep.support import layout_of

FOLD, CALL, RAISE = range(3)
LEGAL = np.array([[True, False, True, True]])
REGRETS = np.array([[0.5, 9.0, 1.5, -1.0]])


def traverse_kuhn(cards, traverser, by_history, deals=1):
    model = GameModel(layout_of(KUHN))

    def history(node):
        return "".join(
            action.kind for action in model.layout.tree.betting(model.layout.game, node).actions()
        )

    def strategies(infosets):
        return np.array([by_history[history(node)] for node in infosets.nodes]).reshape(-1, 3)

    dealt = model.deals_from(np.tile(parse_cards(cards), (deals, 1)))
    return [
        [(history(node), row) for node, row in zip(infosets.nodes, targets.tolist(), strict=True)]
        for infosets, targets in traverse(
            model, dealt, traverser, strategies, np.random.default_rng(1)
        )
    ]


def test_values_of_one_and_minus_one_played_equally_have_regrets_of_one_and_minus_one():
    # The queen loses the showdown after a check, and a bet makes the ace fold.
    play = {"": (0, 0.5, 0.5), "c": (0, 1, 0), "r": (1, 0, 0)}
    regrets, played = traverse_kuhn("QsAs", 0, play)
    assert regrets == [("", [0, -1, 1])]
    assert dict(played) == {"c": [0, 1, 0], "r": [1, 0, 0]}


def test_a_later_decision_passes_up_its_value_and_its_regrets_ignore_our_own_reach():
    play = {"": (0, 0, 1), "c": (0, 0, 1), "r": (0, 1, 0), "cr": (0.25, 0.75, 0)}
    regrets, _ = traverse_kuhn("AsKs", 0, play)
    # After check and bet, folding is -1 and calling 2, so the node is worth 1.25. Betting wins 2.
    assert dict(regrets) == {"cr": [-2.25, 0.75, 0], "": [0, -0.75, 0]}


def test_the_second_player_sees_payoffs_from_their_side_and_the_opponent_is_sampled():
    play = {"": (0, 0.8, 0.2), "c": (0, 1, 0), "r": (0.5, 0.5, 0), "cr": (0, 1, 0)}
    regrets, _ = traverse_kuhn("KsAs", 1, play, deals=1000)
    assert dict(regrets) == {"r": [-1.5, 1.5, 0], "c": [0, 0, 1]}
    assert len(regrets) == 1000
    assert sum(history == "r" for history, _ in regrets) == pytest.approx(200, abs=45)


@pytest.mark.parametrize("game", [LEDUC, replace(HUNL, stacks=(900, 2000), antes=(10, 10))])
def test_payoffs_agree_with_the_rules_engine(game):
    model, rng = GameModel(layout_of(game)), np.random.default_rng(2)
    for node in np.flatnonzero(model.actor < 0):
        deck = rng.permutation(game.holdings.deck)
        [outcome], deal = (
            model.deals_from(deck[None]).outcomes,
            Deal.from_cards(game, deck.tolist()),
        )
        won = settle(model.layout.tree.betting(model.layout.game, node), deal.holes, deal.board)[0]
        assert model.payoffs[node, outcome] * game.big_blind == pytest.approx(won)


@pytest.mark.parametrize("game", [LEDUC, LIMIT, replace(LEDUC, hole_cards=2, ranks=4)])
def test_card_codes_lose_nothing_that_a_network_sees(game):
    encode, codes = layout_of(game).encode_cards, CardCodes(game)
    decks = np.random.default_rng(3).permuted(np.tile(game.holdings.deck, (200, 1)), axis=1)
    for shown in game.board_size:
        seen = decks[:, : game.hole_cards + shown]
        padded = np.pad(seen, ((0, 0), (0, encode.cards - seen.shape[1])), constant_values=UNSEEN)
        assert np.array_equal(encode(codes.unpack(codes.pack(seen))), encode(padded))


def test_every_action_of_the_tree_has_its_slot():
    layout = layout_of(HUNL.with_depth(20), "standard")
    opening = {
        slot: str(layout.tree.betting(layout.game, child).last)
        for slot, child in enumerate(layout.children[0])
        if child >= 0
    }
    assert opening == {FOLD: "f", CALL: "c", RAISE: "r200", 3: "r300", layout.slots - 1: "r2000"}
    assert sorted(layout.children[layout.legal]) == list(range(1, len(layout.children)))
    assert layout.tree.betting(layout.game, 0) == Betting(layout.game)


def test_regret_matching_follows_positive_regret_or_else_the_best_action():
    assert regret_matching(REGRETS, LEGAL).tolist() == [[0.25, 0, 0.75, 0]]
    assert regret_matching(REGRETS - 2, LEGAL).tolist() == [[0, 0, 1, 0]]
    assert regret_matching(REGRETS * 0, LEGAL).tolist() == [[1 / 3, 0, 1 / 3, 1 / 3]]


@pytest.mark.parametrize(
    ("soft_lambda", "weights"),
    [
        (0, [1, 0, 1, 1]),
        (1e-9, [1, 0, 1, 1]),
        (2, [np.exp(1), 0, np.exp(3), np.exp(-2)]),
        (100, [0, 0, 1, 0]),
        (1e308, [0, 0, 1, 0]),
    ],
)
def test_soft_regret_matching_runs_from_uniform_to_greedy(soft_lambda, weights):
    [strategy] = soft_regret_matching(REGRETS * [1, 1e6, 1, 1], LEGAL, soft_lambda)
    assert strategy == pytest.approx(np.divide(weights, sum(weights)), abs=1e-8)


def test_a_reservoir_keeps_early_and_late_samples_alike():
    reservoir, rng = Reservoir(2000, 1), np.random.default_rng(4)
    for numbers in np.split(np.arange(50_000), [700, 1500, 30_000]):
        reservoir.add(Samples(Infosets(numbers, numbers), numbers[:, None]), 1, rng)
    (infosets, targets), _ = reservoir.rows(10_000, rng)
    assert len(set(infosets.nodes)) == 2000 and np.array_equal(infosets.codes, targets[:, 0])
    assert np.bincount(infosets.nodes // 5000) == pytest.approx([200] * 10, abs=50)


def test_merged_rows_have_the_gradient_of_the_samples_that_are_still_held():
    gradients, predictions = [], np.random.default_rng(5).normal(size=(4, 3, 2))
    for reservoir in (Reservoir(300, 2), MergingReservoir(300, 2, Numbering(4, 3))):
        rng = np.random.default_rng(6)
        for iteration in range(1, 20):
            infosets = Infosets(rng.integers(4, size=100), rng.integers(3, size=100))
            reservoir.add(Samples(infosets, rng.normal(size=(100, 2))), iteration, rng)
        (infosets, targets), weights = reservoir.rows(1000, rng)
        gradients.append(np.zeros_like(predictions))
        np.add.at(gradients[-1], infosets, weights[:, None] * (predictions[infosets] - targets))
    assert len(weights) == 12
    assert gradients[0] == pytest.approx(gradients[1])
