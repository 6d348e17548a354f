"""Kills, full disks, read-only folders and shared stores, with real processes.

Faults of a dealer are in tests/acpc, hung policies in tests/session, and a kill in mid-checkpoint
in tests/blueprints.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from regretless.policies.blueprint.model import Blueprint
from regretless.policies.opponents.store import ProfileStore
from regretless.replays.reading import ReadReport, read_hands
from tests.acpc.support import WAIT, dealer_with_a_caller, running
from tests.support import FORMAT_1, REGRETLESS, ROOT, after, limited, run

TRAIN = ("train", "icfr", "--game", "kuhn", "--iterations", 50, "--seed", 1, "--out", "out.npz")
FULL_DISK = limited(FSIZE=1000)  # writes fail once a file has this many bytes
# Even root then heeds permissions: Linux's PR_CAPBSET_DROP, of CAP_DAC_OVERRIDE.
UNPRIVILEGED = after("ctypes.CDLL(None).prctl(24, 1, 0, 0, 0)")


def killed_by(script, *arguments, **options):
    """Run Python in which `die()` is kill -9."""
    prelude = "import os, sys\ndie = lambda: os.kill(os.getpid(), 9)\n"
    command = [sys.executable, "-c", prelude + script, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == -signal.SIGKILL, done.stderr


def stored_hands(path, name):
    store = ProfileStore(path)
    hands = len(store.load(name, "no-limit holdem", rounds=4))
    store.close()
    assert store.path == path, "the store was found damaged"
    return hands


def logged_hands(log):
    hands = list(read_hands([log], report=(report := ReadReport())))
    return [hand.number for hand in hands], report.skipped


def test_a_log_survives_a_kill_and_takes_more_hands(tmp_path):
    log, (address, _) = tmp_path / "hands.jsonl", dealer_with_a_caller(10**6)
    with running("play", address, "--policy", "random", "--log", log) as bot:
        while bot.poll() is None and not (log.exists() and log.stat().st_size > 20_000):
            time.sleep(0.01)
        written = log.read_bytes().count(b"\n")
        bot.kill()
    before, cut_off = logged_hands(log)
    assert before == list(range(len(before))) and len(before) >= written > 10 and cut_off <= 1
    run("play", dealer_with_a_caller(3)[0], "--policy", "call", "--log", log)
    assert logged_hands(log) == ([*before, 0, 1, 2], cut_off)


def test_a_profile_store_survives_a_kill_in_mid_transaction(tmp_path):
    path = shutil.copy(FORMAT_1 / "profiles.sqlite", tmp_path / "profiles.sqlite")
    clean = path.read_bytes()
    script = """
from pathlib import Path
from regretless.policies.opponents.store import Account, ProfileStore
store = ProfileStore(Path(sys.argv[1]))
seen = store.load("agent", "no-limit holdem", 4)[0]
for number in range(2000):
    store.add("agent", "no-limit holdem", Account(str(number), "0", ()), seen)
store._connection.execute("PRAGMA cache_size = 1")  # so that the file itself is half changed
store._connection.set_trace_callback(lambda statement: "'1500:" in statement and die())
store.save()
"""
    killed_by(script, path, cwd=ROOT)
    assert path.read_bytes() != clean
    assert stored_hands(path, "agent") == 40


def test_an_artefact_survives_a_kill_and_the_training_is_not_lost(tmp_path):
    out = shutil.copy(FORMAT_1 / "blueprint.npz", tmp_path / "out.npz")
    script = """
