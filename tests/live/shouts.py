"""Synthetic shouts, and the speech model that hears them."""

from functools import cache

import numpy as np
import pytest

from companion.hearing import load_model
from companion.hearing.phrase.download import NotDownloadedError
from companion.media.sound import resample, wav_bytes
from companion.training.hearing import synthetic

RATE = 48_000


@cache
def speech_model():
    """Skips the test only if the model cannot be downloaded. A loader that is broken fails it."""
    try:
        return load_model(None, None)
    except NotDownloadedError as error:
        pytest.skip(str(error))


def room_sound(seconds, *calls):
    """A quiet room, with a call at each (time, espeak-ng voice, words a minute)."""
    if not synthetic.can_speak():
        pytest.skip("the synthetic voice needs espeak-ng")
    sound = np.random.default_rng(0).normal(0, 0.001, seconds * RATE)
    for at, voice, pace in calls:
        spoken = synthetic.speak("James Bond!", voice, pace, pitch=50)
        samples = resample(spoken.samples, 16_000, RATE)[round(spoken.onset * RATE) :]
        sound[round(at * RATE) :][: len(samples)] += 0.7 * samples
    return sound


def write_shout(path, every_s=3):
    """Chromium plays this over and over as its microphone."""
    path.write_bytes(wav_bytes(room_sound(every_s, (0.5, "en-us", 150)), RATE))
    return path
