"""A small copy of a frame, cut into cells: enough to tell what has changed, for almost nothing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.game.piles import Point
from companion.vision.models.detections import Picture, Region, Vector
from companion.vision.models.windows import scaled

Cells = NDArray[np.bool_]
"""(rows, columns): yes or no for each cell."""

_CELLS_ALONG = 80
_CELL_PX = 6
# A pixel of the small copy has changed beyond this many grey levels, plus this share of the
# contrast around it. Sensor noise and a trembling camera stay inside.
_NOISE_LEVELS = 15
_TREMBLE = 0.12
# Print has this much fine detail, in grey levels, even in dim light.
_PRINT_LEVELS = 2.5
# A card can be the colour of the table, but its print has this many times the detail.
_ROUGHER = 2.0


@dataclass(frozen=True)
class Grid:
    """Converts between a frame's pixels and its cells."""

    size_wh: tuple[int, int]

    @cached_property
    def shape(self) -> tuple[int, int]:
        width, height = (max(1, round(_CELLS_ALONG * n / max(self.size_wh))) for n in self.size_wh)
        return height, width

    @cached_property
    def cell_wh(self) -> Vector:
        return np.asarray(np.divide(self.size_wh, self.shape[::-1]))

    def under(self, outline: Sequence[Point], margin_px: float = 0) -> Cells:
        """The cells inside a convex outline, or within a margin of it."""
        mask = np.zeros(self.shape, np.uint8)
        corners = np.rint((np.array(outline) / self.cell_wh - 0.5) * 16).astype(np.int32)
        cv2.fillConvexPoly(mask, corners, (1,), shift=4)
        return grown(mask > 0, round(margin_px / self.cell_wh[0]))

    def region(self, cells: Cells) -> Region:
        x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
        corners = np.array([(x, y), (x + width, y + height)]) * self.cell_wh
        left, top, right, bottom = corners.round().astype(int).ravel().tolist()
        return left, top, right, bottom

    def points(self, cells: Cells, step: int) -> tuple[Point, ...]:
        """The centres of every `step`th cell each way."""
        centres = (np.argwhere(cells[::step, ::step])[:, ::-1] * step + 0.5) * self.cell_wh
        return tuple((x, y) for x, y in centres.tolist())


def grown(cells: Cells, by: int) -> Cells:
    return np.asarray(cv2.dilate(cells.view(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0)


def without_specks(cells: Cells) -> Cells:
    """Only what is at least three cells across."""
    return grown(~grown(~cells, 1), 1)


def blobs(cells: Cells) -> list[Cells]:
    count, labels = cv2.connectedComponents(cells.view(np.uint8))
    return [labels == label for label in range(1, count)]


class Thumbnail:
    def __init__(self, pixels: Picture) -> None:
        self.pixels = pixels
        self.colours = _cell_means(pixels)
        """(rows, columns, 3) float32: each cell's mean."""

    @classmethod
    def of(cls, frame: Picture, grid: Grid) -> "Thumbnail":
        rows, columns = grid.shape
        return cls(scaled(frame, (columns * _CELL_PX, rows * _CELL_PX)))

    def brightened(self, gain: Vector) -> "Thumbnail":
        """Undoes a change in the camera's exposure or white balance."""
        if np.abs(gain - 1).max() < 0.01:
            return self
        return Thumbnail(cv2.transform(self.pixels, np.diag(gain)))

    @cached_property
    def grey(self) -> Picture:
        return cv2.cvtColor(self.pixels, cv2.COLOR_BGR2GRAY)

    @cached_property
    def roughness(self) -> Vector:
        """(rows, columns): how much fine detail each cell has, in grey levels."""
        detail = cv2.absdiff(self.grey, cv2.blur(self.grey, (3, 3)))
        return _cell_means(detail.astype(np.float32))

    @cached_property
    def printed(self) -> Cells:
        """The cells with detail enough for a card, and those beside them."""
        return grown(self.roughness > _PRINT_LEVELS, 1)

    def rougher_than(self, roughness: Vector) -> Cells:
        return np.asarray(self.roughness > _ROUGHER * roughness + _PRINT_LEVELS)


class Snapshot:
    """How some cells looked once, to tell whether they still do."""

    def __init__(self, thumbnail: Thumbnail, cells: Cells) -> None:
        x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
        self._window = np.s_[
            y * _CELL_PX : (y + height) * _CELL_PX, x * _CELL_PX : (x + width) * _CELL_PX
        ]
        pixels = thumbnail.pixels[self._window]
        contrast = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        slack = cv2.convertScaleAbs(contrast, alpha=_TREMBLE, beta=_NOISE_LEVELS)
        self._low, self._high = cv2.subtract(pixels, slack), cv2.add(pixels, slack)
        inside = cells[y : y + height, x : x + width]
        self._inside = inside.repeat(_CELL_PX, axis=0).repeat(_CELL_PX, axis=1)
        self._area = int(self._inside.sum())

    def changed(self, thumbnail: Thumbnail) -> float:
        """The share of its pixels that differ now."""
        same = cv2.inRange(thumbnail.pixels[self._window], self._low, self._high)
        return int(np.count_nonzero(self._inside & (same == 0))) / self._area


def _cell_means(pixels: Picture) -> Vector:
    size = pixels.shape[1] // _CELL_PX, pixels.shape[0] // _CELL_PX
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA).astype(np.float32)


def furthest_channel(colours: Vector, others: Vector) -> Vector:
    """(rows, columns): the largest difference among blue, green and red."""
    blue, green, red = cv2.split(cv2.absdiff(colours, others))
    return np.asarray(np.maximum(np.maximum(blue, green), red))
