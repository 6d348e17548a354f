"""Starts each command as a fork of one process that has done the imports.

They take about a second, which is longer than most commands in the tests then run.
"""

import atexit
import functools
import gc
import importlib
import json
import os
import runpy
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

TIMEOUT = 200
STREAMS = ("stdin", "stdout", "stderr")
_IMPORTED_LATE = (
    *("bot.hosting.terminal", "cli.commands.train.regrets", "cli.commands.train.opponents"),
    "policies.training.regrets.trainers",
)
_ONE_AT_A_TIME = threading.Lock()


def launch(arguments, cwd=".", input=""):  # noqa: A002
    """As `subprocess.run` of `python -m regretless`, with its output captured as text."""
    with _ONE_AT_A_TIME, tempfile.TemporaryDirectory() as folder:
        files = stdin, stdout, stderr = [Path(folder, name) for name in STREAMS]
        stdin.write_bytes(input.encode())
        order = [arguments, str(Path(cwd).resolve()), dict(os.environ), [*map(str, files)]]
        try:
            print(json.dumps(order), file=_server().stdin, flush=True)
            status = int(_server().stdout.readline())
        except BaseException:  # a late answer must not be taken for the next command's
            _server.cache_clear()
            raise
        return subprocess.CompletedProcess(
            arguments, status, stdout.read_text("utf-8"), stderr.read_text("utf-8")
        )


@functools.cache
def _server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    root = Path(__file__).parent.parent
    server = subprocess.Popen([sys.executable, "-m", __name__], cwd=root, text=True, **pipes)
    atexit.register(server.communicate)
    return server


def _import_ahead():
    from numba.core.registry import cpu_target

    from regretless import load_game, load_policy
    from regretless.cli.main import COMMANDS

    for name in (*(f"cli.commands.{it}" for it in COMMANDS), *_IMPORTED_LATE):
        importlib.import_module(f"regretless.{name}")
    load_policy("agent").prepare(load_game("hunl"))  # the shipped files stay loaded
    cpu_target.target_context.refresh()  # what numba does before it loads its first kernel
    gc.freeze()  # or each fork would copy every page as it collects


def _become(arguments, cwd, environment, files):
    signal.alarm(TIMEOUT)
    for number, (path, mode) in enumerate(zip(files, "rww", strict=True)):
        with Path(path).open(mode) as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.path[0], sys.argv[1:] = cwd, arguments
    runpy.run_module("regretless", run_name="__main__")
    sys.exit()


if __name__ == "__main__":
    _import_ahead()
    for line in sys.stdin:
        if not (child := os.fork()):
            _become(*json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
