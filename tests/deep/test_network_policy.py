"""Playing from a network: the encoding, the artefact and ensembles."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.cards import parse_cards
from regretless.games.policy import Context
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, LIMIT, holdem
from regretless.games.support.errors import BadInput
from regretless.policies.network.encoding import UNSEEN, CardEncoding
from regretless.policies.network.model import ensemble
from regretless.policies.network.policy import NetworkPolicy
from regretless.policies.registry import load_policy
from regretless.policies.solving.best_response import expected_value
from regretless.policies.sparring.baselines import RandomPlayer
from regretless.policies.training.deep.measures import mean_entropy
from tests.deep.support import layout_of, random_network
from tests.support import run, run_json, view_from

SHORT = HUNL.with_depth(30)


def joined(game, *seeds):
    return ensemble({str(seed): random_network(game, seed) for seed in seeds})


def saved(network, path):
    network.to_artefact().save(path)
    return path


def test_cards_are_encoded_up_to_the_names_of_suits_and_the_order_within_a_round():
    def encoded(text):
        return CardEncoding(HUNL)(np.array([[*parse_cards(text), UNSEEN]])).tolist()

    assert encoded("AsKd 2s7s9h Tc") == encoded("KcAh 9d7h2h Ts")
    assert encoded("AsKd 2s7s9h Tc") != encoded("AdKs 2s7s9h Tc")
    assert encoded("AsKd 2s7s9h Tc") != encoded("AsKd 2s7sTc 9h")


@pytest.mark.parametrize("game", [LEDUC, LIMIT, SHORT])
def test_no_two_decisions_have_the_same_betting_features(game):
    layout = layout_of(game)
    nodes = np.flatnonzero(layout.tree.actor >= 0)[:1500].tolist()
    assert len({layout.betting_features(node).tobytes() for node in nodes}) == len(nodes)


@pytest.mark.parametrize("seeds", [(1,), (1, 2, 3)])
@pytest.mark.parametrize("state", ["1:0::|AsKd", "0:0:r250c/cr700:7h7c|/2s7s9h"])
def test_the_strategy_of_a_range_holds_the_decision_of_each_holding(state, seeds):
    policy, view = NetworkPolicy(joined(SHORT, *seeds)), view_from(state, SHORT)
    actions, chances = policy.strategy(view._replace(hole=()), Context.seeded(1))
    row = dict(zip(actions, chances[SHORT.holdings.index(view.hole)], strict=True))
    assert policy.decide(view, Context.seeded(1)).probabilities == pytest.approx(row, abs=1e-5)
    assert chances.sum(axis=1) == pytest.approx(1) and chances.std(axis=0).max() > 0.01


@pytest.mark.parametrize("table", [SHORT, holdem([77, 400], 1, 2, ante=1)])
def test_off_tree_bets_and_other_stakes_get_legal_answers(table):
    seat = Seat("network", NetworkPolicy(joined(SHORT, 1, 2)), 1)
    hands = list(play_hands(table, [seat, Seat("random", RandomPlayer(), 2)], 120, 3))
    assert seat.fallbacks == 0
    assert any(action.kind == "r" for hand in hands for action in hand.betting.actions()[4:])


def test_an_ensemble_wins_the_mean_of_what_its_members_win():
    def winnings(*seeds):
        return expected_value(NetworkPolicy(joined(LEDUC, *seeds)), RandomPlayer(), LEDUC)

    one, other = winnings(1), winnings(2)
    assert abs(one - other) > 0.05
    assert winnings(1, 2) == pytest.approx((one + other) / 2, abs=1e-6)


def test_a_coin_flip_has_the_entropy_ln_2():
    assert mean_entropy(RandomPlayer(), KUHN) == pytest.approx(np.log(2))


def test_the_ensemble_command_joins_networks_of_one_game(tmp_path):
    files = [saved(random_network(KUHN, seed), tmp_path / f"{seed}.npz") for seed in (1, 2)]
    both = tmp_path / "both.npz"
    assert run_json("train", "ensemble", *files, "--out", both)["members"] == 2
    assert load_policy(str(both)).network.training == [{"seed": 1}, {"seed": 2}]
    leduc = saved(random_network(LEDUC, 1), tmp_path / "leduc.npz")
    refusal = run("train", "ensemble", both, leduc, "--out", tmp_path / "mixed.npz", status=2)
    assert "differ in their game" in refusal.stderr


def test_another_game_is_refused_by_name(tmp_path):
    policy = load_policy(str(saved(random_network(KUHN, 1), tmp_path / "kuhn.npz")))
    with pytest.raises(BadInput, match=r"kuhn\.npz is for .* 3 cards, not .* hold'em"):
        policy.prepare(HUNL)


@pytest.mark.parametrize(
    ("manifest", "arrays", "cause"),
    [
        ({"abstraction": {"encoding": 99}}, {}, "encoding 99"),
        ({"training": []}, {}, "from 1 to 100 members"),
        ({"training": [{}, {}]}, {}, "do not fit"),
        ({}, {"member0.biases2": np.full(3, np.nan)}, "not all finite"),
        ({}, {"member0.weights1": np.zeros((5, 5))}, "not a usable network"),
    ],
)
def test_an_unusable_artefact_is_refused(tmp_path, manifest, arrays, cause):
    good = random_network(KUHN, 1).to_artefact()
    bad = replace(good, manifest=good.manifest | manifest, arrays=good.arrays | arrays)
    bad.save(tmp_path / "bad.npz")
    with pytest.raises(BadInput, match=cause):
        load_policy(str(tmp_path / "bad.npz"))


def test_playing_needs_only_numpy(tmp_path):
    script = """
import sys
absent = ["jax", "optax", "numba", "sklearn", "regretless.policies.training"]
sys.modules.update(dict.fromkeys(absent))
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.rules.presets import HUNL
from regretless.policies.registry import load_policy
seats = [Seat(name, load_policy(sys.argv[1]), 1) for name in "ab"]
print(len(list(play_hands(HUNL, seats, 20, 1))), sum(seat.fallbacks for seat in seats))
"""
    path = saved(random_network(SHORT, 1), tmp_path / "short.npz")
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "20 0\n"
