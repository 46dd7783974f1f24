"""Plays a simulated recording to the real listener, in blocks, as a browser would."""

import time
from collections.abc import Sequence

from companion.game.calls import Call
from companion.hearing import Listener
from companion.hearing.audio.spectra import RATE_HZ, Floats

CLOCK_ERROR_S = 0.03
_BLOCK = RATE_HZ // 5


def play(listener: Listener, samples: Floats) -> list[tuple[Call, float]]:
    """Each call, and when it would be reported live, by a listener with a core to itself."""
    heard, now = [], 0.0
    for first in range(0, len(samples), _BLOCK):
        before = time.thread_time()
        calls = listener.feed(samples[first : first + _BLOCK], RATE_HZ, first / RATE_HZ)
        now = max(now, (first + _BLOCK) / RATE_HZ) + time.thread_time() - before
        heard += [(call, now) for call in calls]
    return heard + [(call, now) for call in listener.flush()]


def play_on_phones(listener: Listener, samples: Floats, errors_s: Sequence[float]) -> list[Call]:
    """`samples` has a channel for each player, whose clock is wrong by its entry in `errors_s`."""
    calls = []
    for first in range(0, len(samples), _BLOCK):
        for seat, phone, error_s in zip(listener.players, samples.T, errors_s, strict=True):
            at = first / RATE_HZ + error_s
            calls += listener.feed(phone[first : first + _BLOCK], RATE_HZ, at, seat, CLOCK_ERROR_S)
    return calls + listener.flush()
