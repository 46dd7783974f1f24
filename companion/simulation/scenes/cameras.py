"""Where a family's camera stands, and what it sees of their table. Lengths are in card lengths."""

from enum import Enum
from math import atan2, cos, hypot, radians, sin, tan

import cv2
import numpy as np

from companion.simulation.art.paint import Pixels, Points, Rng, blend, polygon, project
from companion.simulation.scenes.canvas import overhead_view

# The angle across the picture, from the narrowest webcam to the widest.
LENSES_DEG = (60.0, 80.0)
USUAL_LENS_DEG = 70.0
USUAL_TILT_DEG = 6.0
MOST_TILT_FROM_ABOVE_DEG = 15.0

_CARD_CM = 8.8
_LAPTOP_UP, _LAPTOP_BACK = 23 / _CARD_CM, 52 / _CARD_CM
# From above, a table 1 m wide fills the picture: cards are 170 px long at 1080p.
_TABLE_WIDTH = 1920 / 170
_DISTANCE_ABOVE = 13.0
# A low camera stands as near as it can while it sees this corner of the nearest row of piles.
_NEAREST_CORNER = (5.5, 2.9)
# Left, far, right and near edges. A laptop stands at the end of a table, and so on it.
_EDGES = (-6.2, -3.6, 6.2, 3.6)
_LAPTOP_EDGES = (-4.0, -5.0, 4.0, 4.6)


class Viewpoint(Enum):
    ABOVE = "from above"
    AT_45 = "45 degrees"
    AT_60 = "60 degrees"
    AT_70 = "70 degrees"
    LAPTOP = "a laptop on the table"


_TILTS_DEG = {Viewpoint.AT_45: 45, Viewpoint.AT_60: 60, Viewpoint.AT_70: 70}


def view_from(
    viewpoint: Viewpoint,
    size_wh: tuple[int, int],
    lens_deg: float = USUAL_LENS_DEG,
    tilt_from_above_deg: float = USUAL_TILT_DEG,
) -> Points:
    """The homography from the table to the picture of a camera that is aimed at the middle."""
    if viewpoint is Viewpoint.ABOVE:
        tilt = radians(tilt_from_above_deg)
        nearness = 1 / (1 - sin(tilt) * _NEAREST_CORNER[1] / _DISTANCE_ABOVE)
        zoom = min(1.0, 1.05 / nearness, 1.06 / (nearness * cos(tilt)))
        return overhead_view(size_wh, size_wh[0] / _TABLE_WIDTH * zoom, tilt, _DISTANCE_ABOVE)
    if viewpoint is Viewpoint.LAPTOP:
        return pinhole_view(size_wh, lens_deg, _LAPTOP_UP, _LAPTOP_BACK)
    tilt = radians(_TILTS_DEG[viewpoint])
    distance = _NEAREST_CORNER[0] / tan(radians(lens_deg) / 2) + _NEAREST_CORNER[1] * sin(tilt)
    return pinhole_view(size_wh, lens_deg, distance * cos(tilt), distance * sin(tilt))


def pinhole_view(size_wh: tuple[int, int], lens_deg: float, up: float, back: float) -> Points:
    """For a lens that is `up` above the table and `back` from its middle, at which it is aimed."""
    focal_px, distance = size_wh[0] / 2 / tan(radians(lens_deg) / 2), hypot(up, back)
    return overhead_view(size_wh, focal_px / distance, atan2(back, up), distance)


def table_in_a_room(surface: Pixels, view: Points, viewpoint: Viewpoint, rng: Rng) -> Pixels:
    """The empty table as the camera sees it. From above, its surface fills the picture."""
    if viewpoint is Viewpoint.ABOVE:
        return surface
    left, far, right, near = _LAPTOP_EDGES if viewpoint is Viewpoint.LAPTOP else _EDGES
    corners = project(view, [(left, far), (right, far), (right, near), (left, near)])
    size = surface.shape[1], surface.shape[0]
    extent = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * np.array(size, np.float32)
    matrix = cv2.getPerspectiveTransform(extent, corners.astype(np.float32))
    top = cv2.warpPerspective(cv2.blur(surface, (2, 4)), matrix, size, borderMode=1)
    picture, mask = draw_room(rng, size), np.zeros(top.shape[:2], np.uint8)
    polygon(mask, corners, (255,))
    blend(picture, top, mask)
    return picture


def draw_room(rng: Rng, size_wh: tuple[int, int]) -> Pixels:
    """Walls, doors and furniture, a little out of focus."""
    room = np.full((90, 160, 3), rng.uniform(70, 190) + rng.normal(0, 8, 3), np.uint8)
    for _ in range(14):
        x, y, width, height = rng.integers((-20, -20, 6, 8), (160, 90, 50, 70)).tolist()
        colour = (rng.uniform(30, 210) + rng.normal(0, 16, 3)).tolist()
        cv2.rectangle(room, (x, y, width, height), colour, -1)
    return cv2.resize(room, size_wh)
