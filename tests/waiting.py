"""Waiting for another thread or process, without a test that depends on the machine's speed."""

import time

PATIENCE_S = 60
# Asking a server or a page costs milliseconds, which the thing waited for needs.
LONGEST_PAUSE_S = 0.05


def eventually(condition):
    """The first true value of `condition()`."""
    deadline, pause_s = time.monotonic() + PATIENCE_S, 0.005
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause_s)
        pause_s = min(1.2 * pause_s, LONGEST_PAUSE_S)
    return value
