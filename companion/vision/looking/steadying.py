"""How the camera has moved, and what on the table has kept still.

Movements are 3x3 maps from old pixels to new. Lengths are in the pixels of the frame's small copy.
"""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.models.detections import Picture, Vector
from companion.vision.models.mask import CELL_PX, small_size
from companion.vision.models.windows import corners_of, mapped, scaled, scaling
from companion.vision.reading.surfaces import Cells

# Light multiplies a picture, so in logarithms a shadow or a new exposure changes no detail.
# The grey levels that are added keep the noise in black from swamping everything.
LOGS = np.log(np.arange(256, dtype=np.float32) + 10)
# So many marks are followed. This many must agree, to within the next.
_MARKS = 120
_LEAST_AGREEING = 10
_AGREED_PX = 0.7
# Marks are as far apart as leaves enough of them.
_APART_PX = (12, 4)
# Cards come and go, so the marks are chosen afresh this often.
_MARK_EVERY_S = 0.5
# Marks that have not moved outvote any that move together, as swept cards do, at this share.
_UNMOVED_SHARE = 0.3
# After a bump, fewer features than this can match by chance, or belong to one pile that was slid.
_LEAST_MATCHED = 25
# The steadied picture is let go after a move of this length, for its edge then shows nothing true.
_MOST_OFFSET_PX = 6.0
# Nobody holds cards to within this, about a third of a millimetre, for a fifth of a second.
_STILL_PX = 0.15
_KEPT_S = 1.0


@dataclass(frozen=True, eq=False)
class Steadied:
    """A small copy of a frame, held still. `to_cells` takes the frame's pixels to its cells.

    `movement` is since the last frame, in the frame's pixels. If the copy has been let go,
    `let_go` takes its old pixels to its new. After a cut, nothing could be followed at all.
    """

    picture: Picture
    to_cells: Vector
    movement: Vector
    let_go: Vector | None
    is_cut: bool


@dataclass(frozen=True, eq=False)
class _Shot:
    """`pose` takes the first small copy's pixels to this one's, give or take `error_px`."""

    at: float
    detail: Picture
    pose: Vector
    error_px: float = 0.0


class Steadier:
    def __init__(self, size_wh: tuple[int, int]) -> None:
        self._small_wh = small_size(size_wh)
        self._to_small = np.diag([*np.divide(self._small_wh, size_wh), 1])
        self._shots: deque[_Shot] = deque()
        self._marked: _Shot | None = None
        self._marks: Vector = np.empty((0, 2), np.float32)
        self._held_at = np.eye(3)

    @property
    def drift(self) -> Vector:
        """Since the first frame, in the frame's pixels."""
        return self._enlarged(self._shots[-1].pose if self._shots else np.eye(3))

    def steadied(self, frame: Picture, at: float) -> Steadied:
        picture = scaled(frame, self._small_wh)
        detail, before = _detail(picture), self._shots[-1].pose if self._shots else np.eye(3)
        followed = self._followed(detail, before)
        pose, error_px = followed or (before, 0.0)
        if not followed:
            self._shots.clear()
        self._shots.append(_Shot(at, detail, pose, error_px))
        while self._shots[0].at < at - _KEPT_S and len(self._shots) > 2:
            self._shots.popleft()
        self._marked = self._marked if followed else None
        offset, let_go = pose @ np.linalg.inv(self._held_at), None
        if self._length_px(offset) > _MOST_OFFSET_PX:
            self._held_at, offset, let_go = pose, np.eye(3), offset
        elif self._length_px(offset) > _STILL_PX / 2:
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            picture = cv2.warpPerspective(
                picture, offset, self._small_wh, None, flags, cv2.BORDER_REPLICATE
            )
        to_cells = scaling(1 / CELL_PX) @ np.linalg.inv(offset) @ self._to_small
        movement = self._enlarged(pose @ np.linalg.inv(before))
        return Steadied(picture, to_cells, movement, let_go, followed is None)

    def mark(self, fixed: Cells) -> None:
        """If it is time to, choose what to follow from among these cells of the last frame."""
        shot = self._shots[-1]
        if self._marked is None or not 0 <= shot.at - self._marked.at < _MARK_EVERY_S:
            where = cv2.resize(fixed.view(np.uint8), self._small_wh, None, 0, 0, cv2.INTER_NEAREST)
            for apart_px in _APART_PX:
                marks = cv2.goodFeaturesToTrack(shot.detail, _MARKS, 0.03, apart_px, mask=where)
                self._marks = np.reshape([] if marks is None else marks, (-1, 2)).astype(np.float32)
                if len(self._marks) >= 2 * _LEAST_AGREEING:
                    break
            self._marked = shot

    def have_kept_still(self, pixels: Vector, seconds: float) -> Vector:
        """(n,): for the print at each of these pixels of the last frame, on the table."""
        now, *earlier = reversed(self._shots)
        points, still = mapped(self._to_small, pixels), np.ones(len(pixels), bool)
        for shot in earlier if len(pixels) else ():
            expected = mapped(shot.pose @ np.linalg.inv(now.pose), points)
            were, found = _flow(now.detail, shot.detail, points, expected, window_px=9, levels=0)
            within_px = _STILL_PX + now.error_px + shot.error_px
            still &= found & (np.hypot(*(were - expected).T) < within_px)
            if now.at - shot.at >= seconds:
                return still
        return still & (seconds == 0)

    def _followed(self, detail: Picture, before: Vector) -> tuple[Vector, float] | None:
        """The new pose and its error. A picture with nothing to follow is taken to be still."""
        marked, marks = self._marked, self._marks
        if marked is None or len(marks) < 2 * _LEAST_AGREEING:
            return before, 0.0
        expected = mapped(before @ np.linalg.inv(marked.pose), marks)
        places, found = _flow(marked.detail, detail, marks, expected, window_px=13, levels=3)
        unmoved = found & (np.hypot(*(places - expected).T) < 2 * _AGREED_PX)
        enough = max(_LEAST_AGREEING, _UNMOVED_SHARE * len(marks))
        chosen = unmoved if unmoved.sum() >= enough else found
        agreed = _agreed(marks[chosen], places[chosen], _AGREED_PX, enough)
        agreed = agreed or _agreed(marks[unmoved], places[unmoved], _AGREED_PX, _LEAST_AGREEING)
        agreed = agreed or _matched(marked.detail, detail)
        return agreed and (agreed[0] @ marked.pose, agreed[1])

    def _length_px(self, movement: Vector) -> float:
        corners = corners_of((0, 0, *self._small_wh))
        return float(np.abs(mapped(movement, corners) - corners).max())

    def _enlarged(self, movement: Vector) -> Vector:
        return np.asarray(np.linalg.inv(self._to_small) @ movement @ self._to_small)


