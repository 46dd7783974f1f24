"""Whisper, asked how likely given words are in a short sound. It never transcribes."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime

from companion import memory
from companion.errors import InputError
from companion.hearing.audio.spectra import RATE_HZ, Floats, mel_power, unit_rows
from companion.hearing.phrase import download
from companion.language import tr

STATE_S = 0.02  # The time that one of the encoder's states covers.
_PADDED_S = 2.0  # Shorter inputs are too unlike the 30 s that the model was trained on.
_TRAILING_S = 0.3  # Silence after the sound tells the model that the words are over.
_LOUDNESS_RMS = 0.1  # Every sound is brought to this level, so that a quiet file scores the same.


@dataclass(frozen=True, eq=False)
class Encoded:
    """A sound as the encoder describes it, one row every `STATE_S`."""

    words: Floats  # (states, 384): the last layer, which the decoder reads
    texture: Floats  # (states, 768): two middle layers, without the padding

    @property
    def states(self) -> Floats:
        """`words` without the padding, each row of length 1, to compare one sound with another."""
        return unit_rows(self.words[: len(self.texture)])


class SpeechModel:
    """One may be shared by any number of listeners and threads."""

    def __init__(self, files: dict[str, Path]) -> None:
        from tokenizers import Tokenizer

        from companion.hearing.phrase import graphs

        self._tokenizer = Tokenizer.from_file(files[download.TOKENIZER]).compile()
        # A session that is opened from bytes keeps a copy of them.
        with TemporaryDirectory() as folder:
            whole = files[download.ENCODER], files[download.DECODER]
            trimmed, self._table = graphs.trim(*whole, Path(folder))
            self._encoder, self._decoder, self._vocabulary = map(open_session, trimmed)
        memory.give_back()
        self._start = self.tokens("<|startoftranscript|><|notimestamps|>")
        self._before = self.tokens("<|startofprev|>")

    def tokens(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def text(self, token: int) -> str:
        return str(self._tokenizer.decode([token]))

    def encode(self, samples: Floats) -> Encoded:
        """`samples` is (n,) at 16 kHz, and a few seconds at most."""
        length = max(_PADDED_S * RATE_HZ, len(samples) + _TRAILING_S * RATE_HZ)
        padded = np.zeros(int(length) // 320 * 320, np.float32)
        padded[: len(samples)] = samples * (_LOUDNESS_RMS / max(float(samples.std()), 1e-9))
        mels = np.log10(np.maximum(mel_power(padded, 80)[:-1], 1e-10))
        features = (np.maximum(mels, mels.max() - 8) + 4) / 4
        words, texture = self._encoder.run(None, {"input_features": features.T[None]})
        return Encoded(words[0], texture[0, : round(len(samples) / RATE_HZ / STATE_S)])

    def log_probabilities(
        self, encoded: Encoded, tokens: Sequence[int], hint: Sequence[int] = ()
    ) -> Floats:
        """(tokens, vocabulary): every token's log-probability in the place of each of `tokens`.

        `hint` is offered as earlier talk, which makes the model expect those words and spellings.
        """
        lead = [*self._before, *hint, *self._start] if hint else self._start
        ids = np.array([[*lead, *tokens[:-1]]], np.int64)
        feed = {
            "input_ids": ids,
            "encoder_hidden_states": encoded.words[None],
            "table": self._table,
        }
        [states] = self._decoder.run(None, feed)
        feed = {"states": states[0, len(lead) - 1 :], "table": self._table}
        return np.asarray(self._vocabulary.run(None, feed)[0])


def load_model(
    folder: Path | None = None, progress: download.Progress | None = None
) -> SpeechModel:
    """Loads the speech model, downloading it if it is missing or damaged. Safe in any thread.

    `folder`, or else the folder in COMPANION_SPEECH_MODEL, is used in place of the hub.
    `progress` gets the share downloaded, 0 to 1, and is not called when nothing is downloaded.
    Raises InputError if the model cannot be had.
    """
    files = download.model_files(folder, progress)
    try:
        return _opened(files)
    except InputError:
        if download.own_folder(folder):
            raise
    return _opened(download.fetch(progress, afresh=True))


def _opened(files: dict[str, Path]) -> SpeechModel:
    try:
        return SpeechModel(files)
    except Exception as error:  # Three libraries parse these files, each with its own errors.
        raise InputError(
            tr(
                "The speech model in {folder} is damaged, or is not {model}.",
                folder=files[download.TOKENIZER].parent,
                model=download.REPOSITORY,
            )
        ) from error


def open_session(model: Path) -> Any:
    onnxruntime.disable_telemetry_events()  # On Windows, nothing else turns them off.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # The other cores are the camera's.
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 3
    # The decoder's weights are signed bytes, whose products overflow on x86 without VNNI.
    options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
