"""Telling a frame that is worth encoding from one in which nothing has happened."""

import math
from typing import cast

import cv2

from companion.media.pictures import Picture

# Pictures are compared as the means of cells this wide: about a corner index's height.
CELL_PX = 16
# In grey levels. Heavy sensor noise moves a cell's mean by less, and a card's edge by far more.
CHANGE_LEVELS = 8
# Even a still table is encoded this often, which bounds how long a subtle change is missed.
REFRESH_S = 1.0


class Stillness:
    def __init__(self) -> None:
        self._kept_at = -math.inf
        self._kept: tuple[tuple[int, ...], Picture] | None = None

    def is_news(self, at: float, picture: Picture) -> bool:
        """Whether to encode this frame. If so, later frames are compared with it."""
        cells = _cells(picture)
        if (
            self._kept
            and self._kept[0] == picture.shape
            and at - self._kept_at < REFRESH_S
            and cv2.norm(cells, self._kept[1], cv2.NORM_INF) <= CHANGE_LEVELS
        ):
            return False
        self._kept_at, self._kept = at, (picture.shape, cells)
        return True


def _cells(picture: Picture) -> Picture:
    height, width = picture.shape[:2]
    columns, rows = max(width // CELL_PX, 1), max(height // CELL_PX, 1)
    # Every other row of the green channel tells as much, in a fraction of the time.
    green = cv2.extractChannel(picture[: rows * CELL_PX : 2, : columns * CELL_PX], 1)
    return cast(Picture, cv2.resize(green, (columns, rows), interpolation=cv2.INTER_AREA))
