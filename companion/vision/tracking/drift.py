"""How far the camera has been bumped."""

import cv2
import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.tracking.thumbnail import Thumbnail

# Fewer features than this can agree by chance, or belong to one pile that was slid along.
_MIN_AGREEING = 25
_MIN_AGREEING_SHARE = 0.4
_MIN_SPAN = 0.3
# In the small copy's pixels. Less than this is a tremble.
_MIN_SHIFT_PX = 0.5


def camera_movement(before: Thumbnail, after: Thumbnail, size_wh: tuple[int, int]) -> Vector | None:
    """The 3x3 map from the old frame's pixels to the new one's, if the whole scene has moved."""
    orb = cv2.ORB.create(600, edgeThreshold=15, patchSize=21)
    (old, old_marks), (new, new_marks) = (
        orb.detectAndCompute(t.grey, None) for t in (before, after)
    )
    if min(len(old), len(new)) < _MIN_AGREEING:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_marks, new_marks)
    if len(matches) < _MIN_AGREEING:
        return None
    starts = np.array([old[match.queryIdx].pt for match in matches])
    ends = np.array([new[match.trainIdx].pt for match in matches])
    affine, agreeing = cv2.estimateAffinePartial2D(starts, ends, ransacReprojThreshold=2)
    if affine is None or agreeing.sum() < max(_MIN_AGREEING, _MIN_AGREEING_SHARE * len(matches)):
        return None
    starts = starts[agreeing.ravel() > 0]
    shifts = starts @ affine[:, :2].T + affine[:, 2] - starts
    small_wh = before.grey.shape[::-1]
    if np.hypot(*shifts.T).mean() < _MIN_SHIFT_PX or np.ptp(starts, axis=0).max() < _MIN_SPAN * max(
        small_wh
    ):
        return None
    enlarge = np.diag([*np.divide(size_wh, small_wh), 1])
    return np.asarray(enlarge @ np.vstack([affine, (0, 0, 1)]) @ np.linalg.inv(enlarge))
