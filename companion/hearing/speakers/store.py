"""Keeps learnt voices in one file in the data folder, and nowhere else."""

import json
import os
import tempfile
import threading
import zipfile
from pathlib import Path

import numpy as np

from companion.errors import InputError
from companion.hearing.audio.takes import Take
from companion.hearing.phrase.fit import DEFAULT_PHRASE, words_of
from companion.hearing.speakers.voices import Enrolment, Voices

FILE_NAME = "voices.npz"
# The takes are kept as sound, so a better way to compare voices needs no new format.
# One channel only: on another evening, the seats and the laptop will be somewhere else.
FORMAT_VERSION = 1


class VoiceStore:
    """The one writer of a table's learnt voices, in memory and in `data_dir` if there is one."""

    def __init__(self, data_dir: Path | None) -> None:
        self.voices = Voices()
        self._data_dir = data_dir
        self._lock = threading.Lock()

    def open(self, phrase: str) -> None:
        """Starts again from what is saved for this phrase, or from nothing if that is damaged."""
        with self._lock:
            self.voices = Voices(phrase)
            if self._data_dir:
                self.voices = load_voices(self._data_dir, phrase)

    def keep(self, enrolment: Enrolment) -> None:
        """Replaces that player's voice. It serves for the evening even if it cannot be saved."""
        with self._lock:
            self.voices.forget(enrolment.player)
            for take in enrolment.takes:
                self.voices.learn(enrolment.player, take)
            if self._data_dir:
                save_voices(self.voices, self._data_dir)

    def delete(self) -> None:
        with self._lock:
            self.voices = Voices(self.voices.phrase)
            if self._data_dir:
                delete_voices(self._data_dir)


def save_voices(voices: Voices, data_dir: Path) -> None:
    """Replaces the saved voices whole or not at all. The file is its owner's alone to read."""
    takes = [(player, take) for player in voices.players for take in voices.takes(player)]
    index = {
        "version": FORMAT_VERSION,
        "phrase": voices.phrase,
        "players": [player for player, _ in takes],
    }
    try:
        data_dir.mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(".partial", FILE_NAME, data_dir)
        try:
            with os.fdopen(handle, "wb") as file:
                np.savez(file, *(take.sound.mono() for _, take in takes), index=json.dumps(index))
            Path(partial).replace(data_dir / FILE_NAME)
        finally:
            Path(partial).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Could not save the voices in {data_dir}: {error.strerror}.") from error


def load_voices(data_dir: Path, phrase: str = DEFAULT_PHRASE) -> Voices:
    """The saved voices. There are none if none were saved, or if they shouted another phrase."""
    voices, path = Voices(phrase), data_dir / FILE_NAME
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            index = json.loads(str(saved["index"]))
            if index["version"] > FORMAT_VERSION:
                raise InputError(f"{path} is from a newer version. Upgrade, or delete the voices.")
            if words_of(index["phrase"].lower()) == words_of(phrase.lower()):
                for number, player in enumerate(index["players"]):
                    voices.learn(player, Take(saved[f"arr_{number}"][:, None]))
    except FileNotFoundError:
        pass
    except (OSError, ValueError, LookupError, TypeError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"The voices in {path} cannot be read. Do the sound check again."
        ) from error
    return voices


def delete_voices(data_dir: Path) -> None:
    try:
        for path in data_dir.glob(f"{FILE_NAME}*"):  # A crash may have left a partial copy.
            path.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Could not delete the voices in {data_dir}: {error.strerror}.") from error
