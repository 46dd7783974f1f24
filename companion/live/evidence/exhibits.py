"""What a ruling rests on: its frame, its piles, and the seconds around the call."""

import json
import math
from dataclasses import dataclass

from companion.game.piles import Pile, Point
from companion.game.referee.findings import Finding
from companion.game.table import Homography
from companion.hearing import Sound
from companion.live.evidence import pictures
from companion.media.pictures import Picture
from companion.vision.reading.drawing import close_up

CLIP_WIDTH_PX = 1280

INDEX_REACH = 3
"""In index heights. This much round a ringed card is left clear, so that it can be recognised."""


class Still:
    """A frame, kept as it came until it is packed as a JPEG."""

    def __init__(self, at: float, picture: Picture, plane: Homography | None) -> None:
        self.at, self.plane = at, plane
        self.size_wh = picture.shape[1], picture.shape[0]
        self._data: Picture | bytes = picture

    def picture(self) -> Picture:
        data = self._data
        return pictures.decoded(data) if isinstance(data, bytes) else data

    def pack(self) -> None:
        if not isinstance(data := self._data, bytes):
            self._data = pictures.jpeg(data)


@dataclass(frozen=True, eq=False)
class Exhibit:
    """The evidence for what happened `at`. With `veil`, pictures show only the claim's own."""

    at: float
    finding: Finding | None = None
    still: Still | None = None
    clip: tuple[Still, ...] = ()
    sound: Sound | None = None
    complete: bool = True

    @property
    def piles(self) -> list[Pile]:
        return [checked.pile for checked in self.finding.piles] if self.finding else []

    @property
    def clip_times(self) -> list[float]:
        return [round(still.at - self.at, 2) for still in self.clip]

    def frame_jpeg(self, veil: bool) -> bytes | None:
        return pictures.jpeg(self._shown(self.still, veil)) if self.still else None

    def clip_jpeg(self, index: int, veil: bool) -> bytes | None:
        if not 0 <= index < len(self.clip):
            return None
        return pictures.jpeg(self._shown(self.clip[index], veil), CLIP_WIDTH_PX)

    def pile_jpeg(self, index: int, veil: bool) -> bytes | None:
        if self.still is None or not 0 <= index < len(self.piles):
            return None
        return self._close_up(self._shown(self.still, veil), index)

    def files(self, with_clip: bool) -> dict[str, bytes]:
        """Named as the history keeps them."""
        files = {"call.wav": self.sound.wav()} if self.sound else {}
        if self.still:
            picture = self.still.picture()
            files["frame.jpg"] = pictures.jpeg(pictures.ringed(picture, self._rings()))
            for index in range(len(self.piles)):
                files[f"pile-{index + 1}.jpg"] = self._close_up(picture, index)
        if with_clip and self.clip:
            files["clip.json"] = json.dumps(self.clip_times).encode()
            for index, still in enumerate(self.clip):
                files[f"clip-{index:02}.jpg"] = pictures.jpeg(still.picture(), CLIP_WIDTH_PX)
        return files

    def _close_up(self, picture: Picture, index: int) -> bytes:
        """As from straight above, however low the camera."""
        assert self.finding and self.still
        checked = self.finding.piles[index]
        outline = checked.pile.outline or (checked.pile.centre,)
        near = close_up(picture, outline, None if checked.held else self.still.plane)
        rings = (
            (near.place((x, y)), math.dist(near.place((x, y)), near.place((x + size_px, y))))
            for (x, y), size_px in self._rings()
        )
        return pictures.jpeg(pictures.ringed(near.picture, rings))

    def _rings(self) -> set[tuple[Point, float]]:
        odd = (seen for pile in self.piles for seen in pile.odd_cards)
        rings = {(seen.index_at, seen.index_height_px) for seen in odd}
        proof = self.finding.proof if self.finding else None
        return rings | ({(proof.ring_at, proof.ring_px)} if proof else set())

    def _shown(self, still: Still, veil: bool) -> Picture:
        if not veil:
            return still.picture()
        clear = self.piles
        if self.finding and (proof := self.finding.proof) and proof.card:
            (x, y), reach = proof.ring_at, INDEX_REACH * proof.ring_px / 2
            corners = tuple((x + dx, y + dy) for dx in (-reach, reach) for dy in (-reach, reach))
            clear.append(Pile(proof.ring_at, corners))
        return pictures.veiled(still.picture(), clear)
