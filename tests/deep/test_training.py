"""Deep CFR from end to end, in short runs."""

import os
from dataclasses import replace

import numpy as np
import pytest
from typer.testing import CliRunner

from benchmarks.referee import open_spiel_exploitability
from regretless.bot.dealing import play_hands
from regretless.bot.seat import Seat
from regretless.cli.commands.train.deep_cfr import app
from regretless.games.rules.presets import HUNL, KUHN, LIMIT, SIX_MAX
from regretless.games.support.errors import BadInput, RegretlessError
from regretless.policies.artefact import Artefact
from regretless.policies.network.policy import NetworkPolicy
from regretless.policies.solving.best_response import position_value
from regretless.policies.sparring.baselines import RandomPlayer
from regretless.policies.training.deep.measures import final_measures
from regretless.policies.training.deep.settings import DeepSettings
from regretless.policies.training.runs import Budget, Cost, train
from tests.acpc.support import LOOPBACK, play_seat, running
from tests.support import run, run_json

pytest.importorskip("optax")
from regretless.policies.training.deep.trainer import DeepCfr

SMALL = DeepSettings(traversals=1000, buffer=100_000, hidden=64, strategy_steps=1000)


def trained(game, options, iterations):
    trainer = DeepCfr(game, options, seed=1)
    train(trainer, Budget(iterations))
    return trainer


def train_command(*arguments):
    """In this process, so that JAX need not start and compile again."""
    small = ["--game", "kuhn", "--hidden", 64, "--traversals", 200, "--buffer", 1000, "--seed", 1]
    words = map(str, [*small, "--strategy-steps", 100, *arguments])
    return CliRunner().invoke(app, list(words), catch_exceptions=False)


@pytest.fixture(scope="module")
def kuhn():
    return trained(KUHN, SMALL, 120)


def test_kuhn_converges_as_open_spiel_confirms(kuhn):
    network = kuhn.network(Cost())
    player, gap = NetworkPolicy(network), final_measures(network)["exploitability"]
    assert gap < 0.01
    assert open_spiel_exploitability(player, KUHN) == pytest.approx(gap, abs=1e-6)
    assert position_value(player, player, KUHN, 0) == pytest.approx(-1 / 18, abs=0.003)


def test_every_layer_of_both_regret_networks_learns(kuhn):
    for before, after in zip(DeepCfr(KUHN, SMALL, seed=1).networks, kuhn.networks, strict=True):
        for (old, _), (new, _) in zip(before, after, strict=True):
            assert np.abs(new - old).max() > 0.01


def test_the_entropy_loss_smooths_the_strategy(kuhn, monkeypatch):
    plain = final_measures(kuhn.network(Cost()))
    monkeypatch.setattr(kuhn, "options", replace(SMALL, entropy=0.3))
    assert final_measures(kuhn.network(Cost()))["entropy"] > plain["entropy"] + 0.1


def test_a_small_lambda_leaves_a_coin_flip():
    network = trained(KUHN, replace(SMALL, soft_lambda=0.1), 10).network(Cost())
    assert 0.685 < final_measures(network)["entropy"] < np.log(2)


@pytest.mark.parametrize("game", [LIMIT, HUNL.with_depth(20)])
def test_a_smoke_run_on_holdem_gives_a_legal_player(game):
    options = DeepSettings(traversals=100, hidden=16, batch=32, regret_steps=5, strategy_steps=5)
    seat = Seat("network", NetworkPolicy(trained(game, options, 2).network(Cost())), 1)
    hands = list(play_hands(game, [seat, Seat("random", RandomPlayer(), 2)], 100, 3))
    assert seat.fallbacks == 0 and any(hand.betting.showdown for hand in hands)


def test_a_trained_network_plays_over_the_dealer_in_a_match_and_in_advise(kuhn, tmp_path):
    kuhn.network(Cost()).to_artefact().save(path := tmp_path / "kuhn.npz")
    with running("dealer", "m", "kuhn", 50, 1, "network", "caller", "-q", cwd=tmp_path) as dealer:
        ours, theirs = dealer.stdout.readline().split()
        table = f"acpc://{LOOPBACK}:{ours}"
        with running("play", table, "--game", "kuhn", "--policy", path, "--json") as player:
            play_seat(int(theirs), KUHN)
            assert (
                '"hands": 50' in (summary := player.stdout.read()) and '"fallbacks": 0' in summary
            )
    match = run_json("match", path, "random", "--game", "kuhn", "--hands", 400, "--seed", 1)
    assert match["fallbacks"] == 0 and match["results"][0]["mbb_per_hand"] > 0
    advice = run_json("advise", "MATCHSTATE:1:0:r:|As", "--game", "kuhn", "--policy", path)
    assert {it["action"]: it["probability"] for it in advice["actions"]}["c"] > 0.99


def test_a_resumed_run_ends_with_the_same_network(tmp_path):
    whole, parts, saved = (tmp_path / name for name in ("whole.npz", "parts.npz", "saved"))
    train_command("--iterations", 8, "--out", whole)
    for iterations in (5, 8):
        train_command("--iterations", iterations, "--out", parts, "--checkpoint", saved)
    np.testing.assert_equal(Artefact.load(whole).arrays, Artefact.load(parts).arrays)
    with pytest.raises(BadInput, match=r"soft_lambda was None, is 3\.0"):
        train_command("--out", parts, "--checkpoint", saved, "--soft-lambda", 3)


@pytest.mark.parametrize(("iterations", "loss"), [(9, "regret"), (3, "strategy")])
def test_a_loss_that_turns_nan_stops_the_run_and_keeps_the_checkpoint(tmp_path, iterations, loss):
    out, saved = tmp_path / "out.npz", tmp_path / "out.npz.checkpoint"
    train_command("--iterations", 3, "--out", tmp_path / "first.npz", "--checkpoint", saved)
    good, reckless = saved.read_bytes(), ["--learning-rate", 3e38, "--checkpoint-seconds", 0]
    with pytest.raises(RegretlessError, match=f"{loss} loss turned NaN.*last good checkpoint"):
        train_command("--iterations", iterations, "--out", out, *reckless)
    assert saved.read_bytes() == good and not out.exists()
    assert train_command("--iterations", 4, "--out", out).exit_code == 0


def test_without_the_extra_the_command_says_how_to_install_it(tmp_path):
    (tmp_path / "jax.py").write_text("raise ImportError")
    without = {**os.environ, "PYTHONPATH": str(tmp_path)}
    done = run("train", "deep-cfr", status=1, env=without, cwd=tmp_path)
    assert 'pip install ".[deep]"' in done.stderr


@pytest.mark.parametrize(
    "bad", [{"soft_lambda": -1}, {"entropy": np.nan}, {"hidden": 0}, {"learning_rate": 0}]
)
def test_a_bad_setting_is_refused_by_its_flag(bad):
    with pytest.raises(BadInput, match="--" + next(iter(bad)).replace("_", "-")):
        DeepSettings(**bad)


@pytest.mark.parametrize(
    ("game", "cause"), [(SIX_MAX, "two-player"), (KUHN.with_depth(1), "nothing to learn")]
)
def test_a_game_that_cannot_be_trained_is_refused(game, cause):
    with pytest.raises(BadInput, match=cause):
        DeepCfr(game, SMALL, seed=1)
