"""A few seconds of sound, taken apart as far as the microphones allow. This is one microphone."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from companion.hearing.audio.echoes import without_echoes
from companion.hearing.audio.onsets import rises, voice_start
from companion.hearing.audio.sound import Sound

MOST_STARTS = 5  # Each costs a run of the model.
_JOINED_ERROR_S = 0.06  # Only the model heard the second voice begin, in steps of 20 ms.
_APART_S = 0.05  # Two rises may be traced back to one start.
_STRONG_SHARE = 0.2  # Of the largest rise. Smaller ones are the inside of a word.


@dataclass(frozen=True)
class Start:
    """A voice beginning, and where it came from, if that is known."""

    at: float
    error_s: float = 0.02
    lag: float | None = None  # Samples by which it reached the second microphone first.
    seat: str | None = None  # Whose phone it was nearest to.

    @property
    def located(self) -> bool:
        return self.lag is not None or self.seat is not None


class Scene:
    def __init__(self, sound: Sound) -> None:
        self.sound = sound

    def starts(self, earliest: float, latest: float) -> list[Start]:
        """The moments in this span at which a shout may have begun, in order."""
        found = [rise for rise in rises(self.sound) if earliest <= rise.at <= latest]
        timed = [(rise, voice_start(self.sound, rise.at)) for rise in found]
        voices = [(rise.size_db, at) for rise, at in timed if at is not None]
        voices = sorted(voices, reverse=True)[:MOST_STARTS]
        strong = sorted(at for size, at in voices if size >= _STRONG_SHARE * voices[0][0])
        apart = np.diff(strong, prepend=-np.inf) > _APART_S
        return [self.start(at) for at, new in zip(strong, apart, strict=True) if new]

    def start(self, at: float) -> Start:
        return Start(at)

    def others(self, first: Start, joined_at: float | None) -> list[Start]:
        """Voices that begin during the first. `joined_at` is where the model heard one join."""
        return [] if joined_at is None else [Start(joined_at, _JOINED_ERROR_S)]

    def heard_at(self, start: Start) -> Sound:
        """The one channel that hears this voice best, as it was recorded."""
        return self.sound.channel(self.sound.loudest())

    def isolated(self, start: Start, others: list[Start]) -> Sound:
        """One channel, with as little as can be of the room and of the other voices."""
        return self._dry

    @cached_property
    def _dry(self) -> Sound:
        return without_echoes(self.sound)
