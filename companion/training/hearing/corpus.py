"""Recorded voices, each on one side of the split between choosing thresholds and measuring."""

import json
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

import numpy as np

from companion.errors import InputError
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.media.sound import sound_blocks

_SPARED_S = 0.05


class Half(Enum):
    TUNING = "tuning"
    HELD_OUT = "held-out"


@dataclass(frozen=True, eq=False)
class Utterance:
    samples: Floats  # (n,) at 16 kHz
    speaker: str
    phrase: str | None = None
    onset: float = 0.0  # Of the phrase, in seconds.
    end: float = 0.0
    sex: str | None = None
    shouted: bool = False


def utterances(folder: Path, half: Half | None) -> list[Utterance]:
    """A folder with a manifest. The first half of its speakers, by name, is the tuning half."""
    try:
        entries = json.loads((folder / "manifest.json").read_text(encoding="utf-8"))["files"]
        speakers = [entry.get("speaker") or entry["file"] for entry in entries]
        ordered = sorted(set(speakers))
        # Where speakers have no names, files are sorted by phrase, and alternate ones are taken.
        tuning = ordered[: len(ordered) // 2] if entries[0].get("speaker") else ordered[::2]
        return [
            Utterance(
                read_mono(folder / entry["file"]),
                speaker,
                entry.get("phrase", entry["words"]) if "onset" in entry else None,
                entry.get("onset", 0.0),
                entry.get("end", 0.0),
                entry.get("sex"),
                entry.get("style") == "loud",
            )
            for entry, speaker in zip(entries, speakers, strict=True)
            if half is None or (speaker in tuning) == (half is Half.TUNING)
        ]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{folder} is not a folder of speech with a manifest.json.") from error


def phrase_alone(whole: Utterance) -> Utterance:
    """Cut out of its sentence, as a call would be. The marks are rough, so a little is spared."""
    first = max(0, round((whole.onset - _SPARED_S) * RATE_HZ))
    samples = whole.samples[first : round((whole.end + _SPARED_S) * RATE_HZ)]
    cut_s = first / RATE_HZ
    return replace(whole, samples=samples, onset=whole.onset - cut_s, end=whole.end - cut_s)


def read_mono(path: Path) -> Floats:
    return np.concatenate([samples[:, 0] for _, samples in sound_blocks(path, RATE_HZ)])
