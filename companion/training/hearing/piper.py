"""Piper's neural voices, which sound far more like people than espeak-ng's do."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime

from companion.errors import InputError
from companion.hearing.audio.spectra import RATE_HZ
from companion.hearing.phrase.model import open_session
from companion.media.sound import resample
from companion.training.hearing.corpus import Utterance
from companion.training.hearing.synthetic import USUAL_PACE, marked


class PiperVoice:
    """`model` is a voice's .onnx file, with its .onnx.json beside it."""

    def __init__(self, model: Path) -> None:
        try:
            config = json.loads(Path(f"{model}.json").read_text(encoding="utf-8"))
            self._ids, self._rate = config["phoneme_id_map"], config["audio"]["sample_rate"]
            self._accent, self._noise = config["espeak"]["voice"], config["inference"]
            onnxruntime.set_seed(0)  # The voice draws its own noise.
            self._session = open_session(model)
        except Exception as error:  # The runtime's errors share no base class.
            raise InputError(f"{model} is not a Piper voice with its .json beside it.") from error
        self._name = model.stem

    def __call__(self, text: str, words_a_minute: int) -> Utterance:
        clauses = re.findall(r"([^,.!?]+)([,.!?]?)", text)
        phonemes = " ".join(self._phonemes(words) + mark for words, mark in clauses)
        ids = [one for sign in f"^{phonemes}" for one in self._ids[sign] + self._ids["_"]]
        ids += self._ids["$"]
        scales = self._noise["noise_scale"], USUAL_PACE / words_a_minute, self._noise["noise_w"]
        feed = {
            "input": np.array([ids], np.int64),
            "input_lengths": np.array([len(ids)], np.int64),
            "scales": np.array(scales, np.float32),
        }
        samples = self._session.run(None, feed)[0].ravel()
        return marked(resample(samples, self._rate, RATE_HZ), self._name, text)

    def _phonemes(self, words: str) -> str:
        command = ["espeak-ng", "-q", "--ipa", "-v", self._accent, words]
        return subprocess.run(command, capture_output=True, check=True).stdout.decode().strip()
