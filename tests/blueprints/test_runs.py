"""Training as a user runs it: stopping, being killed, resuming, and on a cluster."""

import signal
import subprocess
import time

import numpy as np
import pytest

from benchmarks.referee import open_spiel_exploitability, with_players
from regretless.games.rules.presets import KUHN, LEDUC
from regretless.policies.artefact import peek_manifest
from regretless.policies.blueprint.model import Blueprint
from regretless.policies.blueprint.policy import BlueprintPolicy
from regretless.policies.solving.best_response import exploitability
from regretless.policies.training.regrets.cluster import ClusterTrainer
from regretless.policies.training.regrets.settings import Settings
from regretless.policies.training.regrets.trainers import new_trainer, train_blueprint
from regretless.policies.training.runs import Budget, train
from tests.support import FORMAT_1, REGRETLESS, run, run_json

LEDUC_ICFR = ("train", "icfr", "--game", "leduc")


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def start(folder, *arguments):
    command = [*REGRETLESS, *map(str, arguments), "--checkpoint-seconds", "0", "--out", "out.npz"]
    return subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True)


def test_ctrl_c_saves_and_the_same_command_goes_on_as_if_never_stopped(tmp_path):
    checkpoint = tmp_path / "out.npz.checkpoint"
    with start(tmp_path, *LEDUC_ICFR, "--iterations", 10**9) as process:
        wait_for(checkpoint.exists)
        process.send_signal(signal.SIGINT)
        assert "run the same command to go on" in process.communicate()[1]
    total = max(peek_manifest(checkpoint)["cost"]["iterations"] + 100, 1500)
    changed = run(*LEDUC_ICFR, "--discount", 0.5, "--out", "out.npz", cwd=tmp_path, status=2)
    assert "rule discount was 0.9, is 0.5" in changed.stderr
    result = run_json(*LEDUC_ICFR, "--iterations", total, "--out", "out.npz", cwd=tmp_path)
    assert result["iterations"] == total and result["exploitability"] < 1e-4
    unbroken = train_blueprint("icfr", LEDUC, total)
    assert np.array_equal(Blueprint.load(tmp_path / "out.npz").weights, unbroken.weights)
    assert not checkpoint.exists()


def test_a_run_killed_in_mid_checkpoint_resumes(tmp_path):
    command = ("train", "icfr", "--menu", "fcpa", "--stack", 20, "--jobs", 1, "--shared-cards")
    checkpoint = tmp_path / "out.npz.checkpoint"

    def drafts():
        return list(tmp_path.glob(".*checkpoint.*.part"))

    def frozen_in_mid_write():
        if not drafts():
            return False
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.05)
        return drafts() or process.send_signal(signal.SIGCONT)

    with start(tmp_path, *command) as process:
        wait_for(checkpoint.exists)
        wait_for(frozen_in_mid_write)
        process.kill()
    assert drafts()
    total = peek_manifest(checkpoint)["cost"]["iterations"] + 10
    done = run(*command, "--iterations", total, "--out", "out.npz", cwd=tmp_path)
    assert "Resuming" in done.stderr and "MB and about" in done.stderr
    assert Blueprint.load(tmp_path / "out.npz").training["cost"]["iterations"] == total
    assert not drafts()


def test_a_warm_start_at_another_depth_trains_the_game_of_its_tree(tmp_path):
    start, out = FORMAT_1 / "shared-cards.npz", tmp_path / "out.npz"
    options = ("--start", start, "--shared-cards", "--iterations", 10, "--out", out)
    assert "keeps its tree" in run("train", "icfr", "--stack", 3, *options).stderr
    assert Blueprint.load(out).game == Blueprint.load(start).game


def test_a_chain_of_warm_starts_counts_all_its_iterations():
    blueprint = Blueprint.load(FORMAT_1 / "shared-cards.npz")
    before = blueprint.iterations
    for _ in range(2):
        trainer = new_trainer(Settings.of("icfr", blueprint.game, 1, start=blueprint))
        trainer.advance(10)
        blueprint = trainer.blueprint()
    assert blueprint.iterations == before + 20


def test_an_output_that_cannot_be_written_is_refused_before_training(tmp_path):
    (tmp_path / "file").touch()
    done = run(*LEDUC_ICFR, "--out", tmp_path / "file" / "out.npz", status=2)
    assert "cannot write" in done.stderr and "Training" not in done.stderr


def test_training_on_a_real_dask_cluster():
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    trainer = new_trainer(Settings.of("icfr", LEDUC, traversal="sampled"))
    three = new_trainer(Settings.of("icfr", with_players(KUHN, 3)))
    with (
        distributed.LocalCluster(n_workers=2, **settings) as cluster,
        distributed.Client(cluster) as client,
    ):
        train(ClusterTrainer(trainer, client), Budget(200_000))
        train(ClusterTrainer(three, client), Budget(100_000))
    assert open_spiel_exploitability(BlueprintPolicy(three.blueprint()), three.plan.game) < 0.01
    assert trainer.iterations == 200_000
    assert exploitability(BlueprintPolicy(trainer.blueprint()), LEDUC) < 0.09
