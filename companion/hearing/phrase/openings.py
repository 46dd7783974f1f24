"""Whether a voice's first moments are the phrase's: it is all that a race leaves of them alone.

This tells a player who called first from one who was saying "oh no!" as the call came.
"""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from companion.hearing.audio.sound import Sound
from companion.hearing.audio.spectra import Floats
from companion.hearing.audio.takes import Take
from companion.hearing.audio.timbre import warped_distance
from companion.hearing.phrase.fit import Phrase
from companion.hearing.phrase.model import STATE_S, SpeechModel

LEAD_S = 0.08  # The model hears a word best with this much sound before it.
OPENING_S = 0.3  # About a first syllable.

_LENGTHS_S = (0.14, 0.2, OPENING_S)  # The takes are described at these lengths only.
_NATS_A_SECOND = 12.0  # Of `Phrase.opening`. Nine calls in ten gather it faster than this.
# Times the usual distance between takes. Nineteen calls in twenty are within 1.4.
_DOUBTFUL = (1.55, 1.75)
_LEAST_TAKES = 3  # Fewer say nothing of how far apart takes usually are.
_OVERRUN_S = 0.03  # This much of the second voice does no harm.
_LEAST_USUAL = 0.4  # Takes that agree better than this are luckier than the next shout will be.


class Openings:
    def __init__(self, model: SpeechModel, phrase: Phrase) -> None:
        self._model = model
        self._phrase = phrase
        self._takes: Sequence[Take] = ()
        self._learnt: dict[float, tuple[list[Floats], float]] = {}

    def learn(self, takes: Sequence[Take]) -> None:
        """Every player's takes, or none. They show the phrase far better than its spelling does."""
        if list(takes) != list(self._takes):
            self._takes, self._learnt = takes, {}

    def opens(self, sound: Sound, at: float, alone_s: float) -> bool | None:
        """None where it is in doubt."""
        length_s = _LENGTHS_S[max(0, bisect(_LENGTHS_S, alone_s + _OVERRUN_S) - 1)]
        if len(self._takes) < _LEAST_TAKES:
            samples = sound.between(at - LEAD_S, at + length_s).mono()
            return self._phrase.opening(samples) > _NATS_A_SECOND * length_s
        if length_s not in self._learnt:
            known = [self._states(take.sound, 0.0, length_s) for take in self._takes]
            gaps = [_nearest(one, [other for other in known if other is not one]) for one in known]
            self._learnt[length_s] = known, max(float(np.median(gaps)), _LEAST_USUAL)
        known, usual = self._learnt[length_s]
        ratio = _nearest(self._states(sound, at, length_s), known) / usual
        return None if _DOUBTFUL[0] < ratio < _DOUBTFUL[1] else ratio <= _DOUBTFUL[0]

    def _states(self, sound: Sound, at: float, length_s: float) -> Floats:
        encoded = self._model.encode(sound.between(at - LEAD_S, at + length_s).mono())
        states = encoded.words[round(LEAD_S / STATE_S) - 1 : round((LEAD_S + length_s) / STATE_S)]
        return np.asarray(states / np.linalg.norm(states, axis=1, keepdims=True))


def _nearest(states: Floats, known: Sequence[Floats]) -> float:
    return min(warped_distance(states, take) for take in known)
