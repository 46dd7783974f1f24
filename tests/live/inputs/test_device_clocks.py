import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.live.inputs.device_clocks import MAX_CUT_S, Devices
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


@pytest.mark.parametrize(("delay_s", "allowed_s"), [(0.005, 0.08), (5.0, 0.601)])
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


def test_a_press_made_in_a_half_second_cut_keeps_its_time_and_is_waited_for():
    ann = phone().synchronise(20)
    pressed_at = ann.clock.now + 0.15
    ann.clock.now = pressed_at + 0.65
    assert ann.devices.heard_until() < pressed_at
    assert ann.press(backdated_s=0.65).at == pytest.approx(pressed_at)


@pytest.mark.parametrize(("quiet_s", "gain_s"), [(0.2, 0.31), (2.0, MAX_CUT_S), (10.0, 0.1)])
def test_keeping_quiet_gains_a_cheat_a_second_at_most_and_holds_up_a_ruling_no_longer(
    quiet_s, gain_s
):
    ann = phone().synchronise(20)
    ann.clock.now += quiet_s
    assert ann.clock.now - ann.devices.heard_until() <= gain_s + 1e-9
    assert ann.press(backdated_s=30).at >= ann.clock.now - gain_s - 1e-9


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.floats(0, 2.9), st.floats(0, 5), st.floats(0.001, 0.2))
def test_no_press_is_dated_before_a_time_that_the_referee_was_told_is_settled(quiet_s, more_s, lag):
    ann = phone(delay=lambda: lag).synchronise(5)
    ann.clock.now += max(quiet_s - lag, 0)
    settled = ann.devices.heard_until()
    ann.clock.now += more_s
    assert ann.press(backdated_s=30).at >= settled


@pytest.mark.parametrize("seat", [None, ""], ids=["the table's screen", "the camera"])
def test_no_ruling_waits_on_the_silence_of_a_device_with_no_buzzer(seat):
    clock = Clock()
    screen = Phone(Devices(clock), clock, seat, 5.0, lambda: 0.01).synchronise(5)
    clock.now += 0.9
    assert clock.now - screen.devices.heard_until() < 0.1


def test_copies_of_a_press_count_once():
    devices = phone().synchronise(2).devices
    arrivals = [devices.is_new_press("Ann", "phone", at) for at in (1.0, 1.0, 2.0, 1.0)]
    assert arrivals == [True, False, True, False]
