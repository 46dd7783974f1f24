"""The last half minute from one microphone, at 16 kHz, on the shared clock."""

import math
import threading

import numpy as np
from numpy.typing import ArrayLike

from companion.errors import InputError
from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.media.sound import Resampler

KEPT_S = 30.0  # Long enough to replay a call once its piles have been checked.
SILENCE = 1.5e-4  # Of full scale, peak to peak: five steps of a 16-bit sample, which is dither.
_DEAF_AFTER_S = 3.0  # Longer than a call waits to be judged: some phones silence their pauses.
_GAP_S = 0.08  # A block further than this from where it is due follows a gap, and is not jitter.
_SETTLING_S = 2.0  # Smaller differences, which are drift, are followed over this long.
_EMPTY = 0.02  # Of the loudest channel's amplitude.
_SIZE = int(KEPT_S * RATE_HZ)


def as_samples(block: ArrayLike) -> Floats:
    """Whatever a microphone gives, as finite floats of shape (n, 1) or (n, 2)."""
    given = np.asarray(block)
    if given.dtype.kind not in "fiu" or given.ndim not in (1, 2) or 0 in given.shape[1:]:
        raise InputError("Sound must be numbers, shaped (samples,) or (samples, channels).")
    samples = (given[:, None] if given.ndim == 1 else given).astype(np.float32)
    if given.dtype.kind != "f":
        samples /= 2.0 ** (8 * given.dtype.itemsize - 1)
        samples -= given.dtype.kind == "u"
    # Float files may go past full scale, some as far as 16-bit integers do.
    samples = np.nan_to_num(samples, nan=0.0, posinf=0.0, neginf=0.0).clip(-32768, 32768)
    if samples.shape[1] > 2:  # Surround sound and audio interfaces leave some channels empty.
        peaks = np.abs(samples).max(axis=0, initial=0)
        samples = samples[:, np.argsort(peaks < _EMPTY * peaks.max(), kind="stable")[:2]]
    return samples


class SoundBuffer:
    """One thread appends; any may read. What was never heard reads as silence."""

    def __init__(self) -> None:
        self.clock_error_s = 0.0
        self._lock = threading.Lock()
        self._ring = np.zeros((_SIZE, 1), np.float32)
        self._written = 0
        self._origin = -math.inf  # The time of sample 0.
        self._due_s = 0.0  # From the origin to the next block; the resampler's output lags it.
        self._sounded = 0  # How much had been written when the last sound came.
        self._format: tuple[float, int] | None = None
        self._resampler: Resampler | None = None

    @property
    def end(self) -> float:
        return self._origin + self._written / RATE_HZ

    @property
    def hears_nothing(self) -> bool:
        """Whether it has sent only silence of late, as a muted microphone does."""
        return self._written - self._sounded > _DEAF_AFTER_S * RATE_HZ

    def append(self, samples: Floats, rate: float, at: float) -> None:
        with self._lock:
            late_s = at - (self._origin + self._due_s)
            if self._format != (rate, samples.shape[1]) or abs(late_s) > _GAP_S:
                self._restart(rate, samples.shape[1], at)
            else:
                self._origin += late_s * min(1.0, len(samples) / rate / _SETTLING_S)
            self._due_s += len(samples) / rate
            self._write(self._resampler(samples) if self._resampler else samples)
            if np.ptp(samples, axis=0).max() > SILENCE:
                self._sounded = self._written

    def clip(self, start: float, end: float) -> Sound:
        """Exactly this span, which must be no longer than what is kept."""
        with self._lock:
            first = round((start - self._origin) * RATE_HZ)
            samples = np.zeros((round((end - start) * RATE_HZ), self._ring.shape[1]), np.float32)
            low = max(first, self._written - _SIZE, 0)
            high = min(first + len(samples), self._written)
            if low < high:
                heard = self._ring.take(np.arange(low, high) % _SIZE, axis=0)
                # Cheap microphones add a constant, which would pass for loudness.
                samples[low - first : high - first] = heard - heard.mean(axis=0)
            return Sound(samples, start)

    def _restart(self, rate: float, channels: int, at: float) -> None:
        gap_s = at - self.end
        if channels != self._ring.shape[1] or abs(gap_s) >= KEPT_S:
            self._ring, self._written = np.zeros((_SIZE, channels), np.float32), 0
            self._sounded = 0
        elif gap_s > 0:
            self._write(np.zeros((round(gap_s * RATE_HZ), channels), np.float32))
        self._due_s = self._written / RATE_HZ
        self._origin = at - self._due_s
        self._format = (rate, channels)
        self._resampler = None if rate == RATE_HZ else Resampler(round(rate), RATE_HZ, channels)

    def _write(self, samples: Floats) -> None:
        self._written += len(samples)
        kept = samples[-_SIZE:]
        self._ring[np.arange(self._written - len(kept), self._written) % _SIZE] = kept
