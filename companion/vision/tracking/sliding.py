"""Whether a pile slid to its place. One that is laid comes in a hand all the way."""

import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import OUTSIDE, UNSURE, Cells, blobs, could_be_a_hand, grown

WATCHED_S = -0.9, 0.45
"""Before and after the pile came."""

# It is on its way between the first two times. Its place is bare at the third, if it is really new.
_ON_ITS_WAY_S, _JUST_BEFORE_S = (-0.55, 0.15), -0.35
# From this time until it came, what seems a hand at its place may be its own blur.
_ARRIVING_S = -0.15
# A hand that carries it is seen to move within this of any moment on its way.
_CARRYING_S = 0.35
# In card lengths: labels are taken this far round the place, at points this far apart.
_WATCHED, _STEP = 2.4, 0.1
# In card lengths: the length of its way, and how far from cards a hand that holds them may seem.
_WAY, _HOLDING = 1.5, 0.8
# In square card lengths. Less than the first is the mask wavering. Less than the second is a blur,
# and may be neither the hand nor the face that it seems.
_BLUR_AREA, _PLAIN_AREA = 0.1, 0.3
# Before it came, its way showed a face for less than the first share of the time, and the table for
# more than the second. A hand that is at a point for more than the third is resting there.
_CROSSED_SHARE, _BARE_SHARE, _RESTING_SHARE = 0.35, 0.5, 0.8
# The mask may take a blurred pile for any of these.
_BLURS = Surface.FACE, Surface.BACK, Surface.HAND, UNSURE

_LINE = np.arange(-_WATCHED, _WATCHED, _STEP)
AROUND = np.dstack(np.meshgrid(_LINE, _LINE))
_DISTANCES = np.linalg.norm(AROUND, axis=2)
_IN_REACH = _DISTANCES < _HOLDING


def came_alone(
    labels: Vector, times: Vector, bare_s: float | None, *, on_a_back: bool = False
) -> bool:
    """For the labels `AROUND` a place, in looks timed from when a pile came there.

    It was seen on its way, and no hand laid it. A hand that then comes to it may have caught it.
    A hand need hardly move to turn a pile over, so any will do for one that came `on_a_back`.
    """
    if not (times < _ON_ITS_WAY_S[0]).any():
        return False
    before = labels[times < 0]
    way = (before == Surface.FACE).mean(axis=0) < _CROSSED_SHARE
    way &= ((before == Surface.TABLE).mean(axis=0) > _BARE_SHARE) & (labels[-1] == Surface.TABLE)
    way &= _DISTANCES < _WAY
    if _a_hand_came(labels, times, even_at_rest=on_a_back):
        then = np.abs(times - times[len(before) - 1]) < _CARRYING_S
        return _is_in_no_hand(before[-1], way, _moving_hands(labels[then]))
    signs = _BLURS if bare_s is not None and bare_s > _JUST_BEFORE_S else (Surface.FACE,)
    passing = np.isin(labels[(_ON_ITS_WAY_S[0] < times) & (times < _ON_ITS_WAY_S[1])], signs)
    return bool(((passing & way).sum(axis=(1, 2)) >= _points(_BLUR_AREA)).any())


def _a_hand_came(labels: Vector, times: Vector, *, even_at_rest: bool) -> bool:
    """Or one may have, beyond the picture's edge."""
    hands = labels == Surface.HAND
    resting = grown(hands.mean(axis=0) > _RESTING_SHARE) & (not even_at_rest)
    is_blurred = (times > _ARRIVING_S) & (times < 0)
    moved = hands[(times > _ON_ITS_WAY_S[0]) & ~is_blurred] & ~resting
    found = (hand for each in moved for hand in blobs(each, _points(_PLAIN_AREA)))
    return OUTSIDE in labels[-1, _IN_REACH] or any(hand[_IN_REACH].any() for hand in found)


def _moving_hands(labels: Vector) -> Cells:
    """Where one came or went in these looks, or may have beyond the picture's edge."""
    resting = grown(could_be_a_hand(labels).min(axis=0))
    plainly = blobs((labels == Surface.HAND).any(axis=0) & ~resting, _points(_BLUR_AREA))
    return np.asarray(np.logical_or.reduce([(labels == OUTSIDE).any(axis=0), *plainly]))


def _is_in_no_hand(labels: Vector, way: Cells, moving: Cells) -> bool:
    """A hand that holds a face on its way is beside it, and moves with it."""
    signs = [grown(each, round(_HOLDING / _STEP)) for each in (could_be_a_hand(labels), moving)]
    faces = blobs(way & (labels == Surface.FACE), _points(_PLAIN_AREA))
    return any(not sign[face].any() for face in faces for sign in signs)


def _points(area: float) -> int:
    return round(area / _STEP**2)