def _detail(picture: Picture) -> Picture:
    """A grey picture in which the light plays no part, and print fills the range."""
    logs = cv2.LUT(cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0), LOGS)
    return cv2.addWeighted(logs, 130, cv2.blur(logs, (15, 15)), -130, 128, dtype=cv2.CV_8U)


def _flow(
    start: Picture, end: Picture, points: Vector, guesses: Vector, window_px: int, levels: int
) -> tuple[Vector, Vector]:
    places, found, _ = cv2.calcOpticalFlowPyrLK(
        start,
        end,
        points.astype(np.float32),
        guesses.astype(np.float32),
        winSize=(window_px, window_px),
        maxLevel=levels,
        criteria=(cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02),
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    return places.reshape(-1, 2), found.ravel() > 0


def _matched(before: Picture, after: Picture) -> tuple[Vector, float] | None:
    """A movement too large to follow, if both pictures show the same scene."""
    orb = cv2.ORB.create(600, edgeThreshold=15, patchSize=21, fastThreshold=10)
    (old, old_marks), (new, new_marks) = (orb.detectAndCompute(p, None) for p in (before, after))
    if min(len(old), len(new)) < _LEAST_MATCHED:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_marks, new_marks)
    starts = np.array([old[match.queryIdx].pt for match in matches])
    ends = np.array([new[match.trainIdx].pt for match in matches])
    return _agreed(starts, ends, 4 * _AGREED_PX, max(_LEAST_MATCHED, _UNMOVED_SHARE * len(matches)))


def _agreed(
    starts: Vector, ends: Vector, within_px: float, least: float
) -> tuple[Vector, float] | None:
    """The movement that enough of the points agree on, and how far they stray from it.

    A turn and a shift will do, unless many more agree on a tilt as well.
    """
    if len(starts) < least:
        return None
    affine, agreeing = cv2.estimateAffinePartial2D(starts, ends, None, cv2.RANSAC, within_px, 200)
    movement = None if affine is None else np.vstack([affine, (0, 0, 1)])
    if len(starts) >= _LEAST_MATCHED and agreeing.mean() < 0.7:
        tilted, more = cv2.findHomography(starts, ends, cv2.RANSAC, within_px, maxIters=200)
        if tilted is not None and more.sum() > max(1.3 * agreeing.sum(), _LEAST_MATCHED):
            movement, agreeing = tilted, more
    if movement is None or agreeing.sum() < least or not 0.25 < np.linalg.det(movement) < 4:
        return None
    strays = np.hypot(*(mapped(movement, starts) - ends).T)[agreeing.ravel() > 0]
    return movement, float(np.median(strays)) / math.sqrt(2)
