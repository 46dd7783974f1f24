"""Keeps glibc's heap near the size of what is in it. Other systems see to that themselves."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_MMAP_THRESHOLD, _M_ARENA_MAX = -3, -8
_PICTURE_BYTES = 1 << 20


def keep_the_heap_small() -> None:
    """Threads share one heap, or each keeps room for the most that it has ever held.

    Pictures stay out of it, where they would leave holes: 120 MB less at the peak, for a tenth more
    processor time.
    """
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
        _GLIBC.mallopt(_M_MMAP_THRESHOLD, _PICTURE_BYTES)


def give_back() -> None:
    """The holes in the heap, which glibc keeps until it is asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
