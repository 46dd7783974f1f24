"""Tells cards that lie on the table from cards in a hand, which nobody holds quite still."""

from collections import deque

import cv2
import numpy as np

from companion.vision.models.detections import Picture
from companion.vision.tracking.cells import Cells, grown
from companion.vision.tracking.thumbnail import CELL_PX, Thumbnail, as_levels, pixels_of

# Cards must have kept still for this long. Pictures this far apart are compared, since a swaying
# hand comes back to where it was.
_STILL_S = 0.19
# At the picture's edge, where the players hold their cards, they must have for this long.
_LONG_STILL_S = 0.6
_KEPT_EVERY_S = 0.06
# A point is still if it has moved less than this in the small copy: about a third of a millimetre.
_STILL_PX = 0.14
# So many points of print are followed, and this share must be still. A hand may have hid the rest.
_POINTS = 16
_STILL_SHARE = 0.35
_WINDOW_PX = 9


class Stillness:
    def __init__(self) -> None:
        self._earlier: deque[tuple[float, Picture]] = deque()
        self._now: tuple[float, Picture] | None = None

    def see(self, thumbnail: Thumbnail, at: float) -> None:
        earlier = self._earlier
        if self._now and (not earlier or self._now[0] - earlier[-1][0] >= _KEPT_EVERY_S):
            earlier.append(self._now)
        while len(earlier) > 1 and at - earlier[1][0] >= _LONG_STILL_S:
            earlier.popleft()
        self._now = at, as_levels(thumbnail.detail)

    def has_kept_still(self, cells: Cells, *, for_long: bool = False) -> bool:
        if not (self._now and self._earlier and cells.any()):
            return False
        x, y, width, height = (
            CELL_PX * n for n in cv2.boundingRect(grown(cells, 2).view(np.uint8))
        )
        window = np.s_[y : y + height, x : x + width]
        now = self._now[1][window].copy()
        points = cv2.goodFeaturesToTrack(now, _POINTS, 0.1, 3, mask=pixels_of(cells)[window].copy())
        if points is None:
            return False
        still = np.ones(len(points), bool)
        for at, picture in reversed(self._earlier):
            were, found, _ = cv2.calcOpticalFlowPyrLK(
                now,
                picture[window].copy(),
                points,
                points.copy(),
                winSize=(_WINDOW_PX,) * 2,
                maxLevel=0,
            )
            still &= (found.ravel() > 0) & (
                np.linalg.norm(were - points, axis=2).ravel() < _STILL_PX
            )
            if still.mean() < _STILL_SHARE:
                return False
            if self._now[0] - at >= (_LONG_STILL_S if for_long else _STILL_S):
                return True
        return False
