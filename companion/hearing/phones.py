"""A phone at each seat: a voice belongs to the phone that hears its sudden sound loudest.

Phones agree on neither the time nor the volume, and both are put right from the sound itself.
"""

from collections.abc import Sequence

import numpy as np

from companion.hearing.onsets import suddenness, voice_start
from companion.hearing.scene import MOST_STARTS, Scene, Start
from companion.hearing.sound import Sound
from companion.hearing.spectra import RATE_HZ, Floats, decibels, istft, running_mean, stft

_SIZE, _HOP = 256, 80
_FRAME_S = _HOP / RATE_HZ
_ALIGNED_ERROR_S = 0.012  # What is left once the clocks are aligned: the onset's own error.
_UNREPORTED_S = 0.15  # A phone's sound path adds a delay that no clock exchange can measure.
_LEAST_MATCH = 0.03  # The correlation peak below which two phones did not hear the same sound.
_DEAD_ROOM_MATCH = 0.8  # Above it the room has no echoes, and they say nothing of the volumes.
_NEARER_DB = 3.0  # A bin is a phone's own when it is this much louder than at every other.
_OWN_VOTES = 3.0  # Sudden bins of its own, in a frame, at which a seat has begun to speak.
_PAUSE_FRAMES = 16  # Votes nearer together than 80 ms are one start.
_VOICE_RANGE_DB = 25  # A sound this far below the seat's loudest is a breath.


class PhoneScene(Scene):
    """`sound` has one channel for each of `seats`."""

    def __init__(self, sound: Sound, seats: Sequence[str], clock_error_s: float) -> None:
        samples = sound.samples / max(float(sound.samples.std()), 1e-9)
        samples, matches = _aligned(samples, sound.loudest(), 2 * clock_error_s + _UNREPORTED_S)
        power = np.stack([np.abs(stft(phone, _SIZE, _HOP)) ** 2 for phone in samples.T])
        gains = _gains(power, sound.loudest(), matches)
        super().__init__(Sound(samples / np.sqrt(gains), sound.start))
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
        return list(earliest.values())

    def heard_at(self, start: Start) -> Sound:
        if start.seat not in self._seats:
            return super().heard_at(start)
        return self.sound.channel(self._seats.index(start.seat))

    def isolated(self, start: Start, others: list[Start]) -> Sound:
        """This seat's phone, turned down wherever another phone hears more."""
        own = stft(self.heard_at(start).mono(), 512, 128)
        loudest = np.max([np.abs(stft(phone, 512, 128)) for phone in self.sound.samples.T], axis=0)
        mask = np.maximum((np.abs(own) / (loudest + 1e-12)) ** 3, 0.05)
        return Sound(istft(own * mask, 128, len(self.sound.samples))[:, None], self.sound.start)

    def _between(self, earliest: float, latest: float) -> list[Start]:
        return [start for start in self._starts if earliest <= start.at <= latest]

    def _own_starts(self, power: Floats) -> list[Start]:
        smooth = np.stack([running_mean(running_mean(one, -1, 2).T, -1, 2).T for one in power])
        starts = []
        for index, seat in enumerate(self._seats):
            elsewhere = np.delete(smooth, index, axis=0).max(axis=0, initial=1e-20)
            lead = decibels(smooth[index]) - decibels(elsewhere)
            sudden = suddenness(power[index])
            own, foreign = (np.sum(sudden * (side > _NEARER_DB), axis=1) for side in (lead, -lead))
            votes = running_mean(own - foreign, 0, 3)
            level = decibels(running_mean(power[index].sum(axis=1), 0, 30))
            speaking = np.flatnonzero(
                (votes > _OWN_VOTES) & (level > level.max() - _VOICE_RANGE_DB)
            )
            for frame in speaking[np.diff(speaking, prepend=-_PAUSE_FRAMES - 1) > _PAUSE_FRAMES]:
                near = self.sound.start + (frame + 2) * _FRAME_S
                exact = voice_start(self.sound.channel(index), near)
                if exact is not None:
                    # An earlier rise at this phone is another seat's voice, heard from afar.
                    starts.append(Start(float(max(exact, near - 0.005)), self._error_s, seat=seat))
        return starts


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
            gains[index] = max(np.median(other[fading] / level[fading]), 1e-4)
    return gains