import numpy as np
from regretless.cli.main import main
save = np.save
np.save = lambda file, array, **more: die() if array.ndim == 1 else save(file, array, **more)
main()
"""
    killed_by(script, *TRAIN, cwd=tmp_path)
    assert list(tmp_path.glob(".out.npz.*.part"))
    assert out.read_bytes() == (FORMAT_1 / "blueprint.npz").read_bytes()
    assert "Resuming" in run(*TRAIN, cwd=tmp_path).stderr
    assert Blueprint.load(out).training["cost"]["iterations"] == 50


def test_a_full_disk_spares_the_old_artefact_and_the_checkpoint(tmp_path):
    run(*TRAIN, "--checkpoint", "kept", cwd=tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    more = (*TRAIN, "--checkpoint", "kept", "--iterations", 60)
    done = run(*more, cwd=tmp_path, status=1, under=FULL_DISK)
    assert done.stderr.endswith("error: cannot write kept: File too large\n")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_play_goes_on_when_the_disk_under_the_profiles_is_full(tmp_path):
    path = shutil.copy(FORMAT_1 / "profiles.sqlite", tmp_path / "profiles.sqlite")
    policy, (address, _) = f"agent,profiles={path}", dealer_with_a_caller(5)
    options = ("--policy", policy, "--think", 0, "--opponent", "agent", "--json")
    done = run("play", address, *options, under=FULL_DISK)
    assert json.loads(done.stdout)["opponents"]["agent"]["hands"] == 45
    assert "profiles cannot be saved; play goes on" in done.stderr
    assert stored_hands(path, "agent") == 40


@pytest.mark.parametrize("options", [[], ["--json"], ["--show"], ["--to", "csv"]], ids=str)
def test_a_full_disk_under_standard_output_is_one_line(options):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        command = [*REGRETLESS, "replay", FORMAT_1 / "hands.log", *options]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    line = done.stderr.splitlines()[-1]
    assert done.returncode == 1 and line.endswith("No space left on device")


def test_it_plays_and_compiles_with_a_read_only_home_and_install(tmp_path):
    install, home = tmp_path / "install", tmp_path / "home"
    home.mkdir()
    caches = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "regretless", install / "regretless", ignore=caches)  # follows the links
    files = set(tmp_path.rglob("*"))
    folders = [path for path in files if path.is_dir()]
    kept = {key: it for key, it in os.environ.items() if not key.startswith(("XDG", "REGRETLESS"))}
    options = {"cwd": install, "env": kept | {"HOME": str(home)}}
    compiling = (
        "import numpy, regretless.games.strength.kernels as kernels\n"
        "print(kernels.__file__, kernels.dense_levels(numpy.array([5, 2, 5]), numpy.zeros(6, int)))"
    )
    with ExitStack() as restore:
        for folder in folders:
            folder.chmod(0o555)
            restore.callback(folder.chmod, 0o755)
        address, _ = dealer_with_a_caller(5)
        playing = ("play", address, "--think", 0, "--opponent", "Ann", "--json")
        done = run(*playing, under=UNPRIVILEGED, **options)
        python = [*UNPRIVILEGED, sys.executable, "-c", compiling]
        compiled = subprocess.check_output(python, text=True, **options)
    assert json.loads(done.stdout)["hands"] == 5
    assert "profiles cannot be saved; play goes on" in done.stderr
    assert compiled == f"{install}/regretless/games/strength/kernels.py 2\n"
    assert set(tmp_path.rglob("*")) == files


def test_two_bots_at_once_fill_one_store(tmp_path):
    path = tmp_path / "profiles.sqlite"
    options = ("--policy", f"agent,profiles={path}", "--think", 0, "--opponent", "Ann")
    with ExitStack() as stack:
        bots = [
            stack.enter_context(running("play", dealer_with_a_caller(15)[0], *options, *name))
            for name in (("--name", "one"), ("--name", "two"))
        ]
        complaints = [bot.communicate(timeout=WAIT)[1] for bot in bots]
    assert not [text for text in complaints if "warning" in text and "profile" in text]
    assert stored_hands(path, "Ann") == 30


def test_a_name_that_the_terminal_cannot_show_is_escaped(tmp_path):
    log = tmp_path / "hands.log"
    log.write_text("STATE:0:f:5d5c|9hQd:50|-50:Zoë|Bob\n", encoding="utf-8")
    done = run("replay", log, "--game", "hunl", env={**os.environ, "PYTHONIOENCODING": "ascii"})
    assert "Zo\\xeb" in done.stdout
