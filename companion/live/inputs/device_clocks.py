"""The clocks of screens and phones, so that a press is dated when it happened.

A message cannot arrive before it was sent. So each trip bounds the difference between two clocks,
from above on the way here and from below on the way back, and the quickest trip each way bounds it
best. The bounds hold however uneven the delay is.

A buzzer's page makes no trip while it has a press to deliver. So each trip also says that nothing
was pressed before it, and a phone that has gone quiet may be holding a press from any time since.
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

MAX_CUT_S = 1.0
"""A buzzer that has gone quiet is waited for this long: a cut of half a second, and the next try
at sending. It is also the most that a phone can gain by keeping quiet on purpose."""

PRESSES_KEPT = 16
"""Presses are remembered so as to know their copies, which stop coming within seconds."""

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
        self.last_sent = 0.0
        """When its latest trip set out, on its own clock."""
        self.presses: deque[float] = deque(maxlen=PRESSES_KEPT)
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

    def earliest_press(self, now: float, is_buzzer: bool) -> float:
        """The earliest that a press which arrives now can have been made."""
        vouched = self.convert(self.last_sent)
        slowest_s = max(most - least for least, most in self.trips)
        earliest = now - min(slowest_s + HANDLING_S + vouched.error_s, MAX_DELAY_S)
        if is_buzzer and self.is_present(now):
            return min(earliest, max(vouched.at - vouched.error_s - HANDLING_S, now - MAX_CUT_S))
        return earliest

    def is_present(self, now: float) -> bool:
        return now - self.seen_at <= PRESENT_S


class Devices:
    """A device is known by its `seat` (a player, or None for the table's own) and its own id."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.camera = ""
        """The id of the phone that last asked to be the camera, if it gave one."""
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
            clock.seen_at, clock.last_sent = now, sent
            if last is not None:
                answered, received = last
                clock.add(answered - received, now - sent)
        return self._clock()

    def date(self, seat: str | None, device: str, device_time: float) -> Dated | None:
        """A device's time on the frames' clock, or None if its clock has not been measured."""
        with self._lock:
            clock = self._seats.get(seat, {}).get(device)
            return clock.convert(device_time) if clock and clock.trips else None

    def is_new_press(self, seat: str, device: str, device_time: float | None) -> bool:
        """A phone sends a press until it is answered. Only the first copy to arrive is new."""
        with self._lock:
            clock = self._seats.get(seat, {}).get(device)
            if clock is None or device_time is None:
                return True
            if device_time in clock.presses:
                return False
            clock.presses.append(device_time)
            return True

    def date_press(self, seat: str | None, device: str, device_time: float | None) -> Dated:
        """Never later than now, nor earlier than this device's delay, or its silence, allows."""
        now = self._clock()
        with self._lock:
            clock = self._seats.get(seat, {}).get(device)
            if clock is None or not clock.trips or device_time is None:
                return Dated(now, UNKNOWN_ERROR_S if seat else DRIFT_S)
            dated = clock.convert(device_time)
            earliest = clock.earliest_press(now, is_buzzer=bool(seat))
        return Dated(min(max(dated.at, earliest), now), dated.error_s)

    def heard_until(self) -> float:
        """No press from a device that is present can still be dated before this."""
        now = self._clock()
        with self._lock:
            earliest = [
                clock.earliest_press(now, is_buzzer=bool(seat))
                for seat in self._seats
                for clock in self._present(seat, now)
            ]
        return min(earliest, default=now - HANDLING_S)

    def error_s(self, seat: str) -> float | None:
        """How well a seat's phone is synchronised, or None if it has no phone just now."""
        with self._lock:
            present = self._present(seat, self._clock())
            return present[-1].convert(0).error_s if present else None

    def _present(self, seat: str | None, now: float) -> list[_DeviceClock]:
        return [c for c in self._seats.get(seat, {}).values() if c.trips and c.is_present(now)]
