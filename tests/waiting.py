"""Waiting for another thread or process, without a test that depends on the machine's speed."""

import time

PATIENCE_S = 60


def eventually(condition):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return value
