"""A piece of what a low camera sees: a cloth that slants away, its edges, and the room beyond."""

from math import cos

import cv2
import numpy as np

from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Rng, pick, polygon, resized
from companion.simulation.art.stock import load_stock
from companion.simulation.scenes.cameras import draw_room

_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
_PHOTOGRAPHED_SHARE = 0.55


def slanting(cloth: Pixels, tilt: float, shear: float, rng: Rng) -> Pixels:
    """`shear` is how far it leans, as it does at the sides of a wide lens."""
    side = len(cloth)
    x, y = _SQUARE.T
    widths = 1 + y * rng.uniform(0.1, 0.5)
    corners = np.column_stack([x * widths + shear * y * cos(tilt), y * cos(tilt)])
    flat, seen = (((each + 0.5) * side).astype(np.float32) for each in (_SQUARE, corners))
    matrix, soft = cv2.getPerspectiveTransform(flat, seen), cv2.blur(cloth, (1, 2))
    return cv2.warpPerspective(soft, matrix, (side, side), borderMode=cv2.BORDER_REFLECT)


def with_a_room(table: Pixels, art: Art, shear: float, rng: Rng) -> tuple[Pixels, Pixels]:
    """The picture, and a mask of the table's top in it."""
    side = len(table)
    if art.clutter and rng.random() < _PHOTOGRAPHED_SHARE:
        room = resized(load_stock(pick(rng, art.clutter)), side * rng.uniform(1, 2), side)
    else:
        room = draw_room(rng, (2 * side, side))
    room = cv2.blur(room[:, :side], (int(rng.integers(1, 5)),) * 2)
    far, near = rng.uniform(-0.1, 0.45), rng.uniform(0.68, 1.2)
    left, right = rng.uniform(-1.2, 0.2), rng.uniform(0.8, 2.2)
    corners = np.array([(left, far), (right, far), (right, near), (left, near)])
    corners[:, 0] += shear * (corners[:, 1] - 0.5)
    top = np.zeros((side, side), np.uint8)
    polygon(top, corners * side, (255,))
    return cv2.copyTo(table, top, room), top
