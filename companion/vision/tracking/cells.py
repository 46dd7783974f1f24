"""A frame cut into cells, and the shapes that cells make."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.game.piles import Point
from companion.vision.models.detections import Region, Vector

Cells = NDArray[np.bool_]
"""(rows, columns): yes or no for each cell."""

# Where a whole game is in view, a card is about nine cells long.
_CELLS_ALONG = 120


@dataclass(frozen=True)
class Grid:
    """Converts between a frame's pixels and its cells, which start at `origin`."""

    size_wh: tuple[int, int]
    origin: Point = (0.0, 0.0)

    @cached_property
    def shape(self) -> tuple[int, int]:
        width, height = (max(1, round(_CELLS_ALONG * n / max(self.size_wh))) for n in self.size_wh)
        return height, width

    @cached_property
    def cell_wh(self) -> Vector:
        return np.asarray(np.divide(self.size_wh, self.shape[::-1]))

    def nowhere(self) -> Cells:
        return np.zeros(self.shape, bool)

    def under(self, outline: Sequence[Point] | Vector) -> Cells:
        """The cells inside a convex outline."""
        mask = np.zeros(self.shape, np.uint8)
        corners = (np.subtract(outline, self.origin) / self.cell_wh - 0.5).clip(-1e4, 1e4)
        cv2.fillConvexPoly(mask, np.rint(corners * 16).astype(np.int32), (1,), shift=4)
        return mask.view(bool)

    def at(self, points: Sequence[Point]) -> tuple[Vector, Vector]:
        """The rows and the columns of the cells that hold these points."""
        places = (np.reshape(points, (-1, 2)) - self.origin) // self.cell_wh
        columns, rows = places.clip(0, np.subtract(self.shape[::-1], 1)).astype(int).T
        return rows, columns

    def region(self, cells: Cells) -> Region:
        x, y, width, height = cv2.boundingRect(cells.view(np.uint8))
        corners = np.array([(x, y), (x + width, y + height)]) * self.cell_wh + self.origin
        left, top, right, bottom = corners.clip(0, self.size_wh).astype(int).ravel().tolist()
        return left, top, right, bottom

    def points(self, cells: Cells, step: int = 1) -> tuple[Point, ...]:
        """The centres of every `step`th cell each way."""
        centres = (np.argwhere(cells[::step, ::step])[:, ::-1] * step + 0.5) * self.cell_wh
        return tuple((x, y) for x, y in (centres + self.origin).tolist())


def grown(cells: Cells, by: int = 1) -> Cells:
    square = np.ones((2 * by + 1,) * 2, np.uint8)
    return np.asarray(cv2.dilate(cells.view(np.uint8), square).view(bool))


def without_specks(cells: Cells) -> Cells:
    """Only what is at least three cells across."""
    cores = cv2.erode(cells.view(np.uint8), np.ones((3, 3), np.uint8), borderValue=(0,))
    return grown(cores.view(bool))


def without_cracks(cells: Cells) -> Cells:
    """With gaps of up to two cells filled."""
    return ~grown(~grown(cells))


def blobs(cells: Cells, least: int = 1) -> list[Cells]:
    """Those of at least so many cells."""
    if not cells.any():
        return []
    _, labels = cv2.connectedComponents(cells.view(np.uint8))
    sizes = np.bincount(labels[cells])
    return [labels == label for label in np.flatnonzero(sizes >= least).tolist()]


def joined_to(seeds: Cells, cells: Cells, least: int = 1) -> Cells:
    """The blobs of `cells` that hold at least so many of `seeds`."""
    kinds, labels = cv2.connectedComponents(cells.view(np.uint8), connectivity=4)
    joined = np.bincount(labels[seeds], minlength=kinds) >= least
    joined[0] = False
    return np.asarray(joined.take(labels.astype(np.intp)))


def rim(shape: tuple[int, ...]) -> Cells:
    """The cells along the picture's edge, two deep because a steadied picture has a false edge."""
    cells = np.ones(shape, bool)
    cells[2:-2, 2:-2] = False
    return cells


def count(cells: Cells) -> int:
    return int(np.count_nonzero(cells))


def share(cells: Cells, of: Cells) -> float:
    return count(cells & of) / max(1, count(of))
