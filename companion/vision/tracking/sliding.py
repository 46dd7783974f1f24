"""Whether a pile slid to its place. One that is laid comes in a hand all the way."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import Cells, blobs, could_be_a_hand

# In card lengths: the way is watched this far round the place, at points this far apart.
_WATCHED, _STEP = 3.8, 0.1
# Before and after the pile came. It is on its way from this time on.
WATCHED_S, _ON_ITS_WAY_S = (-0.9, 0.25), -0.45
# Before it came, its way showed a face for less than the first share of the time, and the table for
# more than the second.
_CROSSED_SHARE, _BARE_SHARE = 0.35, 0.5
# In card lengths: so much of a face, this far from any hand, draws so much nearer to the place from
# one look to the next, and ends this near.
_LEAST_AREA, _CLEAR_OF_HANDS, _LEAST_STEP, _NEAR = 0.25, 0.45, 0.2, 1.5
# It goes no further than this many times what it gains, and so many card lengths a second.
_DETOUR, _FASTEST = 1.4, 20.0
# A face that is lost for longer than this is not known to be the same.
_LOST_S = 0.35

_LINE = np.arange(-_WATCHED, _WATCHED, _STEP)
AROUND = np.dstack(np.meshgrid(_LINE, _LINE))


def came_alone(labels: Vector, times: Vector, now: Vector) -> bool:
    """For the labels `AROUND` a place: in looks timed from when a pile came there, and now."""
    if not len(before := labels[times < 0]):
        return False
    way = (before == Surface.FACE).mean(axis=0) < _CROSSED_SHARE
    way &= (before == Surface.TABLE).mean(axis=0) > _BARE_SHARE
    late = times > _ON_ITS_WAY_S
    faces = (_lone_faces(seen, way) for seen in labels[late])
    looks = {at: found for at, found in zip(times[late], faces, strict=True) if found}
    # A fast pile, or a slow camera, leaves one sighting: in the last look before it came.
    last = _lone_faces(labels[times <= 0][-1], way & (now != Surface.FACE))
    return any(abs(face) < _NEAR for face in last) or any(
        _draws_near(start, end, ended - started)
        for started, ended in pairwise(looks)
        for start, end in _paired(looks[started], looks[ended])
    )


def _lone_faces(labels: Vector, way: Cells) -> list[complex]:
    gaps = cv2.distanceTransform((~could_be_a_hand(labels)).view(np.uint8), cv2.DIST_L2, 3)
    faces = blobs(way & (labels == Surface.FACE), round(_LEAST_AREA / _STEP**2))
    clear = (face for face in faces if gaps[face].min() > _CLEAR_OF_HANDS / _STEP)
    return [complex(*AROUND[face].mean(axis=0)) for face in clear]


def _paired(starts: list[complex], ends: list[complex]) -> Iterator[tuple[complex, complex]]:
    """A face in one look is the same in the next if each is the other's nearest."""
    gaps = np.abs(np.subtract.outer(starts, ends))
    for n, nearest in enumerate(gaps.argmin(axis=1)):
        if gaps[:, nearest].argmin() == n:
            yield starts[n], ends[nearest]


def _draws_near(start: complex, end: complex, seconds: float) -> bool:
    gain = abs(start) - abs(end)
    is_straight = abs(end - start) < min(_DETOUR * gain, _FASTEST * seconds)
    return gain > _LEAST_STEP and abs(end) < _NEAR and is_straight and seconds < _LOST_S
