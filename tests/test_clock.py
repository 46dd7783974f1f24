import time
from itertools import pairwise

from companion import clock


def test_the_clock_is_fine_enough_for_a_photo_finish_where_the_systems_ticks_are_not(monkeypatch):
    windows_tick_s, fine = 1 / 64, time.monotonic
    monkeypatch.setattr(time, "monotonic", lambda: fine() // windows_tick_s * windows_tick_s)
    moments = [clock.now() for _ in range(1000)]
    steps = [later - earlier for earlier, later in pairwise(moments)]
    assert min(steps) >= 0
    assert min(step for step in steps if step) < 1e-4
