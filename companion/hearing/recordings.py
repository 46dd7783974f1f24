"""Sound files, through the same listener as a microphone."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import soundfile
import soxr

from companion.errors import InputError
from companion.game.calls import Call
from companion.hearing.audio.buffer import as_samples, check_rate
from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.hearing.audio.takes import take_in
from companion.hearing.listener import Listener
from companion.hearing.phrase.fit import DEFAULT_PHRASE
from companion.hearing.phrase.model import SpeechModel
from companion.hearing.speakers.voices import Voices

LONGEST_TAKE_S = 30.0  # A file of one call that is longer than this is the wrong file.
_BLOCK = 32_768  # Frames read at a time, which keeps memory flat however long the file is.


def check_recording(path: Path) -> None:
    """Raises InputError unless this is a sound file with something in it."""
    with _opened(path):
        pass


def calls_in_recording(
    path: Path, model: SpeechModel, phrase: str = DEFAULT_PHRASE, voices: Voices | None = None
) -> list[Call]:
    """Every call, in the order they began, in seconds from the start of the file."""
    listener, calls, frames = Listener(model, phrase, voices=voices), [], 0
    with _opened(path) as file:
        for block in _blocks(file):
            calls += listener.feed(block, file.samplerate, frames / file.samplerate)
            frames += len(block)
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
    with _opened(path) as file:
        if file.frames > LONGEST_TAKE_S * file.samplerate:
            raise InputError(
                f"{path}: a voice file holds one call, in {LONGEST_TAKE_S:g} s or less."
            )
        samples = np.concatenate([np.zeros((0, min(file.channels, 2)), np.float32), *_blocks(file)])
        if file.samplerate != RATE_HZ:
            samples = soxr.resample(samples, file.samplerate, RATE_HZ)
    return Sound(samples)


def _blocks(file: soundfile.SoundFile) -> Iterator[Floats]:
    while len(block := file.read(_BLOCK, "float32", always_2d=True)):
        yield as_samples(block)


@contextmanager
def _opened(path: Path) -> Iterator[soundfile.SoundFile]:
    """Opens by content, whatever the name says. Errors while reading become InputError too."""
    problem = "it is not a WAV or FLAC sound file"
    try:
        if path.is_dir():
            raise InputError("it is a folder, not a sound file.")
        with path.open("rb", buffering=0) as stream:
            if not path.stat().st_size:
                raise InputError("the file is empty.")
            with soundfile.SoundFile(stream.fileno(), closefd=False) as file:
                check_rate(file.samplerate)
                if not file.frames:
                    raise InputError("there is no sound in it.")
                problem = "the sound is damaged or cut short"
                yield file
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
    except OSError as error:
        raise InputError(f"{path}: {(error.strerror or problem).lower()}.") from error
    except soundfile.SoundFileError as error:
        raise InputError(f"{path}: {problem}.") from error
