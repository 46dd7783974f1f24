"""Reads a fan that is held up to the lens, where it is far larger than the cards on the table."""

import math

import cv2
import numpy as np

from companion.game.piles import Pile
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped, region_around
from companion.vision.reading.surfaces import Cells, Surfaces, grown, inside
from companion.vision.reading.table_reader import LIFTED, TableReader

# A fan is read this often, and in the very next frame once it has shown a new card.
_EVERY_S = 0.25
# A fan reaches this many times as far from its thick part as it is thick, or as a card is long.
_REACH = 0.8
# The mask may take the blank parts of a large card for skin, up to so many card lengths across.
_BLANK = 0.8
# A fan has to be brought to the lens, so its place has changed within this time.
_BROUGHT_S = 1.5
# One that can no longer be read has gone if this share of its place has changed, or after this.
_MOVED_SHARE, _SHOWN_S = 0.2, 4.0
# One that looks thin is read as if it were this many times as large as the cards on the table.
_USUAL_SIZE = 1.7


class FanReader:
    """`raised` outlines what looks like a fan in a hand, whether or not it can be read."""

    def __init__(self, reader: TableReader) -> None:
        self._reader = reader
        self.start_afresh(-math.inf)

    def start_afresh(self, at: float) -> None:
        """After a cut, what is in the picture was not seen to be brought there."""
        self._fans: tuple[Pile, ...] = ()
        self.raised: list[Vector] = []
        self._began_at = self._brought_at = at
        self._due_at = self._read_at = -math.inf

    def look(
        self, frame: Picture, surfaces: Surfaces, moved_at: Vector, lying: Cells, at: float
    ) -> tuple[Cells, tuple[Pile, ...]]:
        """The cells of the fans that are known to be up, and those that were read just now.

        Cards that touch can look as thick as a fan, so those known to be `lying` are left out.
        """
        fans: tuple[Pile, ...] = ()
        if at >= self._due_at and self._reader.firm:
            held = _cells_of(self._fans, surfaces)
            if at - self._brought_at < _SHOWN_S:
                held |= inside(self.raised, surfaces.to_cells, held.shape)
            held &= (grown(held, 2) & surfaces.hands).any()
            brought = grown(moved_at > max(at - _BROUGHT_S, self._began_at), 2)
            if (read := self._read(frame, surfaces, brought | held, lying)) is not None:
                fans, is_news = read, _cards(read) - _cards(self._fans)
                self._due_at = at + (0 if is_news else _EVERY_S)
            if not held.any():
                self._brought_at = at
            is_still = (moved_at[held] > self._read_at).sum() < _MOVED_SHARE * held.sum()
            if fans:
                self._fans, self._read_at = fans, at
            elif not is_still or at - self._read_at > _SHOWN_S:
                self._fans = ()
        return _cells_of(self._fans, surfaces) & ~lying, fans

    def _read(
        self, frame: Picture, surfaces: Surfaces, cells: Cells, lying: Cells
    ) -> tuple[Pile, ...] | None:
        """None unless a face among these cells is thicker than a card that lay there would look."""
        sight, from_cells = self._reader.sight, np.linalg.inv(surfaces.to_cells)
        cell_px = math.sqrt(np.linalg.det(from_cells[:2, :2]))
        faces = _faces(surfaces, cells & ~lying, round(_BLANK * sight.card_px / cell_px)) & ~lying
        widths_px = 2 * cell_px * cv2.distanceTransform(faces.view(np.uint8), cv2.DIST_L2, 3)
        _, width_px, _, thickest = cv2.minMaxLoc(widths_px)
        places = [mapped(from_cells, thickest), sight.plane.to_picture((0, 0))]
        least_px = 0.9 * LIFTED * sight.plane.card_px(places)[:, 0].max()
        self.raised = []
        if width_px <= least_px:
            return None
        reach = round(_REACH * max(width_px, sight.card_px) / cell_px)
        pixels = surfaces.pixels_of(grown(np.asarray(widths_px > least_px), reach))
        self.raised = [cv2.convexHull(pixels.astype(np.float32))[:, 0]]
        size_px = max(width_px, _USUAL_SIZE * sight.card_px)
        region = region_around(pixels, sight.plane.size_wh)
        return tuple(self._reader.read_held(frame, region, size_px))


def _faces(surfaces: Surfaces, among: Cells, blank_cells: int) -> Cells:
    faces = ((surfaces.labels == Surface.FACE) & among).view(np.uint8)
    square = np.ones((min(blank_cells, len(faces)) | 1,) * 2, np.uint8)
    closed = cv2.morphologyEx(faces, cv2.MORPH_CLOSE, square, borderValue=(0,)).view(bool)
    return np.asarray(closed & (surfaces.labels != Surface.TABLE))


def _cells_of(fans: tuple[Pile, ...], surfaces: Surfaces) -> Cells:
    return grown(inside((fan.outline for fan in fans), surfaces.to_cells, surfaces.labels.shape))


def _cards(fans: tuple[Pile, ...]) -> set[object]:
    return {seen.card for fan in fans for seen in fan.cards}
