"""The first YOLO stage: where the corner indices are, and which way up."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np

from companion.vision.models.bare_table import printed_regions
from companion.vision.models.detections import SAME_INDEX, Picture, Vector, Zoom, card_length
from companion.vision.models.grid_network import STRIDE_PX, CellNetwork, in_whole_cells
from companion.vision.models.runtime import CORES, HELPERS
from companion.vision.models.windows import Window

_OUTPUT_ROWS = 4 + 3 + 3 * 3
# Low, because the reader has the last word on an index.
_MIN_INDEX_SCORE = 0.12
# Sure enough to measure the cards by.
_SIZING_SCORE = 0.4
# No other print gives plenty of finds with this score.
_PLAIN_SCORE = 0.6
# Index heights that the model was trained on. Beyond them, another scale's find is preferred.
_TRAINED_INDEX_PX = (16, 56)
_HANDED_OVER_PX = 40
# A picture of unknown cards is searched with its longer side at this length, which suits a whole
# table. Unless that shows plenty of indices and no large one, it may be a close-up, and gets
# smaller looks. Small indices, or none, get larger ones.
_SEARCH_SIDE_PX = 1184
_PLENTY = 12
_CLOSE_UP_SIDES_PX = (640, 288)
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

    @property
    def sure_heights(self) -> Vector:
        return np.asarray(self.heights[self.scores > _SIZING_SCORE])

    @property
    def card_lengths(self) -> list[float]:
        """Empty unless plenty are plainly indices, which needs no reader to vouch for them."""
        plain = (self.keypoints[self.scores > _PLAIN_SCORE] @ (1, 1j)).tolist()
        lengths = [card_length(abs(c - (top + end) / 2), abs(end - top)) for top, end, c in plain]
        return lengths if len(lengths) >= _PLENTY else []

    def taller_than(self, height_px: float) -> "Finds":
        tall = self.heights > height_px
        return Finds(self.keypoints[tall], self.scores[tall])


class Finder:
    def __init__(self, file: Path) -> None:
        self._network = CellNetwork(file, _OUTPUT_ROWS, CORES)

    def find(self, window: Window, zoom: Zoom | None) -> Finds:
        """Search at the scale that suits the cards or, if that is not known, at several."""
        return _one_each(self._pass(window, zoom.for_indices)) if zoom else self._search(window)

    def every_cell(self, patches: list[Picture]) -> tuple[Vector, Vector]:
        """For n small pictures of one size: keypoints (n, cells, 3, 2) and scores (n, cells)."""
        cells = self._network.on_batch(patches).transpose(0, 2, 1)
        return cells[..., 7:].reshape(len(patches), -1, 3, 3)[..., :2], cells[..., 4]

    def _search(self, window: Window) -> Finds:
        side = max(window.size_wh)
        most = min(Zoom.MOST, _MAX_SIDE_PX / side)
        scale = min(most, _SEARCH_SIDE_PX / side)
        finds = _one_each(first := self._pass(window, scale))
        passes, sure = [first], finds.sure_heights
        if len(sure) < _PLENTY or sure.max() * scale > _HANDED_OVER_PX:
            for smaller in (px / side for px in _CLOSE_UP_SIDES_PX if px / side < scale / 1.25):
                passes.append(self._pass(window, smaller).taller_than(_HANDED_OVER_PX / scale))
            finds = _one_each(reduce(Finds.__add__, passes))
        while True:
            wanted = _EMPTY_SEARCH_SIDE_PX / side
            if len(finds.sure_heights):
                wanted = Zoom.WORKING_INDEX_PX / float(np.percentile(finds.sure_heights, 15))
            if min(wanted, most) < scale * 1.25:
                return finds
            scale = min(wanted, most)
            # A finer pass fits better whatever is not too large for it.
            passes = [each.taller_than(_HANDED_OVER_PX / scale) for each in passes]
            passes.append(self._pass(window, scale))
            finds = _one_each(reduce(Finds.__add__, passes))

    def _pass(self, window: Window, scale: float) -> Finds:
        picture, to_window = in_whole_cells(window, scale)
        finds = Finds(np.empty((0, 3, 2)), np.empty(0))
        regions = printed_regions(picture, STRIDE_PX)
        parts = [picture[top:bottom, left:right] for left, top, right, bottom in regions]
        outputs = (HELPERS.map if len(parts) > 1 else map)(self._network.on_picture, parts)
        for (left, top, _, _), cells in zip(regions, outputs, strict=True):
            indices = cells[:, cells[4] > _MIN_INDEX_SCORE].T
            keypoints = indices[:, 7:].reshape(-1, 3, 3)[..., :2]
            finds += Finds(np.add(keypoints, (left, top)), indices[:, 4])
        heights, (low, high) = finds.heights.clip(1e-3), _TRAINED_INDEX_PX
        familiar = np.minimum(heights / low, high / heights).clip(0, 1)
        return Finds(finds.keypoints * to_window, finds.scores * familiar)


def _one_each(finds: Finds) -> Finds:
    """Several cells report each index. Their weighted mean is closer than the best of them."""
    order = np.argsort(-finds.scores)[:_MAX_CANDIDATES]
    order = order[finds.scores[order] > _MIN_INDEX_SCORE]
    keypoints, scores, heights = finds.keypoints[order], finds.scores[order], finds.heights[order]
    ends = keypoints[:, :2, 0] + 1j * keypoints[:, :2, 1]
    middles, downs = ends.mean(axis=1), (ends[:, 1] - ends[:, 0]) / heights
    leaders: list[int] = []
    leader_of = np.full(len(order), -1)
    for first in range(len(order)):
        if leader_of[first] < 0:
            near = np.abs(middles - middles[first]) < SAME_INDEX * heights[first]
            leader_of[near & (leader_of < 0)] = len(leaders)
            leaders.append(first)
    weights = scores**3 * (np.abs(downs - downs[leaders][leader_of]) < 0.5)
    shares = (leader_of == np.arange(len(leaders))[:, None]) * weights
    merged = shares @ keypoints.reshape(-1, 6) / shares.sum(axis=1, keepdims=True)
    return Finds(merged.reshape(-1, 3, 2), scores[leaders])
