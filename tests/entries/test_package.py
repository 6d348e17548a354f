import json
import os
import shutil
import subprocess
import sys

import pytest

from regretless.bot.entries.building import Order, build_entry
from regretless.bot.entries.manifest import Manifest
from regretless.bot.entries.trial.checks import try_entry
from regretless.bot.entries.user_files import UserFiles, imported_by
from regretless.games.rules.presets import HUNL, LIMIT
from regretless.games.support.errors import BadInput
from tests.support import run, run_json
from tests.venues.mocks.chipzen import KEY, ChipzenMock

POLICY = """
from pathlib import Path
from regretless import Decision, Policy
from sizes import FRACTION

class Mine(Policy):
    def __init__(self, table):
        assert Path(table).read_text() == (Path(__file__).parent / "data/extra").read_text()

    def decide(self, view, context):
        return Decision.always(view.pot_raise(FRACTION))
"""
SPEC = "bot.py:Mine,table=data/table"


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A user's folder, with a policy that has a neighbour and data, in a file called bot.py."""
    files = {"bot.py": POLICY, "sizes.py": "FRACTION = 1", "data/table": "x", "data/extra": "x"}
    files |= {".env": KEY, "chipzen.toml": KEY}
    for name, text in files.items():
        (tmp_path / "my work" / name).parent.mkdir(exist_ok=True)
        (tmp_path / "my work" / name).write_text(text)
    monkeypatch.chdir(tmp_path / "my work")
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path / "my work"


@pytest.fixture(scope="module")
def chipzen_entry(tmp_path_factory):
    out = tmp_path_factory.mktemp("chipzen") / "entry"
    return out, run_json("package", "chipzen", "--out", out, "--hands", 7)


