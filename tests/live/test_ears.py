import math

import pytest

from companion.errors import InputError
from companion.live.devices import Dated
from companion.live.ears import Ears, Hearing
from tests.live.shouts import RATE, room_sound, speech_model
from tests.live.stand_ins import Clock
from tests.waiting import eventually


@pytest.fixture
def ears():
    model, clock, calls = speech_model(), Clock(), []
    ears = Ears(clock, calls.append, lambda progress: model, None)
    ears.clock, ears.calls = clock, calls
    ears.start()
    eventually(lambda: ears.state is Hearing.READY)
    yield ears
    ears.close()


def stream(ears, sound, devices=("laptop",)):
    for first in range(0, len(sound), RATE // 2):
        pcm = (sound[first : first + RATE // 2] * 32767).astype("<i2").tobytes()
        began = Dated(ears.clock.now, 0.003)
        ears.clock.now += 0.5
        for device in devices:
            ears.take(pcm, RATE, 1, began, None, device)
    eventually(lambda: ears.sound_between(ears.clock.now - 0.2, ears.clock.now))


def unplug(ears):
    eventually(lambda: ears.heard_until() < math.inf)
    ears.clock.now += 2
    eventually(lambda: ears.heard_until() == math.inf)


def test_a_shout_is_one_call_from_its_start_however_many_screens_are_listening(ears):
    stream(ears, room_sound(3, (1.0, "en-us", 150)), devices=("laptop", "second tab"))
    unplug(ears)
    assert [call.at for call in ears.calls] == [pytest.approx(101.0, abs=0.1)]


def test_no_ruling_waits_for_a_microphone_that_was_unplugged(ears):
    stream(ears, room_sound(1))
    assert ears.state is Hearing.LISTENING
    unplug(ears)
    assert ears.state is Hearing.READY


def test_a_shout_that_the_dashboard_plays_back_is_not_a_call(ears):
    ears.mute(3)
    stream(ears, room_sound(3, (1.0, "en-us", 150)))
    unplug(ears)
    assert ears.calls == []


@pytest.mark.parametrize(
    ("size", "rate", "channels"), [(3, RATE, 1), (0, RATE, 1), (8, 10, 1), (6, RATE, 3)]
)
def test_sound_in_the_wrong_shape_is_refused(size, rate, channels):
    ears = Ears(Clock(), print, None, None)
    with pytest.raises(InputError, match="Sound"):
        ears.take(bytes(size), rate, channels, Dated(100.0, 0.0), None, "laptop")


def test_without_its_model_hearing_is_off_and_says_why():
    def offline(progress):
        raise InputError("Could not download the speech model.")

    ears = Ears(Clock(), print, offline, None)
    ears.start()
    assert eventually(lambda: ears.problem) == "Could not download the speech model."
    assert (ears.state, ears.heard_until()) == (Hearing.OFF, math.inf)
