"""Synthetic shouts, and the speech model that hears them."""

import io
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest
import soundfile
import soxr

from companion.hearing import load_model
from companion.hearing.phrase.download import NotDownloadedError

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
    if not shutil.which("espeak-ng"):
        pytest.skip("the synthetic voice needs espeak-ng")
    sound = np.random.default_rng(0).normal(0, 0.001, seconds * RATE)
    for at, voice, pace in calls:
        command = ["espeak-ng", "-v", voice, "-s", str(pace), "--stdout", "James Bond!"]
        spoken = subprocess.run(command, check=True, capture_output=True).stdout
        samples = soxr.resample(*soundfile.read(io.BytesIO(spoken)), RATE)
        sound[round(at * RATE) :][: len(samples)] += 0.7 * samples
    return sound


def write_shout(path, every_s=3):
    """Chromium plays this over and over as its microphone."""
    soundfile.write(path, room_sound(every_s, (0.5, "en-us", 150)), RATE)
    return path
