"""What tests in every folder share."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from regretless.games.notation.states import parse_match_state
from regretless.games.rules.presets import HUNL
from tests.launcher import TIMEOUT, launch

ROOT = Path(__file__).resolve().parent.parent
FORMAT_1 = ROOT / "tests" / "release" / "format-1"
REGRETLESS = [sys.executable, "-m", "regretless"]


def absent(reason):
    """Skip for want of something that CI must have, so that there it fails instead."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(*parts):
    path = ROOT.parent.joinpath("shared", "data", *parts)
    return path if path.exists() else absent(f"needs ../shared/data/{'/'.join(parts)}")


def system_program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or absent(f"needs the program {name}")


def reference_dealer():
    return os.environ.get("ACPC_DEALER") or pytest.skip("set ACPC_DEALER to the reference dealer")


def after(statement):
    """Words to put before a command, so that its process first runs some Python.

    `preexec_fn` would fork this process, which can deadlock once JAX has threads in it.
    """
    script = f"import ctypes, os, resource, sys; {statement}; os.execv(sys.argv[1], sys.argv[1:])"
    return [sys.executable, "-c", script]


def limited(**limits):
    """As `after`, for resource limits such as FSIZE=1000."""
    calls = (f"resource.setrlimit(resource.RLIMIT_{k}, {most, most})" for k, most in limits.items())
    return after("; ".join(calls))


def run(*arguments, status=0, under=(), **options):
    """Run the command as a user does. Whatever happens, it shows no traceback.

    One that has limits or an `env` of its own gets a new interpreter, since imports may heed them.
    """
    words = [*map(str, arguments)]
    if under or "env" in options:
        command = [*under, *REGRETLESS, *words]
        done = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, **options)
    else:
        done = launch(words, **options)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def view_from(state, game=HUNL):
    """A View from a match state less its first word, such as `1:0::|AsKd`."""
    names = tuple(f"p{position}" for position in range(game.players))
    return parse_match_state(game, f"MATCHSTATE:{state}").view(names)
