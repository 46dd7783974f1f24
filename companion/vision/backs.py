"""The YOLO model that finds face-down piles and jokers, on a smaller copy of the picture."""

from pathlib import Path

import numpy as np

from companion.vision.finder import WORKING_INDEX_PX, PoseNetwork
from companion.vision.sightings import Corner, Patch, Picture, Vector

# Whole cards are found best at the scale that would make an index this tall.
_WORKING_INDEX_PX = 14.0
# With no face-up card to measure by, the picture is searched with its longer side at these lengths.
_SEARCH_SIDES_PX = (256, 512, 832)
_MAX_SIDE_PX = 1600
_MIN_SCORE = 0.3
# Sure enough to measure the cards by.
_SIZING_CHANCE = 0.9


class BackFinder:
    def __init__(self, file: Path) -> None:
        self._network = PoseNetwork(file)

    def find(
        self, picture: Picture, index_scale: float | None, corners: list[Corner]
    ) -> tuple[list[Patch], list[Patch]]:
        """Backs and jokers. Their size comes from the finder's scale, or from the cards read."""
        side = max(picture.shape[:2])
        heights = [corner.height for corner in corners if corner.confidence > _SIZING_CHANCE]
        if index_scale:
            scales = [index_scale * _WORKING_INDEX_PX / WORKING_INDEX_PX]
        elif heights:
            scales = [min(_WORKING_INDEX_PX / float(np.median(heights)), _MAX_SIDE_PX / side)]
        else:
            scales = [length / side for length in _SEARCH_SIDES_PX]
        return _one_each(np.vstack([self._pass(picture, scale) for scale in scales]))

    def _pass(self, picture: Picture, scale: float) -> Vector:
        """(n, 6): left, top, right, bottom, then the scores as a back and as a joker."""
        cells, to_picture = self._network.on_picture(picture, scale)
        things = cells[:, np.maximum(cells[5], cells[6]) > _MIN_SCORE].T
        centres, halves = things[:, :2] * to_picture, things[:, 2:4] * to_picture / 2
        return np.hstack([centres - halves, centres + halves, things[:, 5:7]])


def _one_each(boxes: Vector) -> tuple[list[Patch], list[Patch]]:
    """A box that is mostly inside a better one, or around it, is the same thing."""
    found: tuple[list[Patch], list[Patch]] = [], []
    rest = boxes[np.argsort(-boxes[:, 4:].max(axis=1))]
    while len(rest):
        best = rest[0]
        found[int(best[4:].argmax())].append(Patch(best[:4], float(best[4:].max())))
        sides = np.minimum(rest[:, 2:4], best[2:4]) - np.maximum(rest[:, :2], best[:2])
        areas = (rest[:, 2:4] - rest[:, :2]).prod(axis=1)
        rest = rest[1:][(sides.clip(0).prod(axis=1) < 0.5 * np.minimum(areas, areas[0]))[1:]]
    return found
