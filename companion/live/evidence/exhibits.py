"""What each ruling rests on: its frame, its piles, and the seconds around the call."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from companion.game.piles import Pile
from companion.game.referee import MEMORY_S
from companion.game.rulings import Ruling
from companion.hearing import Sound
from companion.live.evidence import pictures
from companion.live.tracked_frames import TrackedFrame
from companion.media.pictures import Picture

CLIP_REACH_S = 2.0
"""A clip runs from this long before the call to this long after it."""

CLIP_STEP_S = 0.19
"""About five frames a second: fine enough to step through, and cheap to compress."""

CLIP_WIDTH_PX = 1280
SOUND_BEFORE_S = 1.0

MAX_EXHIBITS = 20
"""A game keeps the evidence of this many calls, the latest, at about 6 MB each."""

SoundBetween = Callable[[float, float], Sound | None]


@dataclass(frozen=True, eq=False)
class Still:
    """A frame, kept as it came while it is current and as a JPEG afterwards."""

    at: float
    data: Picture | bytes

    def picture(self) -> Picture:
        return pictures.decoded(self.data) if isinstance(self.data, bytes) else self.data

    def packed(self) -> "Still":
        return self if isinstance(self.data, bytes) else Still(self.at, pictures.jpeg(self.data))


@dataclass(frozen=True, eq=False)
class Exhibit:
    """One ruling's evidence. With `veil`, pictures show nothing but the claim's own piles."""

    ruling: Ruling
    still: Still | None = None
    size_wh: tuple[int, int] = (0, 0)
    clip: tuple[Still, ...] = ()
    sound: Sound | None = None
    complete: bool = False

    @property
    def piles(self) -> list[Pile]:
        finding = self.ruling.finding
        return [checked.pile for checked in finding.piles] if finding else []

    def frame_jpeg(self, veil: bool) -> bytes | None:
        return pictures.jpeg(self._shown(self.still, veil)) if self.still else None

    def clip_jpeg(self, index: int, veil: bool) -> bytes | None:
        if not 0 <= index < len(self.clip):
            return None
        return pictures.jpeg(self._shown(self.clip[index], veil), CLIP_WIDTH_PX)

    def pile_jpeg(self, index: int, veil: bool) -> bytes | None:
        if self.still is None or not 0 <= index < len(self.piles):
            return None
        picture = pictures.ringed(self._shown(self.still, veil), self.piles)
        return pictures.jpeg(pictures.close_up(picture, self.piles[index]))

    def files(self) -> dict[str, bytes]:
        """Everything, named as the history keeps it."""
        files = {"call.wav": self.sound.wav()} if self.sound else {}
        if self.still:
            picture = pictures.ringed(self.still.picture(), self.piles)
            files["frame.jpg"] = pictures.jpeg(picture)
            for number, pile in enumerate(self.piles, 1):
                files[f"pile-{number}.jpg"] = pictures.jpeg(pictures.close_up(picture, pile))
        for index, still in enumerate(self.clip):
            files[f"clip-{index:02}.jpg"] = pictures.jpeg(still.picture(), CLIP_WIDTH_PX)
        return files

    def _shown(self, still: Still, veil: bool) -> Picture:
        return pictures.veiled(still.picture(), self.piles) if veil else still.picture()


class Evidence:
    """Films one game, and keeps an exhibit for each ruling, by the call's number."""

    def __init__(self, sound_between: SoundBetween) -> None:
        self.exhibits: dict[int, Exhibit] = {}
        self._sound_between = sound_between
        self._film: deque[Still] = deque()
        self._latest: TrackedFrame | None = None

    def film(self, sighting: TrackedFrame) -> None:
        self._latest, at = sighting, sighting.view.at
        if not self._film or at - self._film[-1].at >= CLIP_STEP_S:
            self._film.append(Still(at, sighting.picture).packed())
        while self._film[0].at < at - MEMORY_S:
            self._film.popleft()

    def collect(self, rulings: Iterable[Ruling], now: float) -> None:
        latest = sorted(rulings, key=lambda ruling: ruling.number)[-MAX_EXHIBITS:]
        self.exhibits = {ruling.number: self._updated(ruling, now) for ruling in latest}

    def _updated(self, ruling: Ruling, now: float) -> Exhibit:
        exhibit = replace(self.exhibits.get(ruling.number, Exhibit(ruling)), ruling=ruling)
        seen_at = ruling.finding.at if ruling.finding else None
        wanted_at = ruling.call.at if seen_at is None else seen_at
        is_stale = exhibit.still is None or exhibit.still.at < wanted_at
        if self._latest and is_stale and (still := self._still_from(wanted_at, self._latest)):
            exhibit = replace(exhibit, still=still, size_wh=self._latest.view.size_wh)
        if exhibit.still and not ruling.decision.is_open:
            exhibit = replace(exhibit, still=exhibit.still.packed())
        if exhibit.complete:
            return exhibit
        at = ruling.call.at
        return replace(
            exhibit,
            clip=tuple(still for still in self._film if abs(still.at - at) <= CLIP_REACH_S),
            sound=self._sound_between(at - SOUND_BEFORE_S, at + CLIP_REACH_S),
            complete=now > at + CLIP_REACH_S + 2 * CLIP_STEP_S,
        )

    def _still_from(self, at: float, latest: TrackedFrame) -> Still | None:
        """The first frame that is kept from this moment on."""
        stills = (*self._film, Still(latest.view.at, latest.picture))
        return next((still for still in stills if still.at >= at), None)
