"""Errors whose message is written for the user, and so is shown without a traceback."""

import importlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType, ModuleType

from regretless.games.support.product import NAME


class RegretlessError(Exception):
    """The work could not be done. A command exits with status 1."""


class BadInput(RegretlessError, ValueError):
    """The user's input is at fault. A command exits with status 2."""


class Malformed(BadInput):
    """Data from outside does not have the shape that its format demands."""


class IllegalAction(BadInput):
    """The rules do not allow this action now."""


# What a user's code may raise. Its `sys.exit` would end a match with no result, and as a success.
USER_FAULTS = (Exception, SystemExit)


def describe_fault(error: BaseException) -> str:
    """With the last line of the user's own code that the error passed through."""
    frames = traceback.walk_tb(error.__traceback__)
    places = [
        f" ({Path(it.f_code.co_filename).name}:{line})" for it, line in frames if _is_theirs(it)
    ]
    return f"{type(error).__name__}: {error}{''.join(places[-1:])}"


def _is_theirs(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    known = package == NAME or package in sys.stdlib_module_names
    return not known and "-packages" not in frame.f_code.co_filename  # site- or dist-


@contextmanager
def blaming(policy: str, method: str) -> Iterator[None]:
    """For a call to a user's policy that has no fallback: its fault becomes one clear line."""
    try:
        yield
    except RegretlessError:
        raise
    except USER_FAULTS as error:
        problem = describe_fault(error)
        raise RegretlessError(f"policy {policy} failed in {method}: {problem}") from error


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise RegretlessError(
            f"this needs {module}, from the extra '{extra}': "
            f'run pip install ".[{extra}]" in the regretless folder'
        ) from error
