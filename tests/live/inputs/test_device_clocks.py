import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.live.inputs.device_clocks import MAX_DELAY_S, Devices
from tests.live.stand_ins import Clock


class Phone:
    """A clock that is `ahead_s` of the table's, at the end of a link with uneven delay."""

    def __init__(self, devices, clock, seat, ahead_s, delay):
        self.devices, self.clock, self.seat = devices, clock, seat
        self.ahead_s, self.delay = ahead_s, delay

    @property
    def now(self):
        return self.clock.now + self.ahead_s

    def synchronise(self, trips):
        last = None
        for _ in range(trips):
            sent = self.now
            self.clock.now += self.delay()
            answered = self.devices.exchange(self.seat, "phone", sent, last)
            self.clock.now += self.delay()
            last = answered, self.now
        return self

    def press(self, backdated_s=0.0):
        pressed = self.now - backdated_s
        self.clock.now += self.delay()
        return self.devices.date_press(self.seat, "phone", pressed)


def phone(ahead_s=-77.0, delay=lambda: 0.01):
    clock = Clock()
    return Phone(Devices(clock), clock, "Ann", ahead_s, delay)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 10_000), st.floats(-1e6, 1e6))
def test_a_press_is_dated_within_its_stated_error_however_uneven_the_delay(seed, ahead_s):
    rng = random.Random(seed)
    ann = phone(ahead_s, lambda: rng.uniform(0, 0.2)).synchronise(60)
    truth = ann.clock.now
    dated = ann.press()
    assert abs(dated.at - truth) <= dated.error_s < 0.025


@pytest.mark.parametrize(("delay_s", "allowed_s"), [(0.005, 0.07), (5.0, MAX_DELAY_S + 1e-9)])
def test_a_phone_cannot_backdate_a_press_beyond_its_measured_delay(delay_s, allowed_s):
    ann = phone(delay=lambda: delay_s).synchronise(20)
    dated = ann.press(backdated_s=30)
    assert 0 <= ann.clock.now - dated.at <= allowed_s


def test_a_press_cannot_be_dated_in_the_future_or_without_a_measured_clock():
    assert phone().synchronise(5).press(backdated_s=-9).at == pytest.approx(100.11)
    assert phone().press(backdated_s=9).at == pytest.approx(100.01)


def test_a_phone_that_slept_is_measured_afresh():
    ann = phone().synchronise(20)
    ann.ahead_s -= 600
    truth = ann.synchronise(3).clock.now
    assert ann.press().at == pytest.approx(truth)


def test_a_ruling_waits_for_a_slow_phone_only_while_it_is_there():
    ann = phone(delay=lambda: 0.1).synchronise(5)
    assert ann.clock.now - ann.devices.heard_until() > 0.2
    ann.clock.now += 10
    assert ann.clock.now - ann.devices.heard_until() < 0.1
    assert ann.devices.error_s("Ann") is None
