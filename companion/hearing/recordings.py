"""Sound files, through the same listener as a microphone."""

from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

import numpy as np

from companion.errors import InputError
from companion.game.calls import Call
from companion.hearing.audio.buffer import SILENCE, as_samples
from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.hearing.audio.takes import take_in
from companion.hearing.listener import Listener
from companion.hearing.phrase.fit import DEFAULT_PHRASE
from companion.hearing.phrase.model import SpeechModel
from companion.hearing.speakers.voices import Voices
from companion.media.sound import CutShortError, NoSoundError, sound_blocks

LONGEST_TAKE_S = 30.0  # A file of one call that is longer than this is the wrong file.


def check_recording(path: Path) -> None:
    """Raises InputError unless this is a file with sound in it."""
    with closing(sound_blocks(path, RATE_HZ)) as blocks:
        next(blocks)


def has_sound(video: Path) -> bool:
    """Whether a video has a sound track that is more than silence. Needs no model."""
    with suppress(NoSoundError, CutShortError), closing(sound_blocks(video, RATE_HZ)) as blocks:
        return any(np.ptp(samples, axis=0).max() > SILENCE for _, samples in blocks)
    return False


def calls_in_recording(
    path: Path,
    model: SpeechModel,
    phrase: str = DEFAULT_PHRASE,
    voices: Voices | None = None,
    *,
    whole: bool = True,
) -> list[Call]:
    """Every call, in the order they began, in seconds from the start of the file.

    A file that is cut short is refused, unless `whole` is off: then it gives the calls it has.
    """
    listener, calls = Listener(model, phrase, voices=voices), []
    try:
        for at, samples in sound_blocks(path, RATE_HZ):
            calls += listener.feed(samples, RATE_HZ, at)
    except CutShortError:
        if whole:
            raise
    return sorted(calls + listener.flush(), key=lambda call: call.at)


def first_caller(calls: Sequence[Call]) -> str | None:
    """Who began first, or None if that speaker is unknown or another call is too close."""
    if not calls:
        return None
    first = min(calls, key=lambda call: call.at)
    rivals = [call for call in calls if call.player != first.player]
    too_close = any(call.at - first.at <= call.error_s + first.error_s for call in rivals)
    return None if too_close else first.player


def voices_from_options(options: Iterable[str], phrase: str = DEFAULT_PHRASE) -> Voices:
    """Learns voices from `NAME=FILE,FILE` options, each file holding one call. Needs no model."""
    voices = Voices(phrase)
    for option in options:
        name, _, files = option.partition("=")
        paths = [files] if _is_file(files) else [file for file in files.split(",") if file]
        if not name.strip() or not paths:
            raise InputError(f"--voice needs NAME=FILE,FILE,... and was given {option!r}.")
        for path in paths:
            take = take_in(_whole(Path(path)))
            if take is None:
                raise InputError(f"{path}: there is no voice in it to learn as {name}'s.")
            voices.learn(name, take)
    return voices


def _is_file(name: str) -> bool:
    try:
        return Path(name).is_file()
    except OSError:  # A long list of files is too long a name for one.
        return False


def _whole(path: Path) -> Sound:
    blocks: list[Floats] = []
    for at, samples in sound_blocks(path, RATE_HZ):
        if at + len(samples) / RATE_HZ > LONGEST_TAKE_S + 0.1:  # An encoder pads a little.
            raise InputError(
                f"{path}: a voice file holds one call, in {LONGEST_TAKE_S:g} s or less."
            )
        blocks.append(as_samples(samples))
    channels = min(block.shape[1] for block in blocks)
    return Sound(np.concatenate([block[:, :channels] for block in blocks]))
