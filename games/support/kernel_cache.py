"""numba's cache of compiled kernels, made to mend itself and to show its work. Needs numba."""

import linecache
import logging
import pickle
import re
import time
import zlib
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from numba.core import caching, event, serialize

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 5.0
_JIT = "from regretless.games.support.jit import"


class _Checksummed(caching.CompileResultCacheImpl):  # type: ignore[misc]
    """Damaged machine code would load, and then crash or compute something else."""

    def reduce(self, compiled: Any) -> tuple[bytes, int]:
        data = serialize.dumps(super().reduce(compiled))
        return data, zlib.crc32(data)

    def rebuild(self, context: Any, saved: tuple[bytes, int]) -> Any:
        data, checksum = saved
        if zlib.crc32(data) != checksum:
            raise ValueError("the checksum is wrong")
        return super().rebuild(context, pickle.loads(data))


@cache
def _imports_stamp(file: str) -> int:
    """numba watches only a kernel's own file, though its callees and constants are compiled in."""
    stamp = 0
    for name in re.findall(r"^from (regretless\S*) import", _source(file), re.MULTILINE):
        imported = str(import_module(name).__file__)
        has_kernels = _JIT in (source := _source(imported))
        stamp = zlib.crc32(f"{source}{has_kernels and _imports_stamp(imported)}".encode(), stamp)
    return stamp


def _source(file: str) -> str:
    return "".join(linecache.getlines(file))


class KernelCache(caching.FunctionCache):  # type: ignore[misc]
    """A cache only saves time, so no fault of its files may fail the work."""

    _impl_class = _Checksummed

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        index = self._cache_file
        index._source_stamp = index._source_stamp, _imports_stamp(function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception as error:  # unpickling damaged bytes can raise anything
            details = {"kernel": self._py_func.__name__, "reason": repr(error)}
            log.debug("rebuilding a damaged kernel cache", extra=details)
            try:
                self.flush()
            except OSError:
                self.disable()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # such as a full disk
            super().save_overload(signature, compiled)


class _CompileProgress(event.Listener):  # type: ignore[misc]
    """numba also tells of each library function that a kernel uses, so lines come steadily."""

    def __init__(self) -> None:
        self._compiled, self._next_line = 0, 0.0

    def on_start(self, _: Any) -> None:
        if (now := time.monotonic()) >= self._next_line:
            self._next_line = now + _SECONDS_BETWEEN_LINES
            log.info("compiling kernels for their first use", extra={"done": self._compiled})

    def on_end(self, _: Any) -> None:
        self._compiled += 1


event.register("numba:compile", _CompileProgress())
