"""No command destroys a file: a slip is refused, and anything else is moved aside."""

import os
import shutil

import pytest

from regretless.bot.entries.building import Order, build_entry
from regretless.cli.overwriting import check_outputs
from regretless.cli.training import default_out
from regretless.games.rules.presets import HUNL
from regretless.games.support.errors import BadInput
from regretless.games.support.files import atomic_write
from regretless.policies.registry import load_policy
from regretless.replays.files import find_files
from tests.support import FORMAT_1, run

LOG, READ = "is a hand log", "is one of the files being read"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train icfr --against hands.log --player agent --out hands.log", LOG),
        ("train clone hands.jsonl --player agent --out hands.log", LOG),
        ("train opponents hands.jsonl --out hands.log", LOG),
        ("train abstraction --out hands.log", LOG),
        ("coequal simulate --policy call --deals 2 --out hands.jsonl", LOG),
        ("coequal deal classes.json --out hands.jsonl", LOG),
        ("coequal simulate --policy agent,blueprint=blueprint.npz --out blueprint.npz", READ),
        ("train icfr --start blueprint.npz --iterations 5 --out blueprint.npz", READ),
    ],
)
def test_the_command_is_refused_and_the_file_stays(tmp_path, command, cause):
    for name in ("hands.log", "hands.jsonl", "classes.json", "blueprint.npz"):
        shutil.copy(FORMAT_1 / name, tmp_path)
    words = command.split()
    assert f"{words[-1]} {cause}" in run(*words, cwd=tmp_path, status=2).stderr
    assert (tmp_path / words[-1]).read_bytes() == (FORMAT_1 / words[-1]).read_bytes()


def test_a_network_does_not_replace_its_menu(tmp_path):
    pytest.importorskip("jax")
    menu, streets = tmp_path / "menu.toml", ("preflop", "flop", "turn", "river")
    menu.write_text(text := "".join(f"{it} = [[1], []]\n" for it in streets))
    assert READ in run("train", "deep-cfr", "--menu", menu, "--out", menu, status=2).stderr
    assert menu.read_text() == text


def test_a_second_training_keeps_the_first_and_a_checkpoint_is_only_resumed(tmp_path):
    train = ("train", "icfr", "--game", "kuhn", "--checkpoint", "run", "--checkpoint-seconds", 0)
    run(*train, "--iterations", 5, cwd=tmp_path)
    first = (tmp_path / "kuhn-icfr.npz").read_bytes()
    assert "kuhn-icfr.npz.old-1" in run(*train, "--iterations", 9, cwd=tmp_path).stderr
    assert names_in(tmp_path) == ["kuhn-icfr.npz", "kuhn-icfr.npz.old-1", "run"]
    assert (tmp_path / "kuhn-icfr.npz.old-1").read_bytes() == first
    assert load_policy(str(tmp_path / "kuhn-icfr.npz.old-1"))


def test_each_depth_has_a_default_name_of_its_own():
    names = [default_out("hunl", stack, "icfr").name for stack in (None, 100.0, 7.5)]
    assert names == ["hunl-icfr.npz", "hunl-100-icfr.npz", "hunl-7.5-icfr.npz"]


@pytest.mark.parametrize(
    ("command", "name", "status"),
    [
        ("replay hands.jsonl --hand 1 --out hands.log", "hands.log", 0),
        ("replay hands.jsonl --html blueprint.npz", "blueprint.npz", 0),
        ("coequal deal classes.json --out blueprint.npz", "blueprint.npz", 0),
        ("dealer hands kuhn 5 1 a b --start_timeout 0", "hands.log", 1),
    ],
)
def test_what_is_in_the_way_is_moved_aside_and_named(tmp_path, command, name, status):
    for sample in ("hands.log", "hands.jsonl", "classes.json", "blueprint.npz"):
        shutil.copy(FORMAT_1 / sample, tmp_path)
    assert f"{name}.old-1" in run(*command.split(), cwd=tmp_path, status=status).stderr
    old = (FORMAT_1 / name).read_bytes()
    assert (tmp_path / f"{name}.old-1").read_bytes() == old != (tmp_path / name).read_bytes()


def test_every_version_is_kept_once_and_a_failure_moves_nothing(tmp_path):
    for text in (b"", b"one", b"two", b"two", b"three"):
        with atomic_write(tmp_path / "work") as file:
            file.write(text)
    with pytest.raises(KeyboardInterrupt), atomic_write(tmp_path / "work"):
        raise KeyboardInterrupt
    kept = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert kept == {"work": "three", "work.old-1": "one", "work.old-2": "two"}


def test_a_folder_of_logs_is_read_as_if_the_command_had_run_once(tmp_path):
    for name in ("match.log", "match.log.old-1"):
        shutil.copy(FORMAT_1 / "hands.log", tmp_path / name)
    assert [source.path.name for source in find_files([tmp_path])] == ["match.log"]


def test_a_forced_entry_keeps_the_earlier_one(tmp_path):
    order, entry = Order("chipzen", "call", HUNL), tmp_path / "entry"
    entry.mkdir()
    build_entry(order, entry)
    (entry / "model.npz").write_text("the only copy")
    build_entry(order, entry, replace=True)
    assert names_in(tmp_path) == ["entry", "entry.old-1"]
    assert (tmp_path / "entry.old-1" / "model.npz").read_text() == "the only copy"


def test_a_pipe_is_not_replaced_by_a_file(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(BadInput, match="device or a pipe"):
        check_outputs([], tmp_path / "pipe")


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())
