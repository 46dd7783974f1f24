"""The one clock on which frames, shouts and presses are timed."""

import time


def now() -> float:
    """Seconds since some moment. It never runs backwards, and ticks in a microsecond or less.

    Not `time.monotonic`, which ticks in 15.6 ms on Windows before Python 3.13.
    """
    return time.perf_counter()