def test_an_acpc_entry_of_a_users_policy_stands_alone(project, tmp_path):
    flags = ("--policy", SPEC, "--include", ".", "--lean", "--hands", 10, "--game", "limit")
    trial = run_json("package", "acpc", *flags)
    assert (trial["hands"], trial["problems"], trial["warnings"]) == (10, [], [])
    assert 10 < trial["peak_memory_mb"] < 256
    entry = shutil.move("acpc-entry", tmp_path / "moved here")
    brought = {path.name for path in (entry / "files").rglob("*")}
    assert brought == {"bot.py", "sizes.py", "data", "table", "extra"}
    assert "limit hold'em" in (entry / "README").read_text()
    assert (entry / "startme.sh").stat().st_mode & 0o777 == 0o755
    assert not (entry / "lib/numba").exists()
    assert not (entry / "lib/policies/training").exists()
    done = subprocess.run([entry / "startme.sh"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()[-20:]) == (2, "./startme.sh IP PORT")


def test_a_full_acpc_entry_brings_numba_and_what_it_needs():
    names = [it.name for it in Order("acpc", "agent", HUNL).distributions()]
    assert sorted(names) == ["llvmlite", "numba", "numpy"]


def test_the_agent_passes_its_chipzen_trial(chipzen_entry):
    out, trial = chipzen_entry
    assert (trial["hands"], trial["fallbacks"], trial["forbidden_imports"]) == (7, 0, [])
    assert trial["peak_memory_mb"] < 256
    assert "USER 10001" in (out / "Dockerfile").read_text()


def test_the_official_validator_passes_the_entry(chipzen_entry):
    script = (
        "import json, sys; from chipzen.validate import validate_bot;"
        "print(json.dumps(validate_bot(sys.argv[1], check_connectivity=True)))"
    )
    command = [sys.executable, "-B", "-c", script, "entry"]
    done = subprocess.run(command, cwd=chipzen_entry[0].parent, capture_output=True, check=True)
    verdicts = {name: verdict for verdict, name, _ in json.loads(done.stdout)}
    del verdicts["timeout"]  # by the wall clock
    assert set(verdicts.values()) == {"pass"}
    assert "connectivity_full_match" in verdicts


def test_the_entry_plays_out_a_troubled_match_on_the_mock(chipzen_entry):
    with ChipzenMock(seed=4, faults=0.15, seats=(3,), antes=(10,), level_hands=3) as mock:
        environment = os.environ | {"CHIPZEN_WS_URL": mock.hosted_url(), "CHIPZEN_TOKEN": KEY}
        command = [sys.executable, "-B", chipzen_entry[0] / "main.py"]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    report = json.loads(done.stdout)
    assert (report["net"], report["fallbacks"], mock.complaints) == (mock.net, 0, [])
    assert mock.matches["m0"].connections > 1
    assert KEY not in done.stderr


def test_the_trial_names_what_an_entry_cannot_import(project):
    (project / "bot.py").write_text("import pickle, psutil\n" + POLICY)
    flags = ("--policy", SPEC, "--include", "data")
    done = run("package", "chipzen", *flags, "--json", status=1)
    trial = json.loads(done.stdout)
    assert (trial["passed"], trial["forbidden_imports"]) == (False, ["psutil", "pickle"])
    assert "--with" in done.stderr


def test_the_trial_catches_a_policy_that_fails_or_writes(project):
    (project / "bot.py").write_text(POLICY.replace("return Decision", "open('notes', 'w').x #"))
    order = Order("acpc", SPEC, HUNL, (project,), lean=True)
    build_entry(order, project / "entry")
    problems = " ".join(try_entry(order, project / "entry", hands=4, seed=0).problems)
    assert "the policy failed" in problems
    assert "wrote files/notes" in problems


def test_optional_imports_are_not_counted(tmp_path):
    guarded = "try:\n import numba\nexcept ImportError:\n pass\nif TYPE_CHECKING:\n import jax\n"
    (tmp_path / "a.py").write_text(guarded + "import b\ndef f():\n from scipy.stats import t\n")
    (tmp_path / "b.py").write_text("from . import a")
    assert imported_by(tmp_path) == {"scipy"}


def test_files_from_elsewhere_keep_their_places(project, tmp_path, monkeypatch):
    monkeypatch.chdir(project / "data")
    files = UserFiles.gather(f"../bot.py:Mine,table={project}/data/table,n=2", [])
    assert {file.name for file in files.files} == {"bot.py", "sizes.py", "table"}
    assert files.policy.split(",")[0] == "bot.py:Mine"
    assert set(files.policy.split(",")[1:]) == {"table=data/table", "n=2"}


@pytest.mark.parametrize("key", [KEY, "an-open-poker-key"])
def test_a_key_never_goes_into_an_entry(key, project, monkeypatch):
    monkeypatch.setenv("OPENPOKER_API_KEY", "an-open-poker-key")
    (project / "data/notes").write_text(f"my key is {key}")
    with pytest.raises(BadInput, match="notes holds a key") as refusal:
        build_entry(Order("chipzen", "call", HUNL, (project / "data",)), project / "entry")
    assert key not in str(refusal.value)
    assert not (project / "entry").exists()


@pytest.mark.parametrize(
    ("order", "advice"),
    [
        (Order("chipzen", "call", LIMIT), "no-limit hold'em"),
        (Order("chipzen", "call", HUNL, libraries=("numba",)), "allows only"),
        (Order("chipzen", "call", HUNL, think=1), "needs numba"),
        (Order("acpc", "call", HUNL, libraries=("no-such-library",)), "not installed"),
        (Order("acpc", "call", HUNL, includes=("absent",)), "no such file"),
        (Order("acpc", "nobody", HUNL), "unknown policy"),
    ],
)
def test_a_bad_order_writes_nothing(order, advice, tmp_path):
    with pytest.raises(BadInput, match=advice):
        build_entry(order, tmp_path / "entry")
    assert not any(tmp_path.iterdir())


def test_only_an_entry_is_replaced_and_only_on_request(project):
    call, fold = Order("chipzen", "call", HUNL), Order("chipzen", "fold", HUNL)
    with pytest.raises(BadInput, match="not an entry"):
        build_entry(call, project / "data", replace=True)
    build_entry(call, project / "entry")
    with pytest.raises(BadInput, match="--force"):
        build_entry(fold, project / "entry")
    build_entry(fold, project / "entry", replace=True)
    assert Manifest.load(project / "entry").policy == "fold"
