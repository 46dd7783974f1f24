"""One shout from the sound check."""

from dataclasses import dataclass

import numpy as np

from companion.hearing.sound import Sound
from companion.hearing.spectra import Floats


@dataclass(frozen=True, eq=False)
class Take:
    samples: Floats
    clarity: float | None = None


def take_in(sound: Sound) -> Take | None:
    return Take(sound.samples) if np.any(sound.samples) else None
