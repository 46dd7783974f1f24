"""The part of a picture that the models look at: as it is, or flattened, or mirrored."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.vision.models.detections import Picture, Region, Vector

# A point at or above the horizon shows no table. It is put very far away, in its own direction.
_LEAST_DEPTH = 1e-4
# Sampling a large thing sparsely would alias, so it is cut up to this many times larger and then
# averaged down.
_MAX_FINENESS = 4


@dataclass(frozen=True, eq=False)
class Window:
    """`picture` holds the camera's own pixels, and everything is cut straight from those.

    The homography `to_picture` takes the window's points to them. Without one, they are the same.
    """

    picture: Picture
    size_wh: tuple[int, int]
    to_picture: Vector | None = None

    @classmethod
    def on(cls, picture: Picture) -> "Window":
        return cls(picture, (picture.shape[1], picture.shape[0]))

    @classmethod
    def through(cls, to_picture: Vector, size_wh: tuple[int, int], picture: Picture) -> "Window":
        """It keeps only the part of the picture that it shows."""
        shown = mapped(to_picture, corners_of((0, 0, *size_wh)))
        left, top, right, bottom = region_around(shown, (picture.shape[1], picture.shape[0]))
        return cls(picture[top:bottom, left:right], size_wh, scaling(1, (-left, -top)) @ to_picture)

    def in_picture(self, points: Vector) -> Vector:
        return points if self.to_picture is None else mapped(self.to_picture, points)

    def scaled(self, size_wh: tuple[int, int]) -> Picture:
        if self.to_picture is None:
            return scaled(self.picture, size_wh)
        picture = self.picture
        matrix = self.to_picture @ np.diag([*np.divide(self.size_wh, size_wh), 1])
        while _step_px(matrix, np.divide(size_wh, 2)) >= 2 and min(picture.shape[:2]) > 1:
            picture, matrix = cv2.resize(picture, None, fx=0.5, fy=0.5), scaling(0.5) @ matrix
        return _warped(picture, matrix, size_wh)

    def patch(self, origin: complex, step: complex, side_px: int) -> Picture:
        """As complex numbers, the patch's point p shows the window's origin + step * p."""
        matrix = np.array(
            [(step.real, -step.imag, origin.real), (step.imag, step.real, origin.imag), (0, 0, 1)]
        )
        if self.to_picture is not None:
            matrix = self.to_picture @ matrix
        fine = min(_MAX_FINENESS, max(1, round(_step_px(matrix, np.full(2, side_px / 2)))))
        patch = _warped(self.picture, matrix @ scaling(1 / fine), (side_px * fine,) * 2)
        return cv2.resize(patch, (side_px, side_px), interpolation=cv2.INTER_AREA)

    def index_frames(self, ends: Vector) -> Vector:
        """For n indices' (top, bottom): those in the picture, and the same length across each."""
        across = (ends[:, 1] - ends[:, 0])[:, ::-1] * (0.5, -0.5)
        sides = ends.mean(axis=1)[:, None] + across[:, None] * [[-1], [1]]
        top, bottom, left, right = self.in_picture(np.hstack([ends, sides])).transpose(1, 0, 2)
        return np.stack([top, bottom, right - left], axis=1)


def scaled(picture: Picture, size: tuple[int, int]) -> Picture:
    """Halving first keeps fine print from aliasing, at a tenth of the cost of an area filter."""
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
    return cv2.resize(picture, size)


def mapped(matrix: Vector, points: ArrayLike) -> Vector:
    """Points (..., 2) through a homography."""
    rays = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(rays[..., :2] / np.maximum(rays[..., 2:], _LEAST_DEPTH))


def scaling(scale: float, to: ArrayLike = (0, 0)) -> Vector:
    """The homography that scales about the origin, and then moves it."""
    x, y = np.asarray(to, float)
    return np.array([(scale, 0, x), (0, scale, y), (0, 0, 1)])


def corners_of(region: ArrayLike) -> Vector:
    """(4, 2), clockwise from the top left."""
    return np.asarray(np.asarray(region, float)[[(0, 1), (2, 1), (2, 3), (0, 3)],])


def region_around(points: Vector, size_wh: tuple[int, int]) -> Region:
    """Inside a picture of this size, and never empty."""
    low = np.floor(points.min(axis=0)).clip(0, np.subtract(size_wh, 1))
    high = np.ceil(points.max(axis=0)).clip(low + 1, size_wh)
    left, top, right, bottom = map(int, (*low, *high))
    return left, top, right, bottom


def _step_px(matrix: Vector, at: Vector) -> float:
    """The side of the area that one pixel here is taken to."""
    return float(np.sqrt(abs(np.linalg.det(matrix) / (matrix[2] @ (*at, 1)) ** 3)))


def _warped(picture: Picture, to_picture: Vector, size_wh: tuple[int, int]) -> Picture:
    # OpenCV counts from the first pixel's centre, and points here count from its corner.
    matrix = scaling(1, (-0.5, -0.5)) @ to_picture @ scaling(1, (0.5, 0.5))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(picture, matrix, size_wh, None, flags, cv2.BORDER_REPLICATE)
