"""Getting the kernels compiled and loaded without costing a live table any time."""

import atexit
import importlib
import logging
import math
import os
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache
from importlib.util import find_spec

from regretless.games.policy import Context
from regretless.games.support.allocator import return_large_blocks

log = logging.getLogger(__name__)

_REHEARSAL = "regretless.policies.search.solver.rehearsal"

_starting, _loading, _ready = threading.Lock(), threading.Lock(), threading.Event()


def is_live(context: Context) -> bool:
    """Whether a table's clock is running."""
    return math.isfinite(context.deadline)


def kernels_ready(context: Context) -> bool:
    """With no deadline this waits for them, so that a seeded match always plays alike."""
    if is_live(context):
        start_warming_up()
    elif not _ready.is_set():
        _load()
    return _ready.is_set()


def start_warming_up() -> None:
    with _starting:
        _background()


@cache
def _background() -> threading.Thread:
    return_large_blocks()  # each solve borrows some 25 MB in them
    thread = threading.Thread(target=_compile_and_load, name="search warm-up", daemon=True)
    thread.start()
    return thread


def _compile_and_load() -> None:
    """Compiling holds the interpreter lock for seconds, so a child fills numba's cache first."""
    with suppress(ImportError, OSError):  # `_load` compiles by itself, or says what is wrong
        if not _ready.is_set() and find_spec("numba"):
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", _REHEARSAL],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            atexit.register(child.kill)
            child.wait()
    _load()


def _load() -> None:
    with _loading:
        _load_once()


@cache
def _load_once() -> None:
    try:
        importlib.import_module(_REHEARSAL).rehearse()
    except ImportError as error:
        log.warning("search is off, so the blueprint answers", extra={"reason": str(error)})
    else:
        _ready.set()
        log.debug("search is ready")
