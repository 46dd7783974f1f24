"""The table's plane: which point of the table each pixel shows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from companion.game.table import Homography
from companion.vision.models.detections import Region, Vector
from companion.vision.models.windows import corners_of, mapped, region_around

# Pixels are sampled this many times along each side, to find what a part of the picture shows.
_SAMPLES = 33


@dataclass(frozen=True, eq=False)
class Plane:
    """`matrix` takes the pixels of a picture to the table seen from above, in card lengths.

    There, x runs to the picture's right and y towards its bottom. Points are (n, 2).
    """

    matrix: Vector
    size_wh: tuple[int, int]

    @classmethod
    def of(cls, homography: Homography, size_wh: tuple[int, int]) -> "Plane":
        return cls(np.reshape(homography, (3, 3)), size_wh)

    @property
    def homography(self) -> Homography:
        return tuple(self.matrix.ravel().tolist())

    @cached_property
    def inverse(self) -> Vector:
        return np.linalg.inv(self.matrix)

    def to_table(self, points: ArrayLike) -> Vector:
        return mapped(self.matrix, points)

    def to_picture(self, points: ArrayLike) -> Vector:
        return mapped(self.inverse, points)

    def card_px(self, points: ArrayLike) -> Vector:
        """(n, 2): the pixels to a card length at these pixels, the coarsest way and the finest.

        Both are zero at the horizon and above it.
        """
        points = np.reshape(points, (-1, 2))
        steps = self.matrix[:2, :2] - self.to_table(points)[:, :, None] * self.matrix[2, :2]
        depths = np.maximum(points @ self.matrix[2, :2] + self.matrix[2, 2], 0)
        a, b, c, d = steps.reshape(-1, 4).T
        even, uneven = np.hypot(a + d, b - c) / 2, np.hypot(a - d, b + c) / 2
        return np.asarray(depths[:, None] / np.column_stack([even + uneven, abs(even - uneven)]))

    def stretch(self, points: ArrayLike) -> Vector:
        """(n,): how many times finer a card is seen one way than the other. From above, 1."""
        coarsest, finest = self.card_px(points).T + 1e-9
        return np.asarray(np.where(finest > 1e-9, finest / coarsest, np.inf))

    def around(self, points: ArrayLike, lengths: float) -> Region:
        """The part of the picture within so many card lengths of these pixels."""
        grown = self.to_table(points).reshape(-1, 1, 2) + corners_of((-1, -1, 1, 1)) * lengths
        return region_around(self.to_picture(grown).reshape(-1, 2), self.size_wh)

    def moved(self, movement: Vector) -> "Plane":
        """After a bump, which the 3x3 `movement` gives from the old pixels to the new."""
        return Plane(self.matrix @ np.linalg.inv(movement), self.size_wh)


def samples_of(region: Region, count: int = _SAMPLES) -> Vector:
    """(count * count, 2) pixels, spread evenly up to its edges."""
    across, down = np.linspace(region[:2], region[2:], count).T
    return np.dstack(np.meshgrid(across, down)).reshape(-1, 2)
