"""The table's microphone and the players' phones, and which of them to listen through."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from companion.hearing.audio.buffer import KEPT_S, SoundBuffer
from companion.hearing.audio.phones import PhoneScene
from companion.hearing.audio.scene import Scene
from companion.hearing.audio.sound import Sound
from companion.hearing.audio.stereo import StereoScene, is_stereo

_STALE_S = 1.0  # A microphone this far behind the newest has dropped out, and is not waited for.


@dataclass(frozen=True)
class Pickup:
    """The microphones in use at one moment. `seats` is empty unless each player has a phone."""

    buffers: Sequence[SoundBuffer]
    seats: Sequence[str]
    from_table: bool
    muted: Sequence[tuple[float, float]]

    @property
    def end(self) -> float:
        return min(buffer.end for buffer in self.buffers)

    def clip(self, start: float, end: float) -> Sound:
        clips = [buffer.clip(start, end) for buffer in self.buffers]
        sound = clips[0]
        if self.seats:
            sound = Sound(np.stack([clip.mono() for clip in clips], axis=1), start)
        for span in self.muted:
            sound.between(*span).samples[:] = 0
        return sound

    def scene(self, sound: Sound) -> Scene:
        if self.seats:
            return PhoneScene(
                sound, self.seats, max(buffer.clock_error_s for buffer in self.buffers)
            )
        return StereoScene(sound) if is_stereo(sound) else Scene(sound.channel(sound.loudest()))


class Microphones:
    """Buffers by seat, with None for the table's. Members are replaced, never changed in place,
    so that other threads can read them."""

    def __init__(self) -> None:
        self.buffers: dict[str | None, SoundBuffer] = {}
        self._muted: list[tuple[float, float]] = []

    @property
    def newest(self) -> float:
        return max((buffer.end for buffer in self.buffers.values()), default=-math.inf)

    def mute(self, start: float, end: float) -> None:
        kept = [span for span in self._muted if span[1] > max(self.newest, start) - 2 * KEPT_S]
        self._muted = [*kept, (start, end)]

    def pickup(self, players: Sequence[str], prefer_table: bool) -> Pickup | None:
        """Everyone's phones if all hear, or else the table's microphone, or else any phone."""
        stale = self.newest - _STALE_S
        live = {seat: buffer for seat, buffer in self.buffers.items() if buffer.end >= stale}
        live = {seat: buffer for seat, buffer in live.items() if not buffer.hears_nothing} or live
        seats = list(players) or [seat for seat in live if seat is not None]
        phones = len(seats) > 1 and all(seat in live for seat in seats)
        if phones and not (prefer_table and None in live):
            return Pickup([live[seat] for seat in seats], seats, False, self._muted)
        if not live:
            return None
        return Pickup([live.get(None) or next(iter(live.values()))], [], None in live, self._muted)
