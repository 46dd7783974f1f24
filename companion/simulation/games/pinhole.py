"""The camera in three dimensions, for things that are not flat on the table."""

from math import atan2, hypot

import numpy as np

from companion.simulation.art.paint import Points
from companion.simulation.games.motion import Spot

# From straight above, a view does not tell its lens. This one is 47 degrees wide.
_FOCAL_WIDTHS = 1.15


class Pinhole:
    """The pinhole camera that gives a view of the table. Its axis meets the picture's centre."""

    def __init__(self, view: Points, size_wh: tuple[int, int]) -> None:
        self._size_wh = width, height = size_wh
        centring = np.array([(1, 0, -width / 2), (0, 1, -height / 2), (0, 0, 1)])
        x, y, origin = (centring @ view / view[2, 2]).T
        # The table's two axes are at right angles and equally long, which fixes the focal length.
        flat = np.array([x[:2] @ y[:2], x[:2] @ x[:2] - y[:2] @ y[:2]])
        deep = np.array([x[2] * y[2], x[2] ** 2 - y[2] ** 2])
        tilted = np.abs(deep).max() > 1e-8
        focal = np.sqrt(-(flat @ deep) / (deep @ deep)) if tilted else _FOCAL_WIDTHS * width
        lens = np.diag([focal, focal, 1])
        x, y, origin = (np.linalg.solve(lens, axis) for axis in (x, y, origin))
        x, y, origin = (axis / np.linalg.norm(x) for axis in (x, y, origin))
        to_camera = np.column_stack([x, y, -np.cross(x, y), origin])
        self._matrix = np.linalg.inv(centring) @ lens @ to_camera
        self.eye: Points = -np.linalg.solve(to_camera[:, :3], origin)

    def depths(self, points: Points) -> Points:
        """How far in front of the lens (n, 3) points are, in card lengths."""
        return np.asarray(points @ self._matrix[2, :3] + self._matrix[2, 3])

    def pixels(self, points: Points) -> Points:
        seen = points @ self._matrix[:, :3].T + self._matrix[:, 3]
        return np.asarray(seen[:, :2] / seen[:, 2:])

    def before_the_lens(self, over: Points, nearness: float) -> Spot:
        """Facing the camera, this share of the way to it from a point of the table."""
        x, y, height = np.append(over, 0) * (1 - nearness) + self.eye * nearness
        to_x, to_y, up = self.eye - (x, y, height)
        return Spot(x, y, atan2(-to_x, to_y), height, atan2(hypot(to_x, to_y), up))
