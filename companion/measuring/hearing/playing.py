"""Plays a simulated recording to the real listener, in blocks, as a browser would."""

from collections.abc import Sequence

from companion.game.calls import Call
from companion.hearing import Listener
from companion.hearing.audio.spectra import RATE_HZ, Floats

CLOCK_ERROR_S = 0.03
_BLOCK = RATE_HZ // 10


def play(listener: Listener, samples: Floats) -> list[tuple[Call, float]]:
    """Each call, and how much sound had been fed when it was reported."""
    heard = []
    for first in range(0, len(samples), _BLOCK):
        calls = listener.feed(samples[first : first + _BLOCK], RATE_HZ, first / RATE_HZ)
        heard += [(call, (first + _BLOCK) / RATE_HZ) for call in calls]
    return heard + [(call, len(samples) / RATE_HZ) for call in listener.flush()]


def play_on_phones(listener: Listener, samples: Floats, errors_s: Sequence[float]) -> list[Call]:
    """`samples` has a channel for each player, whose clock is wrong by its entry in `errors_s`."""
    calls = []
    for first in range(0, len(samples), _BLOCK):
        for seat, phone, error_s in zip(listener.players, samples.T, errors_s, strict=True):
            at = first / RATE_HZ + error_s
            calls += listener.feed(phone[first : first + _BLOCK], RATE_HZ, at, seat, CLOCK_ERROR_S)
    return calls + listener.flush()
