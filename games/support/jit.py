"""Compiling kernels with numba, and the switch that lets playing use them."""

import importlib.util
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_REORDER = {"reassoc", "contract", "arcp", "nsz"}
_accelerated = False


def _compile(function: Function, **options: Any) -> Function:
    import numba

    from regretless.games.support.kernel_cache import KernelCache

    # Without nogil, a kernel in a worker thread would stall the event loop.
    compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # no folder can hold the cache
        compiled._cache = KernelCache(function)  # where `cache=True` puts numba's own
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile on first use. Kernels must not recurse: cached recursion can crash."""
    return _compile(function)


def float_kernel(function: Function) -> Function:
    """A kernel whose float sums may be reordered, so that its loops vectorise."""
    return _compile(function, fastmath=_REORDER)


def bare_kernel(function: Function) -> Function:
    """A float kernel that allocates nothing, so that threads need not count array references."""
    return _compile(function, fastmath=_REORDER, _nrt=False)


def inline_kernel(function: Function) -> Function:
    """A helper merged into the kernels that call it, which saves passing its arrays."""
    return _compile(function, inline="always")


def accelerate(on: bool = True) -> None:
    """Let playing use kernels in this process, if numba is there. Only speed and rounding change.

    It is off at first, since importing numba costs more than a short match gains.
    """
    global _accelerated
    _accelerated = on and importlib.util.find_spec("numba") is not None


def accelerated() -> bool:
    return _accelerated
