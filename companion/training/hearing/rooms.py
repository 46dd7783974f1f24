"""A simulated room with four seats, a laptop's two microphones and a phone at each seat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyroomacoustics
from scipy.signal import fftconvolve

from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.training.hearing.corpus import Utterance

SEATS = 4
POSES = 3  # Places for each player's head: nobody shouts twice from the very same spot.
MONO, STEREO = [0], [0, 1]
PHONES = [2, 3, 4, 5]

_MICROPHONE_GAP_M = 0.08
_HEAD_MOVES_M = 0.05  # Standard deviation, along each axis.
_BEARINGS_DEG = (25, 68, 112, 155)  # From the microphones' axis: the laptop is at a table's corner.
_REFLECTIONS = 30  # Later ones are more than 30 dB down.
_VOICE_RMS = 0.05
_NOISE_RMS = 0.0015  # About 30 dB below a voice at the laptop.


@dataclass(frozen=True)
class Shout:
    utterance: Utterance
    seat: int
    at: float  # When its phrase begins.
    pose: int = 0
    gain_db: float = 0.0


class Room:
    def __init__(self, seed: int, reverberation_s: float = 0.4) -> None:
        rng = np.random.default_rng(seed)
        size = rng.uniform((4.2, 3.8, 2.4), (6.0, 5.0, 2.8))
        laptop = np.array([*(size[:2] / 2 + rng.uniform(-0.4, 0.4, 2)), 0.85])
        turn = rng.uniform(0, 2 * np.pi)
        bearings = turn + np.radians(_BEARINGS_DEG + rng.uniform(-8, 8, SEATS))
        towards = np.stack([np.cos(bearings), np.sin(bearings), np.zeros(SEATS)], axis=1)
        mouths = laptop + towards * rng.uniform(0.85, 1.15, (SEATS, 1)) + (0, 0, 0.3)
        phones = mouths - towards * 0.2 - (0, 0, 0.35)
        axis = np.array([np.cos(turn), np.sin(turn), 0]) * _MICROPHONE_GAP_M / 2

        absorption, _ = pyroomacoustics.inverse_sabine(reverberation_s, size)
        pyroomacoustics.constants.set("num_threads", 1)
        room = pyroomacoustics.ShoeBox(
            size, RATE_HZ, materials=pyroomacoustics.Material(absorption), max_order=_REFLECTIONS
        )
        room.add_microphone_array(np.array([laptop - axis, laptop + axis, *phones]).T)
        for mouth in mouths:
            for _ in range(POSES):
                room.add_source(mouth + rng.normal(0, _HEAD_MOVES_M, 3))
        room.compute_rir()
        # The simulator's filters delay every response by half their length.
        lag = pyroomacoustics.constants.get("frac_delay_length") // 2
        scale = np.mean([np.linalg.norm(response) for response in room.rir[0]])
        self._responses = [
            [(response[lag:] / scale).astype(np.float32) for response in microphone]
            for microphone in room.rir
        ]

    def record(
        self,
        shouts: Sequence[Shout],
        microphones: Sequence[int],
        rng: np.random.Generator,
        tail_s: float = 0.6,
    ) -> Floats:
        """(n, microphones): the shouts, each first brought to one loudness, over steady noise."""
        starts = [round((shout.at - shout.utterance.onset) * RATE_HZ) for shout in shouts]
        length = max(
            s + len(shout.utterance.samples) for s, shout in zip(starts, shouts, strict=True)
        )
        length += round(tail_s * RATE_HZ)
        heard = rng.normal(0, _NOISE_RMS, (length, len(microphones))).astype(np.float32)
        for start, shout in zip(starts, shouts, strict=True):
            voice = shout.utterance.samples * 10 ** (shout.gain_db / 20) / _level(shout.utterance)
            for channel, microphone in enumerate(microphones):
                response = self._responses[microphone][shout.seat * POSES + shout.pose]
                wet = fftconvolve(voice, response)[max(0, -start) : length - start]
                heard[max(0, start) :][: len(wet), channel] += _VOICE_RMS * wet
        return heard


def _level(utterance: Utterance) -> float:
    span = slice(int(utterance.onset * RATE_HZ), int(utterance.end * RATE_HZ) or None)
    return float(utterance.samples[span].std())
