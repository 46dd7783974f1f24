"""Takes the room's late echoes out of a sound, by weighted prediction error."""

import numpy as np

from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import istft, stft

_SIZE, _HOP = 512, 128
_DELAY_FRAMES = 2  # The last 16 ms are the voice itself, and are not used to predict it.
_TAPS = 16  # Shared among the channels. A shout is too short to estimate more.
_ROUNDS = 2


def without_echoes(sound: Sound) -> Sound:
    scale = max(float(sound.samples.std()), 1e-9)
    heard = np.stack([stft(channel / scale, _SIZE, _HOP).T for channel in sound.samples.T], axis=1)
    _, channels, frames = heard.shape
    taps = _TAPS // channels
    padded = np.pad(heard, ((0, 0), (0, 0), (taps + _DELAY_FRAMES - 1, 0)))
    past = np.concatenate([padded[..., tap : tap + frames] for tap in range(taps)], axis=1)
    past_turned, heard_turned = (array.conj().transpose(0, 2, 1) for array in (past, heard))
    damping = 1e-3 * np.eye(taps * channels, dtype=np.float32)
    direct = heard
    for _ in range(_ROUNDS):
        power = np.mean(np.abs(direct) ** 2, axis=1, keepdims=True)
        weighted = past / (power + 1e-3 * power.mean(axis=2, keepdims=True) + 1e-12)
        filters = np.linalg.solve(weighted @ past_turned + damping, weighted @ heard_turned)
        direct = heard - filters.conj().transpose(0, 2, 1) @ past
    cleaned = [istft(direct[:, index].T, _HOP, len(sound.samples)) for index in range(channels)]
    return Sound(np.stack(cleaned, axis=1) * scale, sound.start)
