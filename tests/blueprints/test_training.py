"""The regret trainers, checked against known answers and by OpenSpiel."""

import pickle
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.referee import open_spiel_exploitability, with_players
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.games.rules.presets import HUNL, KUHN, LEDUC, SIX_MAX
from regretless.games.support.errors import BadInput
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.best_response import expected_value, exploitability, position_value
from regretless.policies.solving.menu import MENUS, BetMenu
from regretless.policies.solving.regret import ICFR, regret_step
from regretless.policies.sparring.baselines import AlwaysCall, RandomPlayer
from regretless.policies.training.regrets.counter import CounterTrainer
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.trainers import new_trainer, train_blueprint
from regretless.policies.training.runs import Budget, train
from tests.support import view_from


def trained(method, game, iterations):
    return BlueprintPolicy(train_blueprint(method, game, iterations))


def test_the_icfr_step_is_the_documented_one():
    total, smoothed, learned, weight = regret_step(ICFR, 1.0, 0.5, 0.2, -2.0)
    assert (total, smoothed, learned) == pytest.approx((0, -0.25, 0.1775))
    assert weight == 0  # 0 + 0.1775 + 0.9 * -0.45 is negative
    assert regret_step(ICFR, 1.0, 0.0, 0.0, 1.0)[3] == pytest.approx(2 + 0.015 + 0.27)


def test_exact_exploitability_of_uniform_play_is_open_spiels():
    assert exploitability(RandomPlayer(), KUHN) == pytest.approx(11 / 24)
    assert exploitability(RandomPlayer(), LEDUC) == pytest.approx(2.373611111)


@pytest.mark.parametrize(("game", "iterations"), [(KUHN, 80), (LEDUC, 1300)])
def test_icfr_converges_as_open_spiel_confirms(game, iterations):
    policy = trained("icfr", game, iterations)
    ours = exploitability(policy, game)
    assert ours < 1e-4
    assert open_spiel_exploitability(policy, game) == pytest.approx(ours, abs=1e-7)


@pytest.mark.parametrize(
    ("method", "iterations", "most"),
    [("cfr", 1000, 0.015), ("cfr+", 1000, 4e-4), ("dcfr", 1000, 3e-4), ("mccfr", 300_000, 0.05)],
)
def test_the_other_rules_converge_on_leduc(method, iterations, most):
    assert exploitability(trained(method, LEDUC, iterations), LEDUC) < most


def test_three_player_kuhn_converges_as_open_spiel_confirms():
    game = with_players(KUHN, 3)
    assert open_spiel_exploitability(trained("icfr", game, 300_000), game) < 0.004


def test_sampled_icfr_converges_with_pruning_and_two_threads():
    trainer = new_trainer(Settings.of("icfr", LEDUC, traversal="sampled", prune=20), jobs=2)
    train(trainer, Budget(400_000))
    assert exploitability(BlueprintPolicy(trainer.blueprint()), LEDUC) < 0.06


def test_two_hole_cards_and_no_limit_betting_converge():
    game = replace(LEDUC, stacks=(3, 3), raise_sizes=(), hole_cards=2, ranks=4)
    trainer = new_trainer(Settings.of("icfr", game, menu=BetMenu((((0.01,),),) * 4)))
    train(trainer, Budget(300))
    assert exploitability(BlueprintPolicy(trainer.blueprint()), game) < 1e-3


def test_shipped_small_blueprints_are_equilibria():
    shipped = BlueprintPolicy()
    assert position_value(shipped, shipped, KUHN, 0) == pytest.approx(-1 / 18, abs=1e-6)
    assert exploitability(shipped, LEDUC) < 1e-6


@pytest.mark.parametrize(("traversal", "iterations"), [("sampled", 200_000), ("ranges", 300)])
def test_both_walks_learn_push_or_fold(traversal, iterations):
    game = HUNL.with_depth(10)
    trainer = new_trainer(Settings.of("icfr", game, menu=MENUS["push-fold"], traversal=traversal))
    train(trainer, Budget(iterations))
    policy = BlueprintPolicy(trainer.blueprint())
    pushes = policy.strategy(view_from("1:0::|AsKs", game), Seat("", policy, 0).context)
    assert pushes.probabilities[:, 1].mean() == pytest.approx(0.58, abs=0.04)  # the known answer


def test_a_warm_start_begins_where_the_blueprint_left_off():
    start = BlueprintPolicy().blueprint_for(LEDUC)
    trainer = new_trainer(Settings.of("icfr", LEDUC, start=start))
    train(trainer, Budget(5))
    assert exploitability(BlueprintPolicy(trainer.blueprint()), LEDUC) < 0.01
    assert exploitability(trained("icfr", LEDUC, 5), LEDUC) > 0.1


def counter_to_a_caller(hands):
    seats = [Seat("station", AlwaysCall(), 1), Seat("other", RandomPlayer(), 2)]
    start = BlueprintPolicy().blueprint_for(LEDUC)
    settings = Settings.of("icfr", LEDUC, traversal="sampled", start=start)
    trainer = CounterTrainer(settings, 1, play_hands(LEDUC, seats, hands, 3), "station", 0.9)
    train(trainer, Budget(150_000))
    return BlueprintPolicy(trainer.blueprint())


def test_a_counter_strategy_exploits_as_far_as_the_data_go():
    sound = expected_value(BlueprintPolicy(), AlwaysCall(), LEDUC)
    well_read, barely_read = counter_to_a_caller(3000), counter_to_a_caller(4)
    assert expected_value(well_read, AlwaysCall(), LEDUC) > 1.5 * sound
    assert exploitability(barely_read, LEDUC) < 0.3 * exploitability(well_read, LEDUC)


def test_a_counter_strategy_needs_no_start_and_can_go_to_a_cluster():
    seats = [Seat("station", AlwaysCall(), 1), Seat("other", RandomPlayer(), 2)]
    settings = Settings.of("icfr", LEDUC, traversal="sampled")
    trainer = CounterTrainer(settings, 1, play_hands(LEDUC, seats, 20, 3), "station", 0.9)
    assert pickle.loads(pickle.dumps(trainer)).settings["against"]["hands"] == 20


def test_sampling_counts_on_from_its_start_and_a_checkpoint_keeps_the_count():
    start = train_blueprint("mccfr", LEDUC, 50_000)
    first, resumed = (new_trainer(Settings.of("mccfr", LEDUC, start=start)) for _ in range(2))
    resumed.restore(first.state())
    assert resumed.head_start == first.head_start == 50_000
    resumed.restore({"tables": first.tables})  # as 0.1.0 saved it
    assert resumed.head_start == 1000


def test_one_job_repeats_exactly():
    first, second = (train_blueprint("mccfr", LEDUC, 10_000, seed=4) for _ in range(2))
    assert np.array_equal(first.weights, second.weights)
    assert not np.array_equal(first.weights, train_blueprint("mccfr", LEDUC, 10_000, 5).weights)


def test_what_cannot_be_trained_is_refused(monkeypatch):
    with pytest.raises(BadInput, match="are for two"):
        train_blueprint("dcfr", SIX_MAX, 1)
    with pytest.raises(BadInput, match="too big to train"):
        train_blueprint("icfr", replace(HUNL, ranks=9), 1)
    monkeypatch.setattr("psutil.virtual_memory", lambda: type("Memory", (), {"available": 2**28}))
    with pytest.raises(BadInput, match=r"needs about 0\.3 GB of memory"):
        new_trainer(Settings.of("icfr", HUNL, menu=MENUS["fcpa"]))
