"""Finds the table's plane from the cards: the camera through which they all look alike.

Every card has one size, and its index lies at one place on it. A face-down pile has that size too.
"""

from collections.abc import Callable, Sequence
from math import hypot, log, radians, tan

import numpy as np

from companion.vision.models.detections import BACK_SIDE, Corner, Vector
from companion.vision.models.windows import mapped, scaling
from companion.vision.reading.plane import Plane
from companion.vision.reading.sight import USUAL_INDEX, Sight

# In card lengths, measured on 16 decks: how far a standard index's top and its middle lie along
# and across the card from the centre. A taller index is also nearer the centre.
_INDEX_TOP = 0.466
_INDEX_ACROSS = 0.286
_ACROSS_PER_HEIGHT = -0.22
# A webcam's focal length, in lengths of the picture's longer side: a lens 70 degrees wide.
_USUAL_FOCAL = 0.5 / tan(radians(35))
# With no card to measure by, the picture is taken to be this many card lengths wide.
_USUAL_SPAN = 12.0
# Tilts in degrees, and where the cards then are: a lid tipped forward, and one nearly upright.
_LOW_CAMERAS = ((66.0, 0.5), (82.0, 0.8))
# What is fitted, and how far each usually strays from where it is expected: the camera's tilt
# forwards and sideways in radians; the logs of its focal length, of the cards' size in the picture
# and of the index's height; and how far the index lies across the card.
_SPREADS = np.array([0.6, 0.05, 0.12, 5.0, 0.25, 0.02])
# The fit starts from the best of these tilts and changes of size. None is level, since from
# straight above foreshortening has no slope to follow.
_STARTS = [(tilt, size) for tilt in (0.3, 0.7, 1.0, 1.2) for size in (0.0, 0.2, 0.4)]
# The models' errors. For an index: its height and its distance from the card's centre, as logs, and
# its bearing from there in radians. Both ends of a card give that centre far better than one.
_ONE_END_ERRORS = (0.08, 0.08, 0.14)
_BOTH_ENDS_ERRORS = (0.08, 0.025, 0.06)
# The box around a face-down pile, as the pile turns from 45 degrees to square: the log of its
# proportions, and its side in card lengths. Then the error of either log.
_BOX_PROPORTIONS = (0.0, 0.155, 0.233, 0.33)
_BOX_SIDES = (1.24, 1.12, 1.01, 0.87)
_BACK_ERROR = 0.08
# Only what is this sure is measured.
SURE_CHANCE = 0.8
# Two ends of a card point to within this share of their distance of the point between them.
_SAME_CENTRE = 0.2
# A measure this many errors out counts for half: it may be of a card in a hand.
_OUTLYING = 2.0
_MAX_STEPS = 12
_MAX_STEP = 0.35
_SETTLED_STEP = 0.004
_NUDGE = 1e-4


def guess_plane(size_wh: tuple[int, int], tilt_deg: float = 0.0, row: float = 0.5) -> Sight:
    """A webcam that sees a whole game, whose middle is at this share of the picture's height."""
    camera, middle = np.array([[radians(tilt_deg), 0, 0, 0]]), np.multiply(size_wh, (0.5, row))
    return Sight(_anchored(_matrices(camera, size_wh, middle)[0], size_wh, middle))


def low_guesses(size_wh: tuple[int, int]) -> list[Sight]:
    return [guess_plane(size_wh, *camera) for camera in _LOW_CAMERAS]


def fit_plane(
    corners: Sequence[Corner],
    backs: Sequence[Vector],
    size_wh: tuple[int, int],
    origin: Vector | None = None,
) -> Sight | None:
    """From indices and from boxes (4, 2) around backs, in pixels. None if nothing is sure.

    The table's origin is put at the pixel `origin`, or else among the cards.
    """
    indices, errors = _indices([c for c in corners if c.confidence > SURE_CHANCE])
    boxes = np.reshape(backs, (-1, 4, 2))
    points = np.vstack([indices.reshape(-1, 2), boxes.reshape(-1, 2)])
    if not len(points):
        return None
    pivot, rays = np.median(points, axis=0), np.column_stack([points, np.ones(len(points))]).T

    def misfits(guesses: Vector) -> Vector:
        x, y, depth = (_matrices(guesses, size_wh, pivot) @ rays).transpose(1, 0, 2)
        flat = (x + 1j * y) / np.maximum(depth, 0.02)
        split = 3 * len(indices)
        of_indices = _index_misfits(flat[:, :split].reshape(len(guesses), -1, 3), guesses) / errors
        of_backs = _back_misfits(flat[:, split:].reshape(len(guesses), -1, 4)) / _BACK_ERROR
        return np.hstack([each.reshape(len(guesses), -1) for each in (of_indices, of_backs)])

    sides_px = [
        *np.hypot(*(indices[:, 2] - indices[:, 0]).T) / hypot(_INDEX_TOP, _INDEX_ACROSS),
        *np.hypot(*(boxes[:, 2] - boxes[:, 0]).T) / hypot(BACK_SIDE, BACK_SIDE),
    ]
    size = log(max(1.0, float(np.median(sides_px))) * _USUAL_SPAN / max(size_wh))
    starts = np.zeros((len(_STARTS), len(_SPREADS)))
    starts[:, [0, 3]] = np.add(_STARTS, (0, size))
    best = _least_misfit(misfits, starts)
    matrix = _matrices(best[None], size_wh, pivot)[0]
    plane = _anchored(matrix, size_wh, pivot if origin is None else origin)
    return Sight(plane, USUAL_INDEX * float(np.exp(best[4])), support=len(indices) + len(boxes))


