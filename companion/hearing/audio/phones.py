"""A phone at each seat: a voice belongs to the phone that hears its sudden sound loudest.

Phones agree on neither the time nor the volume, and both are put right from the sound itself.
"""

from collections.abc import Sequence

import numpy as np

from companion.hearing.audio.buffer import SILENCE
from companion.hearing.audio.onsets import suddenness, voice_start
from companion.hearing.audio.scene import MOST_STARTS, Scene, Start
from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import RATE_HZ, Floats, decibels, istft, running_mean, stft

_SIZE, _HOP = 256, 80
_FRAME_S = _HOP / RATE_HZ
_ALIGNED_ERROR_S = 0.012  # What is left once the clocks are aligned: the onset's own error.
_UNREPORTED_S = 0.15  # A phone's sound path adds a delay that no clock exchange can measure.
_LEAST_MATCH = 0.03  # The correlation peak below which two phones did not hear the same sound.
_DEAD_ROOM_MATCH = 0.8  # Above it the room has no echoes, and they say nothing of the volumes.
_HEARD = 1.5  # Times the amplitude of its lulls. A covered phone's hiss stays under it.
_NEARER_DB = 3.0  # A bin is a phone's own when it is this much louder than at every other.
_OWN_VOTES = 3.0  # Sudden bins of its own, in a frame, at which a seat has begun to speak.
_SYLLABLE_FRAMES = 60  # 0.3 s
_PAUSE_FRAMES = 16  # Votes nearer together than 80 ms are one start.
_VOICE_RANGE_DB = 25  # A sound this far below the seat's loudest is a breath.
_MASK_SIZE, _MASK_HOP = 512, 128
_MASK_FLOOR = 0.03  # Other voices are turned down by 30 dB at most.
_NOISE_SHARE = 0.05  # Of the voice's amplitude: 26 dB down.


class PhoneScene(Scene):
    """`sound` has one channel for each of `seats`."""

    def __init__(self, sound: Sound, seats: Sequence[str], clock_error_s: float) -> None:
        samples = sound.samples / max(float(sound.samples.std()), 1e-9)
        samples, matches = _aligned(samples, sound.loudest(), 2 * clock_error_s + _UNREPORTED_S)
        power = np.stack([np.abs(stft(phone, _SIZE, _HOP)) ** 2 for phone in samples.T])
        gains = _gains(power, sound.loudest(), matches)
        super().__init__(Sound(np.asarray(samples / np.sqrt(gains), np.float32), sound.start))
        self._seats = list(seats)
        self._error_s = _ALIGNED_ERROR_S + (clock_error_s if min(matches) < _LEAST_MATCH else 0)
        self._starts = sorted(self._own_starts(power / gains[:, None, None]), key=lambda s: s.at)

    def starts(self, earliest: float, latest: float) -> list[Start]:
        return self._between(earliest, latest)[:MOST_STARTS]

    def start(self, at: float) -> Start:
        near = self._between(at - 0.05, at + 0.1)
        return near[0] if near else Start(at)

    def others(self, first: Start, joined_at: float | None) -> list[Start]:
        later = self._between(first.at - 2 * self._error_s, first.at + 0.8)
        earliest = {start.seat: start for start in reversed(later) if start.seat != first.seat}
        return sorted(earliest.values(), key=lambda start: start.at)

    def heard_at(self, start: Start) -> Sound:
        return self.sound.channel(self._index(start))

    def isolated(self, start: Start, others: list[Start]) -> Sound:
        """What this seat's phone hears beyond every other phone, over a little noise.

        The noise buries what is left of the other voices, which the model would otherwise read.
        """
        phones = [stft(phone, _MASK_SIZE, _MASK_HOP) for phone in self.sound.samples.T]
        powers = np.stack([_smoothed(np.abs(phone) ** 2) for phone in phones])
        index = self._index(start)
        elsewhere = np.delete(powers, index, axis=0).max(axis=0)
        mask = np.clip(1 - elsewhere / (powers[index] + 1e-12), _MASK_FLOOR, 1)
        voice = Sound(istft(phones[index] * mask, _MASK_HOP, len(self.sound.samples))[:, None])
        begins = start.at - self.sound.start
        level = _NOISE_SHARE * voice.between(begins, begins + 0.5).samples.std()
        noise = np.random.default_rng(0).standard_normal(voice.samples.shape, np.float32)
        return Sound(voice.samples + level * noise, self.sound.start)

    def _index(self, start: Start) -> int:
        return self.sound.loudest() if start.seat is None else self._seats.index(start.seat)

    def _between(self, earliest: float, latest: float) -> list[Start]:
        return [start for start in self._starts if earliest <= start.at <= latest]

    def _own_starts(self, power: Floats) -> list[Start]:
        smooth = np.stack([_smoothed(one) for one in power])
        starts = []
        for index, seat in enumerate(self._seats):
            elsewhere = np.delete(smooth, index, axis=0).max(axis=0, initial=1e-20)
            lead = decibels(smooth[index]) - decibels(elsewhere)
            sudden = suddenness(power[index])
            own, foreign = (np.sum(sudden * (side > _NEARER_DB), axis=1) for side in (lead, -lead))
            votes = running_mean(own - foreign, 0, 3)
            # A breath has sudden bins too, but is far below the voice that follows it.
            excess = np.maximum(power[index] - elsewhere, 0).sum(axis=1)
            level = decibels(running_mean(excess, 0, 3))
            ahead = np.pad(level, (0, _SYLLABLE_FRAMES - 1), "edge")
            peak = np.lib.stride_tricks.sliding_window_view(ahead, _SYLLABLE_FRAMES).max(axis=1)
            loud = (level > peak - _VOICE_RANGE_DB) & (peak > level.max() - _VOICE_RANGE_DB)
            speaking = np.flatnonzero((votes > _OWN_VOTES) & loud)
            for frame in speaking[np.diff(speaking, prepend=-_PAUSE_FRAMES - 1) > _PAUSE_FRAMES]:
                at = self.sound.start + (int(frame) + 2) * _FRAME_S
                if voice_start(self.sound.channel(index), at) is not None:
                    starts.append(Start(at, self._error_s, seat=seat))
        return starts


