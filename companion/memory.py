"""Keeps glibc's heap near the size of what is in it. Other systems see to that themselves."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Or else each thread keeps room for the most frames that it has ever held."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def give_back() -> None:
    """The holes in the heap, which glibc keeps until it is asked."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
