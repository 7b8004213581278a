"""Keeping the main memory that one step frees for the next step."""

import ctypes
import platform

# The numbers of two of glibc's settings, from malloc.h, and the most that each can be.
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_MOST_KEPT = 2**31 - 1  # bytes
_LARGEST_KEPT_BLOCK = 32 * 2**20  # bytes


def keep_freed_memory() -> None:
    """From now on, this process does not hand freed memory back to Linux.

    On a CPU, torch has no cache of its own. By default each step would then get its activations
    as new pages, which the system has to clear one by one.
    """
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    libc.mallopt(_M_TRIM_THRESHOLD, _MOST_KEPT)
    libc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_KEPT_BLOCK)
