"""No command writes over a hand log, or over a file that it reads."""

import shutil

import pytest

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
