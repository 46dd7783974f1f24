"""Where voices begin."""

import numpy as np

from companion.hearing.sound import Sound
from companion.hearing.spectra import FRAME_S, decibels, mel_power


def strongest_rise(sound: Sound, start: float, end: float) -> float | None:
    level = decibels(mel_power(sound.mono(), 24).sum(axis=1))
    level = np.maximum(level, level.max() - 35)
    first, last = (round((time - sound.start) / FRAME_S) for time in (start, end))
    rises = [
        level[i : i + 5].mean() - level[max(0, i - 5) : i + 1].mean() for i in range(first, last)
    ]
    if max(rises) < 3:
        return None
    return start + int(np.argmax(rises)) * FRAME_S
