"""The clocks of screens and phones, so that a press is dated when it happened.

A message cannot arrive before it was sent. So each trip bounds the difference between two clocks,
from above on the way here and from below on the way back, and the quickest trip each way bounds it
best. The bounds hold however uneven the delay is.
"""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

TRIPS_KEPT = 240
"""A minute or more of trips. Clocks drift by a few milliseconds in that time."""

DRIFT_S = 0.003
"""How far two clocks may part while those trips are kept. It is also the least error claimed."""

MAX_DELAY_S = 0.6
"""However slow its link has been, no device may date a press longer ago than this."""

HANDLING_S = 0.05
"""Allowed on top of the slowest trip, for a browser to get round to sending."""

UNKNOWN_ERROR_S = 0.05
"""A press from a device whose clock is not known is dated on arrival, give or take this."""

PRESENT_S = 3.0
"""Devices report at least once a second, so one that is silent this long has dropped."""

MAX_DEVICES_A_SEAT = 24
"""Each reload is a new device. The oldest are forgotten, and simply measured again."""


@dataclass(frozen=True)
class Dated:
    """A moment on the frames' clock."""

    at: float
    error_s: float


class _DeviceClock:
    def __init__(self) -> None:
        self.seen_at = 0.0
        self.trips: deque[tuple[float, float]] = deque(maxlen=TRIPS_KEPT)
        """The least and the most that must be added to the device's time, by each round trip."""

    def add(self, least: float, most: float) -> None:
        if least > most + DRIFT_S:
            return
        if self.trips:
            low, high = self.bounds()
            if least > high + DRIFT_S or most < low - DRIFT_S:
                self.trips.clear()  # The device slept, and its clock stood still.
        self.trips.append((least, most))

    def bounds(self) -> tuple[float, float]:
        return max(least for least, _ in self.trips), min(most for _, most in self.trips)

    def convert(self, device_time: float) -> Dated:
        low, high = self.bounds()
        return Dated(
            device_time + (low + high) / 2, min(abs(high - low) / 2 + DRIFT_S, MAX_DELAY_S)
        )

    def longest_delay_s(self) -> float:
        slowest = max((most - least for least, most in self.trips), default=0.0)
        return min(slowest + HANDLING_S, MAX_DELAY_S)


class Devices:
    """A device is known by its `seat` (a player, or None for the table's own) and its own id."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lock = threading.Lock()
        self._seats: dict[str | None, dict[str, _DeviceClock]] = {}

    def exchange(
        self, seat: str | None, device: str, sent: float, last: tuple[float, float] | None
    ) -> float:
        """Note one trip, and return the time to answer with.

        `sent` is on the device's clock. `last` is the previous answer, and when the device got it.
        """
        now = self._clock()
        with self._lock:
            known = self._seats.setdefault(seat, {})
            clock = known[device] = known.pop(device, _DeviceClock())
            if len(known) > MAX_DEVICES_A_SEAT:
                del known[next(iter(known))]
            clock.seen_at = now
            if last is not None:
                answered, received = last
                clock.add(answered - received, now - sent)
        return self._clock()

    def date(self, seat: str | None, device: str, device_time: float) -> Dated | None:
        """A device's time on the frames' clock, or None if its clock has not been measured."""
        with self._lock:
            clock = self._seats.get(seat, {}).get(device)
            return clock.convert(device_time) if clock and clock.trips else None

    def date_press(self, seat: str | None, device: str, device_time: float | None) -> Dated:
        """Never later than now, nor earlier than this device's measured delay and error allow."""
        now = self._clock()
        with self._lock:
            clock = self._seats.get(seat, {}).get(device)
            if clock is None or not clock.trips or device_time is None:
                return Dated(now, UNKNOWN_ERROR_S if seat else DRIFT_S)
            dated = clock.convert(device_time)
            earliest = now - min(clock.longest_delay_s() + dated.error_s, MAX_DELAY_S)
        return Dated(min(max(dated.at, earliest), now), dated.error_s)

    def heard_until(self) -> float:
        """No press from a device that is present can still be dated before this."""
        now = self._clock()
        with self._lock:
            present = (c for seat in self._seats for c in self._present(seat, now) if c.trips)
            delays = [clock.longest_delay_s() + clock.convert(0).error_s for clock in present]
        return now - min(max(delays, default=HANDLING_S), MAX_DELAY_S)

    def error_s(self, seat: str) -> float | None:
        """How well a seat's phone is synchronised, or None if it has no phone just now."""
        with self._lock:
            present = [clock for clock in self._present(seat, self._clock()) if clock.trips]
            return present[-1].convert(0).error_s if present else None

    def _present(self, seat: str | None, now: float) -> list[_DeviceClock]:
        return [c for c in self._seats.get(seat, {}).values() if now - c.seen_at <= PRESENT_S]
