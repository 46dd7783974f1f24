"""Turns blocks of sound into calls."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from companion.game.calls import Call, Via
from companion.hearing.model import SpeechModel
from companion.hearing.onsets import strongest_rise
from companion.hearing.phrase import DEFAULT_PHRASE, Phrase
from companion.hearing.sound import Sound
from companion.hearing.takes import Take
from companion.hearing.track import KEPT_S, Track, as_samples, check_rate
from companion.hearing.voices import Voices


class Listener:
    def __init__(
        self,
        model: SpeechModel,
        phrase: str = DEFAULT_PHRASE,
        players: Sequence[str] = (),
        voices: Voices | None = None,
    ) -> None:
        self.players = tuple(players)
        self.voices = voices or Voices(phrase)
        self.enrolling: str | None = None
        self.heard_until = -math.inf
        self.voice_under_way = False
        self._phrase = Phrase(model, phrase)
        self._tracks: dict[str | None, Track] = {}
        self._muted: list[tuple[float, float]] = []

    def feed(
        self,
        samples: ArrayLike,
        rate: float,
        at: float,
        seat: str | None = None,
        clock_error_s: float = 0.0,
    ) -> list[Call]:
        check_rate(rate)
        track = self._tracks.get(seat) or Track()
        track.append(as_samples(samples), rate, at)
        self._tracks[seat] = track
        if self.heard_until < at - 10:
            self.heard_until = at
        return self._scan(1.5)

    def flush(self) -> list[Call]:
        return self._scan(0.0)

    def mute(self, start: float, end: float) -> None:
        self._muted = [*self._muted[-50:], (start, end)]

    def level(self, seat: str | None = None) -> float:
        if seat not in self._tracks:
            return 0.0
        track = self._tracks[seat]
        rms = float(track.clip(track.end - 0.1, track.end).mono().std())
        return float(np.clip(1 + math.log10(rms + 1e-9) / 3, 0, 1))

    def sound(self, start: float, end: float, seat: str | None = None) -> Sound | None:
        track = self._tracks.get(seat) or next(iter(self._tracks.values()), None)
        if track is None:
            return None
        start, end = max(start, track.end - KEPT_S), min(end, track.end)
        return track.clip(start, end) if start < end else None

    def _scan(self, ahead_s: float) -> list[Call]:
        calls = []
        track = self._tracks.get(None) or next(iter(self._tracks.values()), None)
        while track and self.heard_until + ahead_s < track.end:
            start = self.heard_until
            sound = track.clip(start - 0.5, start + 1.5)
            for span in self._muted:
                sound.between(*span).samples[:] = 0
            at = strongest_rise(sound, start, start + 0.25)
            self.voice_under_way = at is not None
            self.heard_until += 0.25
            if at is not None and self._phrase.clarity(sound.between(at, sound.end).mono()) > 0:
                calls.append(Call(at, self.enrolling, Via.VOICE, 0.03))
                self.heard_until += 0.75
                if self.enrolling:
                    self.voices.learn(self.enrolling, Take(sound.samples))
        return calls