def all_heard(sound: Sound, at: float) -> bool:
    """Whether every phone heard the shout at this time. One that did not may be the caller's."""
    return all(_heard(sound.channel(index), at) for index in range(sound.samples.shape[1]))


def _heard(phone: Sound, at: float) -> bool:
    levels, shout = phone.levels(), np.median(phone.between(at, at + 0.5).levels())
    return bool(shout > SILENCE and shout > _HEARD * np.percentile(levels[levels > 0], 10))


def _smoothed(power: Floats) -> Floats:
    return running_mean(running_mean(power, -1, 2).T, -1, 2).T


def _aligned(samples: Floats, lead: int, reach_s: float) -> tuple[Floats, Floats]:
    """The phones moved onto their mean clock, and how well each one's sound matches the lead's."""
    size, reach = 1 << len(samples).bit_length(), int(min(reach_s, 0.5) * RATE_HZ)
    spectra = np.fft.rfft(samples, size, axis=0)
    cross = spectra * spectra[:, [lead]].conj()
    correlation = np.fft.irfft(cross / (np.abs(cross) + 1e-12), axis=0)
    correlation = np.abs(np.roll(correlation, reach, axis=0)[: 2 * reach + 1])
    matches = correlation.max(axis=0)
    lags = np.where(matches > _LEAST_MATCH, correlation.argmax(axis=0) - reach, 0)
    lags -= round(lags.mean())
    padded = np.pad(samples, ((2 * reach, 2 * reach), (0, 0)), "reflect")
    moved = [padded[2 * reach + lag :, index][: len(samples)] for index, lag in enumerate(lags)]
    return np.stack(moved, axis=1), matches.astype(np.float32)


def _gains(power: Floats, lead: int, matches: Floats) -> Floats:
    """Each phone's gain over the lead's, from the room's echoes, which are as loud everywhere."""
    level = running_mean(power[lead], -2, 3)
    fading = (running_mean(power[lead], -24, -8) > 4 * level) & (
        level > 5 * np.percentile(level, 10, axis=0)
    )
    gains = np.ones(len(power), np.float32)
    for index, match in enumerate(matches):
        if _LEAST_MATCH < match < _DEAD_ROOM_MATCH and fading.sum() > 100:
            other = running_mean(power[index], -2, 3)
            gains[index] = max(float(np.median(other[fading] / level[fading])), 1e-4)
    return gains
