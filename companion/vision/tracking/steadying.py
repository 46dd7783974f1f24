"""How the camera has moved. Movements are 3x3 maps from old pixels to new."""

import math

import cv2
import numpy as np

from companion.vision.models.detections import Picture, Vector
from companion.vision.tracking.cells import Cells, Grid
from companion.vision.tracking.thumbnail import (
    CELL_PX,
    Thumbnail,
    as_levels,
    detail_of,
    pixels_of,
    shrunk,
)

# Lengths here are in the small copy's pixels. A move of less than this is not worth undoing.
_LEAST_MOVE_PX = 0.1
# So many marks are followed, and so many of them must agree to within this.
_MARKS = 60
_LEAST_FOLLOWED = 8
_FOLLOWED_PX = 0.5
# Cards come and go, so the marks are chosen afresh this often.
_MARK_EVERY_S = 1.0
# After a bump, fewer features than this can agree by chance, or belong to one pile that was slid.
_LEAST_MATCHED = 25
_LEAST_MATCHED_SHARE = 0.4


class Steadier:
    """Holds the picture still against shake and drift. `grid` says where its cells now lie."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self._offset = np.eye(3)
        self._marked_at = -math.inf
        self._marked: Picture | None = None
        self._marks: Vector = np.empty((0, 2), np.float32)

    @property
    def movement(self) -> Vector:
        """Since the first frame, in the frame's pixels."""
        return _enlarged(self._offset, self.grid)

    def steadied(self, frame: Picture) -> Thumbnail:
        pixels = shrunk(frame, self.grid)
        detail = detail_of(pixels)
        self._follow(as_levels(detail))
        if cells_moved(self.movement, self.grid) * CELL_PX > _LEAST_MOVE_PX:
            flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, pixels.shape[1::-1]
            pixels = cv2.warpAffine(
                pixels, self._offset[:2], size, flags=flags, borderMode=cv2.BORDER_REPLICATE
            )
            detail = detail_of(pixels)
        middle = np.append(np.divide(self.grid.size_wh, 2), 1)
        x, y, _ = (self.movement @ middle - middle).tolist()
        self.grid = Grid(self.grid.size_wh, (x, y))
        return Thumbnail.of(pixels, detail)

    def due(self, at: float) -> bool:
        return at - self._marked_at >= _MARK_EVERY_S

    def mark(self, thumbnail: Thumbnail, still: Cells, at: float) -> None:
        """Choose what to follow from among the cells that are `still`."""
        self._marked, self._marked_at = as_levels(thumbnail.detail), at
        marks = cv2.goodFeaturesToTrack(self._marked, _MARKS, 0.03, 16, mask=pixels_of(still))
        self._marks = np.reshape([] if marks is None else marks, (-1, 2)).astype(np.float32)

    def _follow(self, levels: Picture) -> None:
        if self._marked is None or len(self._marks) < _LEAST_FOLLOWED:
            return
        guesses = cv2.transform(self._marks[None], self._offset[:2])[0]
        places, found, _ = cv2.calcOpticalFlowPyrLK(
            self._marked,
            levels,
            self._marks,
            guesses,
            winSize=(11, 11),
            maxLevel=1,
            criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.02),
            flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
        )
        kept = found.ravel() > 0
        least = max(_LEAST_FOLLOWED, _LEAST_MATCHED_SHARE * len(kept))
        offset = _agreed(self._marks[kept], places[kept], _FOLLOWED_PX, least)
        if offset is not None:
            self._offset = offset


def bump(before: Thumbnail, after: Thumbnail, grid: Grid) -> Vector | None:
    """The movement in the frame's pixels, if both pictures show the same scene."""
    orb = cv2.ORB.create(600, edgeThreshold=15, patchSize=21, fastThreshold=10)
    pictures = [as_levels(each.detail) for each in (before, after)]
    (old, old_marks), (new, new_marks) = (orb.detectAndCompute(each, None) for each in pictures)
    if min(len(old), len(new)) < _LEAST_MATCHED:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_marks, new_marks)
    starts = np.array([old[match.queryIdx].pt for match in matches])
    ends = np.array([new[match.trainIdx].pt for match in matches])
    least = max(_LEAST_MATCHED, _LEAST_MATCHED_SHARE * len(matches))
    movement = _agreed(starts, ends, 6 * _FOLLOWED_PX, least)
    return None if movement is None else _enlarged(movement, grid)


def cells_moved(movement: Vector, grid: Grid) -> float:
    """The furthest that a movement takes any part of the frame."""
    width, height = grid.size_wh
    corners = np.array([(0, width, width, 0), (0, 0, height, height), (1, 1, 1, 1)])
    return float(np.abs(movement @ corners - corners).max() / grid.cell_wh[0])


def _agreed(starts: Vector, ends: Vector, within_px: float, least: float) -> Vector | None:
    """The turn and shift that enough of the points agree on."""
    if len(starts) < least:
        return None
    affine, agreeing = cv2.estimateAffinePartial2D(
        starts, ends, ransacReprojThreshold=within_px, maxIters=200
    )
    if affine is None or agreeing.sum() < least:
        return None
    return np.vstack([affine, (0, 0, 1)])


def _enlarged(movement: Vector, grid: Grid) -> Vector:
    scales = np.append(grid.cell_wh / CELL_PX, 1)
    return np.asarray(movement * scales[:, None] / scales)
