"""Hears when two voices sound at once, from a linear probe on the speech model's middle layers."""

from functools import cache
from pathlib import Path

import numpy as np

from companion.hearing.model import STATE_S, Encoded
from companion.hearing.spectra import Floats, running_mean

WEIGHTS_FILE = Path(__file__).with_name("overlap.npy")

_HELD_STATES = 20  # A second shout lasts 0.4 s at least.
_TWO_VOICES = 0.45  # The probe's mean over that long. One voice seldom reaches it.
_STEP_SHARE = 0.45  # The second voice began where the probe climbed this far towards its mean.


@cache
def _weights() -> Floats:
    return np.asarray(np.load(WEIGHTS_FILE))


def overlap(encoded: Encoded) -> Floats:
    """For each state, about 0 where one voice sounds or none, and about 1 where two do."""
    return np.asarray(encoded.texture @ _weights()[:-1] + _weights()[-1])


def second_voice(probe: Floats) -> float | None:
    """Seconds into the sound at which a second voice joins, if one does."""
    held = running_mean(probe, 0, _HELD_STATES)[: max(1, len(probe) - _HELD_STATES)]
    peak = int(np.argmax(held))
    if held[peak] < _TWO_VOICES:
        return None
    below = np.cumsum(_STEP_SHARE * min(held[peak], 0.8) - probe[: peak + _HELD_STATES])
    return int(np.argmax([0, *below])) * STATE_S
