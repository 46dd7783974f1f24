"""Sound in any file that FFmpeg decodes, a video included, at the rate that the reader wants."""

import io
import wave
from collections.abc import Generator, Iterator
from contextlib import suppress
from itertools import chain, groupby
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from companion.errors import InputError

Samples = NDArray[np.float32]
"""(n, channels), from -1 to 1."""

RATES_HZ = (4_000, 768_000)  # Below this no word is left; above it no recorder goes.
_BLOCK_S = 1.0  # Long enough to cost little, and short enough to keep memory flat.
_GAP_S = 0.05  # Containers round and jitter their times by less than this.
_CUT_SHORT_S = 0.25  # An encoder's padding is less than this.
_EXACT_LENGTHS = ("flac", "mov")  # Other formats may only guess their length from their size.


class NoSoundError(InputError):
    """The file opens, but holds no sound."""


class CutShortError(InputError):
    """Raised once all the sound that could be decoded has been given."""


def check_rate(rate: float, subject: str = "Sound") -> None:
    if not RATES_HZ[0] <= rate <= RATES_HZ[1]:
        raise InputError(f"{subject} at {rate:g} Hz cannot be heard: record at 8 kHz or more.")


class Resampler:
    """For one stream of blocks. Its output lags by a millisecond or so, until it is flushed."""

    def __init__(self, rate: int, to_rate: int, channels: int) -> None:
        self._rate, self._channels = rate, channels
        self._resampler = av.AudioResampler("flt", rate=to_rate)

    def __call__(self, samples: Samples) -> Samples:
        if not len(samples):
            return samples
        packed = np.ascontiguousarray(samples, np.float32).reshape(1, -1)
        frame = av.AudioFrame.from_ndarray(packed, "flt", f"{self._channels}c")
        frame.sample_rate = self._rate
        return _joined(self._resampler.resample(frame), self._channels)

    def flush(self) -> Samples:
        # A resampler that has nothing to do passes None straight through.
        return _joined([*filter(None, self._resampler.resample(None))], self._channels)


def resample(samples: NDArray[np.floating], rate: float, to_rate: float) -> Samples:
    """A whole sound, shaped (n,) or (n, channels)."""
    columns = (samples if samples.ndim > 1 else samples[:, None]).astype(np.float32)
    resampler = Resampler(round(rate), round(to_rate), columns.shape[1])
    return np.concatenate([resampler(columns), resampler.flush()]).reshape(-1, *samples.shape[1:])


def wav_bytes(samples: NDArray[np.floating], rate: int) -> bytes:
    """A 16-bit WAV file of samples shaped (n,) or (n, channels)."""
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((samples.shape[1] if samples.ndim > 1 else 1, 2, rate, 0, "NONE", ""))
        wav.writeframes(np.round(samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return file.getvalue()


def sound_blocks(path: Path, rate: int) -> Generator[tuple[float, Samples], None, None]:
    """Each block's time and its samples. Times are on the clock that `video_frames` uses.

    The file is opened by its content, whatever its name says. Damage costs only the sound that
    it touches. Raises InputError, which names the file, as soon as a fault is met.
    """
    with _opened(path) as container:
        stream = next((one for one in container.streams.audio if one.codec_context), None)
        if stream is None:
            raise NoSoundError(f"{path}: there is no sound in it.")
        decoded_s = 0.0
        for at, run in groupby(_timed(container, stream, path), key=lambda timed: timed[0]):
            resampler = av.AudioResampler("flt", rate=rate, frame_size=round(_BLOCK_S * rate))
            for frame in chain((frame for _, frame in run), [None]):
                for block in resampler.resample(frame):
                    yield at, _joined([block], block.layout.nb_channels)
                    decoded_s = at = at + block.samples / rate
        stated_s = float((stream.duration or 0) * (stream.time_base or 0))
        if container.format.name.startswith(_EXACT_LENGTHS) and decoded_s < stated_s - _CUT_SHORT_S:
            raise CutShortError(f"{path}: the sound is damaged or cut short.")
        if not decoded_s:
            raise NoSoundError(f"{path}: there is no sound in it.")


def _opened(path: Path) -> InputContainer:
    try:
        if path.is_dir():
            raise InputError(f"{path}: it is a folder, not a sound file.")
        if not path.stat().st_size:
            raise InputError(f"{path}: the file is empty.")
        # The prefix keeps a name with a colon in it from being taken for a network address.
        return av.open(f"file:{path}", metadata_errors="replace")
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or 'it cannot be read').lower()}.") from None
    except av.FFmpegError:
        raise InputError(
            f"{path}: it is not a WAV or FLAC, M4A, MP3, Ogg or other sound or video file, "
            "or it was cut short before it was saved."
        ) from None


def _timed(
    container: InputContainer, stream: av.AudioStream, path: Path
) -> Iterator[tuple[float, av.AudioFrame]]:
    """Each frame, and when its run began. A run ends at a gap, or where the format changes."""
    start_s = (container.start_time or 0) / av.time_base
    run_at, due_at, kind = 0.0, 0.0, None
    for frame in _decoded(container, stream):
        at = due_at if frame.pts is None else (frame.time or 0.0) - start_s
        before, kind = kind, (frame.sample_rate, frame.layout.name, frame.format.name)
        if kind != before or at > due_at + _GAP_S:
            check_rate(frame.sample_rate, f"{path}: sound")
            run_at = due_at = max(at, due_at)  # Times that step back are of files joined up.
        due_at += frame.samples / frame.sample_rate
        yield run_at, frame


def _decoded(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    with suppress(av.FFmpegError):
        for packet in container.demux(stream):
            with suppress(av.FFmpegError):
                yield from packet.decode()


def _joined(frames: list[av.AudioFrame], channels: int) -> Samples:
    parts = [frame.to_ndarray().reshape(-1, channels) for frame in frames]
    return np.concatenate([np.zeros((0, channels), np.float32), *parts], dtype=np.float32)
