"""The package as pip installs it, beside a user's files that share our folders' names."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import ROOT

POLICY = """
import bot, games, policies
from regretless import CALL, Decision, Policy

class Mine(Policy):
    def decide(self, view, context):
        return Decision.always(CALL)

assert bot.OWNER == games.OWNER == policies.OWNER == "user"
"""


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """The files that a clone has."""
    source = tmp_path_factory.mktemp("source")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    return source


@pytest.fixture(scope="module")
def installed(source, tmp_path_factory):
    target = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--no-compile", "--target", target, source], check=True)
    return target


def test_python_started_in_a_clone_imports_the_clone(source):
    where = [sys.executable, "-c", "import regretless.bot; print(regretless.bot.__file__)"]
    assert subprocess.check_output(where, cwd=source, text=True).startswith(str(source))


def test_one_name_is_installed_with_every_file(installed):
    assert {it.name for it in installed.iterdir() if it.suffix != ".dist-info"} == {
        "bin",
        "regretless",
    }

    def files(folder):
        found = (Path(at, it) for at, _, names in os.walk(folder, followlinks=True) for it in names)
        return {it.relative_to(folder) for it in found if "__pycache__" not in it.parts}

    assert files(installed / "regretless") == files(ROOT / "regretless")


@pytest.mark.parametrize("start", [["-m", "regretless"], ["{}/bin/regretless"]])
def test_it_runs_beside_a_users_own_bot_games_and_policies(installed, tmp_path, start):
    for name in ("bot", "games", "policies"):
        (tmp_path / f"{name}.py").write_text("OWNER = 'user'")
    (tmp_path / "mine.py").write_text(POLICY)
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(installed)}, "text": True}
    where = [sys.executable, "-c", "import regretless.bot; print(regretless.bot.__file__)"]
    assert subprocess.check_output(where, **options).startswith(str(installed))
    command = [sys.executable, *(word.format(installed) for word in start)]
    match = ["match", "mine.py:Mine", "blueprint", "--hands", "4", "--raw", "--json"]
    assert '"hands": 4' in subprocess.check_output([*command, *match], **options)
