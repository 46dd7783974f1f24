"""Sounds that no data set holds: espeak-ng's voices, and a pile slapped on the table."""

import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.media.sound import resample
from companion.training.hearing.corpus import Half, Utterance, read_mono

VOICES = {
    Half.TUNING: ("en-us", "en-gb+f3", "en-us+m3", "en-us+f2"),
    Half.HELD_OUT: ("en-gb", "en-us+f4", "en-us+m2", "en-gb-x-rp+f1", "en-us+m7", "en-us+f5"),
}
USUAL_PACE = 160  # Words a minute.
_AUDIBLE_DB = 30  # The recorded voices' onsets are marked this far below their peak too.


def can_speak() -> bool:
    return shutil.which("espeak-ng") is not None


def speak(text: str, voice: str, words_a_minute: int = USUAL_PACE, pitch: int = 55) -> Utterance:
    command = ["espeak-ng", "-v", voice, "-s", str(words_a_minute), "-p", str(pitch)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "speech.wav")
        subprocess.run([*command, "-w", str(file), text], capture_output=True, check=True)
        return marked(read_mono(file), voice, text)


def marked(samples: Floats, voice: str, text: str) -> Utterance:
    """Clean speech, with its onset and its end found."""
    samples = np.pad(samples, (RATE_HZ // 10, 0))
    power = np.convolve(samples**2, np.ones(RATE_HZ // 100), "same")
    audible = np.flatnonzero(power > power.max() * 10 ** (-_AUDIBLE_DB / 10))
    onset, end = audible[[0, -1]] / RATE_HZ
    return Utterance(samples[: audible[-1] + RATE_HZ // 20], voice, text, onset, end)


def sped_up(utterance: Utterance, speed: float) -> Utterance:
    """Played faster or slower, for more voices than there are speakers, and higher ones."""
    samples = resample(utterance.samples, RATE_HZ * speed, RATE_HZ)
    return replace(
        utterance, samples=samples, onset=utterance.onset / speed, end=utterance.end / speed
    )


def slap(rng: np.random.Generator) -> Utterance:
    """A burst of noise over a thump, gone in about 50 ms."""
    time = np.arange(RATE_HZ // 8) / RATE_HZ
    crack = rng.normal(size=len(time)) * np.exp(-time / rng.uniform(0.004, 0.012))
    thump = np.sin(2 * np.pi * rng.uniform(90, 250) * time) * np.exp(-time / 0.02)
    return Utterance((crack + thump).astype(np.float32), "slap")
