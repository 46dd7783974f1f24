"""Whether a pile slid to its place. One that is laid comes in a hand, which then lets go."""

import cv2
import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import OUTSIDE, UNSURE, Cells, blobs, could_be_a_hand, grown

WATCHED_S = -0.9, 0.45
"""Before and after the pile came."""

# It is on its way between these times.
_ON_ITS_WAY_S = -0.5, 0.15
# A hand that brings it comes or goes after this time.
_LAYING_S = -0.25
# In card lengths: labels are taken this far round the place, at points this far apart.
_WATCHED, _STEP = 2.4, 0.1
# In card lengths: the length of its way, and how far a hand may seem to be from cards that it
# carries, and from the edge of those that it lays.
_WAY, _CARRYING, _LAYING = 1.5, 0.8, 1.0
# In square card lengths. Less than the first is the mask wavering, and a face needs the second to
# outweigh a hand that came too.
_LEAST_AREA, _FACE_AREA = 0.1, 0.3
# Before it came, its way showed a face for less than the first share of the time, and the table for
# more than the second. More than the third of a bare place shows the table.
_CROSSED_SHARE, _CLEAR_SHARE, _BARE_SHARE = 0.35, 0.5, 0.6
# The mask may take a blurred pile for any of these.
_BLURS = Surface.FACE, Surface.BACK, Surface.HAND, UNSURE

_LINE = np.arange(-_WATCHED, _WATCHED, _STEP)
AROUND = np.dstack(np.meshgrid(_LINE, _LINE))
_DISTANCES = np.linalg.norm(AROUND, axis=2)


def came_alone(labels: Vector, times: Vector, outline: Vector, *, on_a_back: bool = False) -> bool:
    """For the labels `AROUND` a pile with this outline, in looks timed from when it came.

    It was seen on its way, and no hand came with it or let go of it. A hand need hardly move to
    turn a pile over, so any will do for one that came `on_a_back`.
    """
    if not (times < _ON_ITS_WAY_S[0]).any():
        return False
    way, gaps = _way(labels, times), _gaps_to(outline)
    hands = labels[times > _LAYING_S] == Surface.HAND
    moving = hands.any(axis=0) & ~grown(hands.all(axis=0))
    # Until it is down, what seems a hand may be its own blur.
    laying = hands.any(axis=0) if on_a_back else moving & _arms(labels[times >= 0])
    # The mask wavers along a resting arm, so a hand counts for less the further off it is.
    is_laid = _is_plain(laying * (1 - gaps / _LAYING).clip(0))
    coming = labels[(_ON_ITS_WAY_S[0] < times) & (times < _ON_ITS_WAY_S[1])]
    # One that has covered it for longer than a blur does can lift between two looks.
    lifted = ((coming == Surface.HAND) & (labels[-1] != Surface.HAND))[:, gaps == 0]
    is_laid |= bool(np.count_nonzero(lifted.mean(axis=1) > _BARE_SHARE) > 1)
    if is_laid or OUTSIDE in labels[-1, _DISTANCES < _CARRYING]:
        return _is_in_no_hand(labels[times < 0][-1], way, moving)
    if not any(map(_is_bare, coming[:, gaps == 0])):
        return any(map(_is_plain, (coming == Surface.FACE) & way))
    # A hand that rests at its place may hide its way.
    is_screened = _is_plain(hands.all(axis=0)[gaps == 0])
    return is_screened or any(map(_is_plain, np.isin(coming, _BLURS) & way))


def _way(labels: Vector, times: Vector) -> Cells:
    """The open table round its place, on which it can be seen to pass."""
    before = labels[times < 0]
    is_clear = (before == Surface.TABLE).mean(axis=0) > _CLEAR_SHARE
    is_clear &= (before == Surface.FACE).mean(axis=0) < _CROSSED_SHARE
    return np.asarray(is_clear & (labels[-1] == Surface.TABLE) & (_DISTANCES < _WAY))


def _is_bare(labels: Vector) -> bool:
    """As far as no hand hides it."""
    bare = np.isin(labels[labels != Surface.HAND], (Surface.TABLE, UNSURE))
    return _is_plain(bare) and bool(bare.mean() > _BARE_SHARE)


def _is_plain(points: Vector) -> bool:
    return bool(points.sum() >= _points(_LEAST_AREA))


def _arms(labels: Vector) -> Cells:
    """Where any of these looks shows one. Cards can pass for a hand, but reach no further."""
    found = ((blob, each) for each in labels for blob in blobs(could_be_a_hand(each)))
    arms = (blob & (each == Surface.HAND) for blob, each in found if _DISTANCES[blob].max() > _WAY)
    return np.asarray(np.logical_or.reduce([np.zeros(_DISTANCES.shape, bool), *arms]))


def _is_in_no_hand(labels: Vector, way: Cells, moving: Cells) -> bool:
    """A hand that holds a face on its way is beside it, and moves with it."""
    plainly = np.logical_or.reduce([labels == OUTSIDE, *blobs(moving, _points(_LEAST_AREA))])
    signs = [grown(each, round(_CARRYING / _STEP)) for each in (could_be_a_hand(labels), plainly)]
    faces = blobs(way & (labels == Surface.FACE), _points(_FACE_AREA))
    return any(not sign[face].any() for face in faces for sign in signs)


def _gaps_to(outline: Vector) -> Vector:
    """How far each point is outside it."""
    outside = np.ones(_DISTANCES.shape, np.uint8)
    cv2.fillConvexPoly(outside, ((outline + _WATCHED) / _STEP).round().astype(np.int32), (0,))
    return np.asarray(cv2.distanceTransform(outside, cv2.DIST_L2, 3) * _STEP)


def _points(area: float) -> int:
    return round(area / _STEP**2)
