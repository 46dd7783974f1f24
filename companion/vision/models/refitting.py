"""Second looks at doubtful indices.

Most misreadings come from a poor fit, not from poor print. So the finder is shown each doubtful
index again, turned and enlarged, and the fits that the reader makes most sense of count most.
"""

import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.models.finder import Finder
from companion.vision.models.windows import Window

_PATCH_PX = 96
# The index's height in each look's patch, and how far it is turned there, in radians.
_LOOKS = ((30.0, 0.0), (38.0, 2.3))
# A find this near the patch's middle, in index heights, is the same index.
_NEAR = 0.33


def refit(finder: Finder, window: Window, keypoints: Vector) -> tuple[Vector, Vector]:
    """For (n, 3, 2) keypoints, new ones (n, looks, 3, 2) and their scores (n, looks).

    A look that finds nothing keeps the old keypoints, and scores zero. A patch shows too little of
    a card to say where its centre is, so that stays too.
    """
    points = keypoints[..., 0] + 1j * keypoints[..., 1]
    middles, downs = points[:, :2].mean(axis=1), points[:, 1] - points[:, 0]
    steps = downs[:, None] / [1j * height * np.exp(1j * turn) for height, turn in _LOOKS]
    origins = middles[:, None] - steps * (1 + 1j) * _PATCH_PX / 2
    places = zip(origins.flat, steps.flat, strict=True)
    patches = [window.patch(origin, step, _PATCH_PX) for origin, step in places]
    found, scores = finder.every_cell(patches)
    found = (found[..., 0] + 1j * found[..., 1]).reshape(*steps.shape, -1, 3)
    found = origins[..., None, None] + steps[..., None, None] * found

    off_centre = np.abs(found[..., :2].mean(axis=-1) - middles[:, None, None])
    scores = scores.reshape(off_centre.shape) * (off_centre < _NEAR * np.abs(downs)[:, None, None])
    spans = found[..., 1] - found[..., 0]
    best = np.take_along_axis(spans, scores.argmax(axis=2)[..., None], axis=2)
    weights = scores**3 * (np.abs(spans - best) < 0.5 * np.abs(best))
    fitted = (weights[..., None] * found).sum(axis=2) + 1e-6 * points[:, None]
    fitted /= weights.sum(axis=2)[..., None] + 1e-6
    fitted[..., 2] = points[:, 2:]
    return np.stack([fitted.real, fitted.imag], axis=-1), scores.max(axis=2)
