"""Fits `companion/hearing/phrase/overlap.npy`, the linear probe that hears two voices at once.

    python -m companion.training.hearing.fit_overlap SPEECH_FOLDER

It learns from the tuning half of the wake words, the children and the read speech, and from
espeak-ng. The actors are never used: their licence allows measuring only.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from tqdm import trange

from companion.hearing import load_model
from companion.hearing.audio.spectra import RATE_HZ, Floats
from companion.hearing.phrase.model import STATE_S
from companion.hearing.phrase.overlap import WEIGHTS_FILE
from companion.media.sound import resample
from companion.training.hearing import synthetic
from companion.training.hearing.corpus import Half, Utterance, utterances
from companion.training.hearing.rooms import MONO, SEATS, Room, Shout

_EXAMPLES = 3000
_RIDGE = 0.15  # Of the mean variance. It keeps the probe from learning these few speakers.
_LEAD_S = 0.08  # The spotter's windows start this long before a voice.
_TALK = ("Got it!", "Your turn!", "I need a seven!", "Atlantis!", "Hurry up now!", "Oh no!")


def fit(folder: Path) -> Floats:
    """Ridge regression from each encoder state to 1 where two voices sound, and else 0."""
    model, rng = load_model(), np.random.default_rng(0)
    products, targets, count = np.zeros((769, 769)), np.zeros(769), 0
    for samples, labels in _examples(_pools(folder, rng), rng):
        texture = model.encode(samples).texture
        known = ~np.isnan(labels[: len(texture)])
        rows = np.pad(texture[known], ((0, 0), (0, 1)), constant_values=1).astype(np.float64)
        products += rows.T @ rows
        targets += rows.T @ labels[: len(texture)][known]
        count += len(rows)
    variances = np.diag(products) - products[-1] ** 2 / count
    return np.asarray(np.linalg.solve(products + np.diag(_RIDGE * variances), targets), np.float32)


def _pools(folder: Path, rng: np.random.Generator) -> list[list[Utterance]]:
    """Groups of utterances. Two voices of one example come from one group."""
    wake_words = utterances(folder / "wake-words", Half.TUNING)
    children = [one for one in utterances(folder / "children", Half.TUNING) if one.phrase]
    read = [
        _excerpt(whole, start / 2, rng.uniform(0.6, 1.5))
        for whole in utterances(folder / "read-speech", Half.TUNING)
        for start in range(1, 2 * (len(whole.samples) // RATE_HZ) - 4)
    ]
    spoken = [
        synthetic.speak(text, voice, int(rng.integers(120, 200)), int(rng.integers(30, 90)))
        for text in _TALK * 2
        for voice in synthetic.VOICES[Half.TUNING]
    ]
    calls = [
        synthetic.speak(text, voice, int(rng.integers(120, 200)), int(rng.integers(30, 90)))
        for text in ("James Bond!",) * 8 + ("James, go on!", "James gone!")
        for voice in synthetic.VOICES[Half.TUNING]
    ]
    children = [_excerpt(one, one.onset, one.end - one.onset) for one in children]
    return [wake_words, wake_words, wake_words, children, read, read, spoken, calls, calls]


def _excerpt(whole: Utterance, start: float, length_s: float) -> Utterance:
    samples = whole.samples[int(start * RATE_HZ) : int((start + length_s) * RATE_HZ)]
    loud = np.flatnonzero(np.abs(samples) > 0.1 * np.abs(samples).max())
    return Utterance(samples, whole.speaker, None, loud[0] / RATE_HZ, loud[-1] / RATE_HZ)


def _examples(
    pools: Sequence[Sequence[Utterance]], rng: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """Windows, each with a label for every state. NaN marks states that teach nothing."""
    rooms = [Room(seed, seconds) for seed, seconds in enumerate(np.linspace(0.14, 0.7, 10), 1000)]
    times = np.arange(200) * STATE_S
    for _ in trange(_EXAMPLES, disable=None):
        pool, seats = pools[int(rng.integers(len(pools)))], rng.permutation(SEATS)
        first, second = (
            synthetic.sped_up(pool[i], rng.uniform(0.9, 1.3))
            for i in rng.permutation(len(pool))[:2]
        )
        gain_db = rng.uniform(-12, 25)
        shouts = [Shout(first, seats[0], _LEAD_S, 0, gain_db)]
        labels = np.zeros(len(times), np.float32)
        if rng.random() < 0.55:
            at = _LEAD_S + rng.uniform(0, 0.6)
            shouts.append(Shout(second, seats[1], at, 0, gain_db + rng.uniform(-6, 6)))
            labels[times >= at] = np.nan
            over = min(shout.at + shout.utterance.end - shout.utterance.onset for shout in shouts)
            labels[(times >= at + STATE_S) & (times < over)] = 1
        if rng.random() < 0.15:
            shouts.append(Shout(synthetic.slap(rng), seats[2], rng.uniform(0, 0.8), 0, gain_db))
        heard = rooms[int(rng.integers(len(rooms)))].record(shouts, MONO, rng, 1.0)[:, 0]
        yield _worn(heard[: int(1.43 * RATE_HZ)], rng), labels


def _worn(samples: Floats, rng: np.random.Generator) -> Floats:
    """Now and then clipped, or of telephone quality: neither is a second voice."""
    if rng.random() < 0.12:
        limit = np.abs(samples).max() * rng.uniform(0.1, 0.5)
        samples = samples.clip(-limit, limit)
    if rng.random() < 0.12:
        samples = resample(resample(samples, RATE_HZ, 8_000), 8_000, RATE_HZ)
    return samples.astype(np.float32)


if __name__ == "__main__":
    np.save(WEIGHTS_FILE, fit(Path(sys.argv[1])))
