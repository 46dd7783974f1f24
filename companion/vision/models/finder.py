"""The first YOLO stage: where the corner indices are, and which way up."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np

from companion.vision.models.detections import SAME_INDEX, Picture, Vector, Zoom
from companion.vision.models.grid_network import CellNetwork
from companion.vision.models.windows import Window

_OUTPUT_ROWS = 4 + 3 + 3 * 3
# Low, because the reader has the last word on an index.
_MIN_INDEX_SCORE = 0.12
# Sure enough to measure the cards by.
_SIZING_SCORE = 0.4
# Index heights that the model was trained on. Beyond them, another scale's find is preferred.
_TRAINED_INDEX_PX = (16, 56)
_HANDED_OVER_PX = 40
# A picture of unknown cards gets a glance with its longer side at this length, and a smaller one if
# it may be a close-up. It is then searched at whatever its indices need, between these limits.
_GLANCE_SIDE_PX = 640
_CLOSE_UP_SIDE_PX = 288
_SEARCH_SIDE_PX = 1088
_EMPTY_SEARCH_SIDE_PX = 1600
_MAX_SIDE_PX = 2880
# Bounds the work on a picture that is all print.
_MAX_CANDIDATES = 3000


@dataclass(frozen=True)
class Finds:
    """`keypoints` is (n, 3, 2): an index's top and bottom, and its card's centre."""

    keypoints: Vector
    scores: Vector

    def __add__(self, other: "Finds") -> "Finds":
        keypoints = np.concatenate([self.keypoints, other.keypoints])
        return Finds(keypoints, np.concatenate([self.scores, other.scores]))

    @property
    def heights(self) -> Vector:
        return np.asarray(np.hypot(*(self.keypoints[:, 1] - self.keypoints[:, 0]).T))

    def taller_than(self, height_px: float) -> "Finds":
        tall = self.heights > height_px
        return Finds(self.keypoints[tall], self.scores[tall])


class Finder:
    def __init__(self, file: Path) -> None:
        self._network = CellNetwork(file, _OUTPUT_ROWS)

    def find(self, window: Window, zoom: Zoom | None) -> Finds:
        """Search at the scale that suits the cards or, if that is not known, at several."""
        return _one_each(self._pass(window, zoom.for_indices)) if zoom else self._search(window)

    def every_cell(self, patches: list[Picture]) -> tuple[Vector, Vector]:
        """For n small pictures of one size: keypoints (n, cells, 3, 2) and scores (n, cells)."""
        cells = self._network.on_batch(patches).transpose(0, 2, 1)
        return cells[..., 7:].reshape(len(patches), -1, 3, 3)[..., :2], cells[..., 4]

    def _search(self, window: Window) -> Finds:
        side = max(window.size_wh)
        scale, most = _GLANCE_SIDE_PX / side, min(Zoom.MOST, _MAX_SIDE_PX / side)
        passes = [glance := self._pass(window, scale)]
        sure = glance.heights[glance.scores > _SIZING_SCORE]
        if not len(sure) or sure.max() * scale > _HANDED_OVER_PX:
            passes.append(self._pass(window, _CLOSE_UP_SIDE_PX / side))
        while True:
            finds = _one_each(reduce(Finds.__add__, passes))
            heights = finds.heights[finds.scores > _SIZING_SCORE]
            wanted = _EMPTY_SEARCH_SIDE_PX / side
            if len(heights):
                small = float(np.percentile(heights, 15))
                wanted = max(Zoom.WORKING_INDEX_PX / small, _SEARCH_SIDE_PX / side)
            if min(wanted, most) < scale * 1.25:
                return finds
            scale = min(wanted, most)
            # A finer pass fits better whatever is not too large for it.
            passes = [each.taller_than(_HANDED_OVER_PX / scale) for each in passes]
            passes.append(self._pass(window, scale))

    def _pass(self, window: Window, scale: float) -> Finds:
        cells, to_picture = self._network.on_window(window, scale)
        indices = cells[:, cells[4] > _MIN_INDEX_SCORE].T
        keypoints = indices[:, 7:].reshape(-1, 3, 3)[..., :2]
        heights = np.hypot(*(keypoints[:, 1] - keypoints[:, 0]).T).clip(1e-3)
        low, high = _TRAINED_INDEX_PX
        familiar = np.minimum(heights / low, high / heights).clip(0, 1)
        return Finds(keypoints * to_picture, indices[:, 4] * familiar)


def _one_each(finds: Finds) -> Finds:
    """Several cells report each index. Their weighted mean is closer than the best of them."""
    order = np.argsort(-finds.scores)[:_MAX_CANDIDATES]
    order = order[finds.scores[order] > _MIN_INDEX_SCORE]
    keypoints, scores, heights = finds.keypoints[order], finds.scores[order], finds.heights[order]
    ends = keypoints[:, :2, 0] + 1j * keypoints[:, :2, 1]
    middles, downs = ends.mean(axis=1), (ends[:, 1] - ends[:, 0]) / heights
    free = np.ones(len(order), bool)
    merged, best = [], []
    for first in range(len(order)):
        if not free[first]:
            continue
        near = np.flatnonzero(
            free & (np.abs(middles - middles[first]) < SAME_INDEX * heights[first])
        )
        free[near] = False
        weights = scores[near] ** 3 * (np.abs(downs[near] - downs[first]) < 0.5)
        merged.append(weights @ keypoints[near].reshape(-1, 6) / weights.sum())
        best.append(scores[first])
    return Finds(np.array(merged).reshape(-1, 3, 2), np.array(best))
