"""Reads a fan that is held up to the lens, where it is far larger than the cards on the table."""

import math

import cv2
import numpy as np

from companion.game.piles import Pile
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped, region_around
from companion.vision.reading.surfaces import Cells, Surfaces, blobs, grown
from companion.vision.reading.table_reader import LIFTED, TableReader

# A fan is read this often, and in the very next frame once it has shown a new card.
_EVERY_S = 0.25
# A fan reaches this many times as far from its middle as it is thick.
_REACH = 3.5
# The mask may take the blank parts of a large card for skin, up to so many card lengths across.
_BLANK = 0.8
# A fan has to be brought to the lens: this share of it has moved within this time.
_MOVED_SHARE, _BROUGHT_S = 0.2, 1.5
# One that a hand is seen to touch, but that cannot be read, is put down again within this.
_SHOWN_S = 4.0
# A fan that has been read is still there when the reads of this long have missed it.
_MISSED_S = 1.0


class FanReader:
    """`cells` are where there may be a fan in the latest frame, whether or not it was read."""

    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self.cells: Cells = np.zeros((1, 1), bool)
        self.start_afresh(-math.inf)

    def start_afresh(self, at: float) -> None:
        """After a cut, what is in the picture was not seen to be brought there."""
        self._fans: tuple[Pile, ...] = ()
        self._began_at, self._due_at = at, -math.inf
        self._read_at = self._held_at = -math.inf

    def look(
        self, frame: Picture, surfaces: Surfaces, moved_at: Vector, at: float
    ) -> tuple[Surfaces, tuple[Pile, ...]]:
        """The fans that were read just now, and the mask, in which they hide what a hand would."""
        fan, width_px = self._thickest(surfaces)
        is_touched = (grown(fan, 2) & surfaces.hands).any()
        has_moved = moved_at[fan] > max(at - _BROUGHT_S, self._began_at)
        if has_moved.sum() > _MOVED_SHARE * len(has_moved):
            self._held_at = at
        elif not is_touched or at - max(self._held_at, self._read_at) > _SHOWN_S:
            self._fans, self.cells = (), np.zeros_like(fan)
            return surfaces, ()
        self.cells, is_due = fan, at >= self._due_at
        if is_due:
            region = region_around(surfaces.pixels_of(grown(fan, 3)), frame.shape[1::-1])
            fans = tuple(self._reader.read_held(frame, region, width_px))
            # A heap on the table is as thick, and no hand holds it.
            wait_s = _EVERY_S * (1 if fans or is_touched else 4)
            is_news = _cards(fans) - _cards(self._fans)
            self._fans, self._due_at = fans, at + (0 if is_news else wait_s)
            self._read_at = at if fans else self._read_at
        if at - self._read_at > _MISSED_S:
            return surfaces, ()
        return surfaces.overruled(Surface.HAND, fan), self._fans if is_due else ()

    def _thickest(self, surfaces: Surfaces) -> tuple[Cells, float]:
        """A face that is thicker in the picture than any lying fan, and its width in pixels."""
        sight, from_cells = self._reader.sight, np.linalg.inv(surfaces.to_cells)
        cell_px = math.sqrt(np.linalg.det(from_cells[:2, :2]))
        faces = _faces(surfaces, round(_BLANK * sight.card_px / cell_px))
        depths = cv2.distanceTransform(faces.view(np.uint8), cv2.DIST_L2, 3)
        _, depth, _, (x, y) = cv2.minMaxLoc(depths)
        width_px = 2 * depth * cell_px
        lying_px = max(sight.plane.card_px(mapped(from_cells, (x, y)))[0, 0], 0.9 * sight.card_px)
        if not self._reader.firm or width_px < 0.9 * LIFTED * lying_px:
            return np.zeros_like(faces), 0.0
        [fan] = [blob for blob in blobs(faces) if blob[y, x]]
        rows, columns = np.ogrid[: len(fan), : fan.shape[1]]
        return fan & (np.hypot(columns - x, rows - y) < _REACH * depth), width_px


def _faces(surfaces: Surfaces, blank_cells: int) -> Cells:
    faces = (surfaces.labels == Surface.FACE).view(np.uint8)
    square = np.ones((min(blank_cells, len(faces)) | 1,) * 2, np.uint8)
    closed = cv2.morphologyEx(faces, cv2.MORPH_CLOSE, square, borderValue=(0,)).view(bool)
    return np.asarray(closed & (surfaces.labels != Surface.TABLE))


def _cards(fans: tuple[Pile, ...]) -> set[object]:
    return {seen.card for fan in fans for seen in fan.cards}
