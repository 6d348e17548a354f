import os
from dataclasses import replace

import pytest

from regretless.adapters.cluster import connect_cluster
from regretless.bot.arena.match import run_match
from regretless.bot.arena.plan import Match
from regretless.bot.arena.workers import Workers
from regretless.games.notation.states import format_state_line
from regretless.games.rules.presets import LEDUC
from regretless.games.support.errors import BadInput, RegretlessError
from tests.arena.players import spec


def outcome(policy, workers=None):
    hands = []
    result = run_match(Match(LEDUC, [policy, spec("Secretive")], 80, 1), workers, hands.append)
    return result.to_json(), [format_state_line(hand) for hand in hands]


def check_that_a_lost_worker_changes_nothing(workers, mark):
    policy = spec("Fatal", mark=mark)
    survived = outcome(policy, workers)
    assert mark.exists()
    assert survived == outcome(policy)
    assert outcome(spec("Moody"), workers) == outcome(spec("Moody"))


def test_jobs(tmp_path):
    check_that_a_lost_worker_changes_nothing(Workers(jobs=2), tmp_path / "died")


def test_a_dask_cluster(tmp_path):
    from distributed import LocalCluster

    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 60}
    with LocalCluster(n_workers=2, threads_per_worker=2, **settings) as cluster:
        workers = Workers(cluster=cluster.scheduler_address)
        check_that_a_lost_worker_changes_nothing(workers, tmp_path / "died")
        with pytest.raises(BadInput, match="no shipped blueprint"):
            run_match(Match(replace(LEDUC, ranks=5), ["blueprint"] * 2, 4, 1), workers)


def test_work_that_always_kills_its_worker_is_given_up():
    with pytest.raises(RegretlessError, match="keep dying"):
        list(Workers(jobs=2).map(os._exit, [1]))


def test_an_unknown_scheme_is_not_a_dask_address():
    pytest.importorskip("distributed")
    with pytest.raises(BadInput, match="is not a Dask address"):
        connect_cluster("nonsense://x")
