"""Keeping a long-lived process as small as its data."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_LARGE = 2**20


def return_large_blocks() -> None:
    """From now on, a freed block of a megabyte or more goes straight back to the system.

    glibc would move such blocks into its heaps, where the holes between them add up for hours.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE)
        libc.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE)