def size_of_back(wide: Vector, tall: Vector) -> Vector:
    """A face-down pile's length, from the sides of its box on the table."""
    usual = np.interp(np.abs(np.log(wide / tall)), _BOX_PROPORTIONS, _BOX_SIDES)
    return np.asarray(np.sqrt(wide * tall) / usual)


def _indices(corners: list[Corner]) -> tuple[Vector, Vector]:
    """(n, 3, 2): each one's top, bottom and card's centre. And (n, 3) errors."""
    points = np.reshape([(c.top, c.bottom, c.card_centre) for c in corners], (-1, 3, 2))
    errors = np.tile(_ONE_END_ERRORS, (len(corners), 1))
    names = np.array([corner.odds.argmax() for corner in corners])
    for one, other in np.argwhere(np.triu(names[:, None] == names, 1)):
        ends = corners[one], corners[other]
        between = (ends[0].middle + ends[1].middle) / 2
        reach = _SAME_CENTRE * hypot(*(ends[0].middle - ends[1].middle))
        if all(hypot(*(end.card_centre - between)) < reach for end in ends):
            points[[one, other], 2], errors[[one, other]] = between, _BOTH_ENDS_ERRORS
    return points, errors


def _index_misfits(flat: Vector, guesses: Vector) -> Vector:
    """(guesses, n, 3), for indices whose points on the table are complex numbers."""
    top, bottom, centre = flat.transpose(2, 0, 1)
    height = USUAL_INDEX * np.exp(guesses[:, 4:5])
    across = _INDEX_ACROSS + _ACROSS_PER_HEIGHT * (height - USUAL_INDEX) + guesses[:, 5:6]
    expected = _INDEX_TOP - height / 2 + 1j * across
    down, inwards = bottom - top + 1e-9, centre - (top + bottom) / 2 + 1e-9
    bearing = np.abs(np.angle(inwards / down)) - np.angle(expected)
    return np.dstack([np.log(np.abs(down) / height), np.log(np.abs(inwards / expected)), bearing])


def _back_misfits(flat: Vector) -> Vector:
    """(guesses, n, 2), for boxes whose corners on the table are complex numbers."""
    a, b, c, d = flat.transpose(2, 0, 1)
    wide, tall = np.abs(b + c - a - d) / 2 + 1e-9, np.abs((c + d - a - b).imag) / 2 + 1e-9
    too_long = np.maximum(np.abs(np.log(wide / tall)) - _BOX_PROPORTIONS[-1], 0)
    return np.dstack([too_long, np.log(size_of_back(wide, tall))])


def _least_misfit(misfits: Callable[[Vector], Vector], starts: Vector) -> Vector:
    """Gauss-Newton, with outliers weighed down and each value drawn towards zero."""
    costs = _OUTLYING**2 * np.log1p((misfits(starts) / _OUTLYING) ** 2).sum(axis=1)
    guess = starts[np.argmin(costs + np.square(starts / _SPREADS).sum(axis=1))]
    nudges = np.vstack([np.zeros(len(guess)), np.eye(len(guess)) * _NUDGE])
    for _ in range(_MAX_STEPS):
        nudged = misfits(guess + nudges)
        slopes = (nudged[1:] - nudged[0]) / _NUDGE
        weighted = slopes / (1 + (nudged[0] / _OUTLYING) ** 2)
        curvature = weighted @ slopes.T + np.diag(_SPREADS**-2)
        step = np.linalg.solve(curvature, weighted @ nudged[0] + guess / _SPREADS**2)
        longest = float(np.abs(step).max())
        guess = guess - step * _MAX_STEP / max(longest, _MAX_STEP)
        if longest < _SETTLED_STEP:
            break
    return np.asarray(guess)


def _matrices(cameras: Vector, size_wh: tuple[int, int], pivot: Vector) -> Vector:
    """(n, 3, 3), pixels to table, for cameras whose cards' size is given at the pixel `pivot`."""
    forwards, sideways, focal, size = cameras[:, :4].T
    side, zero = max(size_wh), np.zeros(len(cameras))
    # Rodrigues' formula, about an axis in the table's plane, so that the table is not turned.
    axis = np.array([(zero, zero, sideways), (zero, zero, -forwards), (-sideways, forwards, zero)])
    axis, angle = axis.transpose(2, 0, 1), np.hypot(forwards, sideways)[:, None, None] / np.pi
    turns = np.eye(3) + np.sinc(angle) * axis + np.sinc(angle / 2) ** 2 / 2 * axis @ axis
    turns[:, :, 2] *= _USUAL_FOCAL * np.exp(focal)[:, None]
    matrices = turns @ scaling(1 / side, np.divide(size_wh, -2 * side))
    matrices[:, 2] /= np.maximum(matrices[:, 2] @ (*pivot, 1), 0.01)[:, None]
    matrices[:, :2] *= _USUAL_SPAN * np.exp(-size)[:, None, None]
    return np.asarray(matrices)


def _anchored(matrix: Vector, size_wh: tuple[int, int], origin: Vector) -> Plane:
    return Plane(scaling(1, -mapped(matrix, origin)) @ matrix, size_wh)
