import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.media.sound import (
    CutShortError,
    NoSoundError,
    Resampler,
    resample,
    sound_blocks,
    wav_bytes,
)
from companion.media.video import video_frames
from tests.media.sounds import write_sound

RATE = 16_000


def beep(rate, at=1.5, seconds=3):
    time = np.arange(seconds * rate) / rate
    return 0.5 * np.sin(2 * np.pi * 700 * time) * ((time >= at) & (time < at + 0.2))


def beeps_at(path):
    loud = [at + np.flatnonzero(np.abs(s[:, 0]) > 0.1) / RATE for at, s in sound_blocks(path, RATE)]
    return np.concatenate(loud)[0]


@pytest.mark.parametrize(
    ("name", "codec", "rate"),
    [
        ("a.wav", "pcm_s24le", 96_000),
        ("a.flac", "flac", 22_050),
        ("a.aiff", "pcm_s16be", 44_100),
        ("memo.m4a", "aac", 44_100),
        ("lossless.m4a", "alac", 48_000),
        ("memo.caf", "pcm_s16le", 44_100),
        ("10:30.mp3", "libmp3lame", 44_100),
        ("a.ogg", "libopus", 48_000),
        ("a.webm", "libopus", 48_000),
    ],
)
def test_every_format_keeps_the_time_of_its_sound(tmp_path, name, codec, rate):
    path = write_sound(tmp_path / name, beep(rate), rate, codec)
    assert beeps_at(path) == pytest.approx(1.5, abs=0.008)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts"])
@pytest.mark.parametrize(("sound_at", "video_at"), [(0, 0), (0.8, 0), (0, 0.8), (5.4, 5)])
def test_a_videos_sound_is_in_step_with_its_pictures(tmp_path, name, sound_at, video_at):
    options = {"starts_at": sound_at, "video_at": video_at}
    path = write_sound(tmp_path / name, beep(48_000), 48_000, "aac", **options)
    first_picture_at, _ = next(video_frames(path))
    assert beeps_at(path) - first_picture_at == pytest.approx(1.5 + sound_at - video_at, abs=0.03)


def test_sound_that_turns_from_mono_to_stereo_is_read_to_the_end(tmp_path):
    first = write_sound(tmp_path / "a.aac", np.zeros(48_000), 48_000, "aac")
    second = write_sound(tmp_path / "b.aac", np.tile(beep(48_000), (2, 1)).T, 48_000, "aac")
    first.write_bytes(first.read_bytes() + second.read_bytes())
    assert beeps_at(first) == pytest.approx(2.5, abs=0.1)


def test_a_file_that_is_cut_short_gives_what_it_has_and_then_says_so(tmp_path):
    noise = np.random.default_rng(0).normal(0, 0.1, 4 * RATE)
    path = write_sound(tmp_path / "a.flac", noise, RATE, "flac")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    blocks = sound_blocks(path, RATE)
    assert len(next(blocks)[1]) == RATE
    with pytest.raises(CutShortError):
        list(blocks)


def test_a_video_with_no_sound_track_says_so(tmp_path):
    with pytest.raises(NoSoundError):
        next(sound_blocks(write_sound(tmp_path / "a.mp4", [], RATE, "aac", video_at=0), RATE))


def test_a_wav_that_is_written_reads_back_the_same(tmp_path):
    samples = np.stack([beep(RATE), -beep(RATE, 0.5)], axis=1)[:-123]
    (tmp_path / "a.wav").write_bytes(wav_bytes(samples, RATE))
    read = np.concatenate([block for _, block in sound_blocks(tmp_path / "a.wav", RATE)])
    np.testing.assert_allclose(read, samples, atol=1e-4)


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.sampled_from([8_000, 16_000, 44_100, 44_101, 192_000]), st.integers(50, 30_000))
def test_resampling_moves_nothing_however_the_sound_is_cut_into_blocks(rate, size):
    samples, resampler = beep(rate, 0.5, 1)[:, None], Resampler(rate, RATE, 1)
    blocks = [resampler(samples[first : first + size]) for first in range(0, rate, size)]
    streamed = np.concatenate([*blocks, resampler.flush()])
    np.testing.assert_allclose(streamed, resample(samples, rate, RATE), atol=1e-5)
    np.testing.assert_allclose(streamed[:15_000, 0], beep(RATE, 0.5, 1)[:15_000], atol=0.04)
