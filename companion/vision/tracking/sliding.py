"""Whether a pile slid to its place. One that is laid comes in a hand all the way."""

import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import OUTSIDE, Cells, blobs, could_be_a_hand, grown

# In card lengths: the way is watched this far round the place, at points this far apart.
_WATCHED, _STEP = 3.2, 0.1
# Before and after the pile came. It is on its way from this time on.
WATCHED_S, _ON_ITS_WAY_S = (-0.9, 0.45), -0.45
# Before it came, its way showed a face for less than the first share of the time, and the table for
# more than the second. A hand that is at a point for more than the third is resting there.
_CROSSED_SHARE, _BARE_SHARE, _RESTING_SHARE = 0.35, 0.5, 0.8
# In square card lengths. Less of a face, or of a hand, is the mask wavering.
_FACE_AREA, _HAND_AREA = 0.15, 0.05
# In card lengths: a hand holds cards from this far off, and lays them from within this.
_HOLDING, _LAYING = 0.45, 1.2

_LINE = np.arange(-_WATCHED, _WATCHED, _STEP)
AROUND = np.dstack(np.meshgrid(_LINE, _LINE))
_DISTANCES = np.linalg.norm(AROUND, axis=2)


def came_alone(labels: Vector, times: Vector, now: Vector) -> bool:
    """For the labels `AROUND` a place: in looks timed from when a pile came there, and now.

    A face was seen on its way. No hand moved as near, or else it was clear of all until it came.
    """
    if not len(before := labels[times < 0]):
        return False
    way = (before == Surface.FACE).mean(axis=0) < _CROSSED_SHARE
    way &= ((before == Surface.TABLE).mean(axis=0) > _BARE_SHARE) & (now == Surface.TABLE)
    late, hands = times > _ON_ITS_WAY_S, labels == Surface.HAND
    moved = hands[late] & ~grown(hands.mean(axis=0) > _RESTING_SHARE)
    edge = grown(now == OUTSIDE, _points(_HOLDING))

    def is_unattended(face: Cells) -> bool:
        reach = max(_LAYING, _DISTANCES[face].mean() + _HOLDING)
        areas = (moved & (reach > _DISTANCES)).sum(axis=(1, 2)) * _STEP**2
        return bool(reach < _WATCHED and areas.max() < _HAND_AREA)

    passing = (face for seen in labels[late & (times <= 0)] for face in _faces(seen, way))
    if any(is_unattended(face) and not edge[face].any() for face in passing):
        return True
    by_a_hand = grown(could_be_a_hand(before[-1]), _points(2 * _HOLDING))
    arriving = (face for face in _faces(before[-1], way) if _DISTANCES[face].min() < _LAYING)
    return any(not by_a_hand[face].any() for face in arriving)


def _faces(labels: Vector, way: Cells) -> list[Cells]:
    return blobs(way & (labels == Surface.FACE), round(_FACE_AREA / _STEP**2))


def _points(lengths: float) -> int:
    return round(lengths / _STEP)
