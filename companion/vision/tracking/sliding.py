"""Whether a pile slid to its place. One that is laid comes in a hand all the way."""

import cv2
import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import blobs

# In card lengths: the way is watched this far round the place, at points this far apart.
_WATCHED, _STEP = 3.8, 0.1
# Before and after the place was last bare. The pile is on its way for so long before.
WATCHED_S, _ON_ITS_WAY_S = (-0.9, 0.4), 0.35
# A place that a face only crosses shows it for less than the first share of that time, and the
# table for more than the second.
_CROSSED_SHARE, _BARE_SHARE = 0.35, 0.5
# In card lengths: so much of a face, this near to the place, and this far from any hand.
_LEAST_AREA, _NEAR, _CLEAR_OF_HANDS = 0.35, 3.0, 0.55

_LINE = np.arange(-_WATCHED, _WATCHED, _STEP)
AROUND = np.dstack(np.meshgrid(_LINE, _LINE))


def came_alone(labels: Vector, times: Vector, now: Vector) -> bool:
    """For the labels `AROUND` a place: in looks timed from when it was last bare, and now."""
    crossed = ((labels == Surface.FACE).mean(axis=0) < _CROSSED_SHARE) & (now != Surface.FACE)
    crossed &= (labels == Surface.TABLE).mean(axis=0) > _BARE_SHARE
    for seen in labels[(times > -_ON_ITS_WAY_S) & (times <= 0)]:
        gaps = cv2.distanceTransform((seen != Surface.HAND).view(np.uint8), cv2.DIST_L2, 3) * _STEP
        for face in blobs(crossed & (seen == Surface.FACE), round(_LEAST_AREA / _STEP**2)):
            if np.hypot(*AROUND[face].mean(axis=0)) < _NEAR and gaps[face].min() > _CLEAR_OF_HANDS:
                return True
    return False
