"""Which cells of the steadied picture differ from an earlier one, whatever the light has done."""

from itertools import product

import cv2
import numpy as np

from companion.vision.looking.masking import carried_along
from companion.vision.looking.steadying import LOGS
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.mask import CELL_PX
from companion.vision.models.windows import scaled
from companion.vision.reading.surfaces import Cells, grown

# A cell's detail has changed if it differs by more than this many times the noise, plus this share
# of the detail itself, which a tremble changes, plus that of a shadow's edge, in logarithms.
_NOISE_TIMES, _TREMBLE, _SHADOW_EDGE = 3.2, 0.45, 0.014
# The noise is the difference that this share of the cells stay within. The rest may be covered.
_QUIET_SHARE = 0.3
# A part of this size, which is about a card's, is lined up as one.
_PART_CELLS = (9, 9)
# About half of a far card.
_NEARBY_CELLS = (5, 3)
_STEPS = list(product((0, -1, 1), repeat=2))


class Detail:
    """What a slight blur removes. A hand's edge is sharper than that, and a shadow's is softer.

    `roughness` is how much of it each cell has.
    """

    def __init__(self, picture: Picture) -> None:
        grey = cv2.GaussianBlur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3), 0)
        logs = cv2.LUT(grey, LOGS)
        self.pixels = np.asarray(cv2.subtract(logs, cv2.blur(logs, (5, 5))))
        self.roughness = _cell_means(np.abs(self.pixels))
        # A sensor's noise is much the same in grey levels, and so is greater in dark logarithms.
        self._brightness = _cell_means(grey) + np.float32(10)

    def differs_from(self, earlier: Vector) -> Cells:
        difference = _cell_means(cv2.absdiff(self.pixels, earlier))
        roughness = np.minimum(self.roughness, _cell_means(np.abs(earlier)))
        levels = (difference * self._brightness)[::2, ::2].ravel()
        noise = np.partition(levels, rank := int(len(levels) * _QUIET_SHARE))[rank]
        usual = _NOISE_TIMES * noise / self._brightness + _TREMBLE * roughness + _SHADOW_EDGE
        return np.asarray(difference > usual)

    def likeness(self, earlier: Vector, among: Cells) -> Vector:
        """How well the detail round each cell correlates with the earlier, within these cells."""
        pairs = (self.pixels, earlier), (self.pixels, self.pixels), (earlier, earlier)
        both, own, other = (cv2.blur(_cell_means(a * b) * among, _NEARBY_CELLS) for a, b in pairs)
        return np.asarray(both / np.sqrt(np.maximum(own * other, 1e-20)))

    def lined_up(self, earlier: Vector) -> Vector:
        """The earlier pixels, each part moved by a pixel where that makes it more like these.

        A hand-held camera is not steadied exactly, least of all far from the print it follows.
        """
        shifted = np.array([np.roll(earlier, step, (0, 1)) for step in _STEPS])
        costs = [cv2.blur(_cell_means(cv2.absdiff(self.pixels, s)), _PART_CELLS) for s in shifted]
        best = np.argmin(costs, axis=0).repeat(CELL_PX, 0).repeat(CELL_PX, 1)
        return np.asarray(np.take_along_axis(shifted, best[None], 0)[0])

    def put_into(self, earlier: Vector, cells: Cells) -> Vector:
        """A copy of the earlier pixels, with these cells brought up to date."""
        chosen = cv2.resize(
            cells.view(np.uint8), earlier.shape[::-1], None, 0, 0, cv2.INTER_NEAREST
        )
        return np.asarray(cv2.copyTo(self.pixels, chosen, earlier.copy()))


class FirstSight:
    """How each cell looked when it was first seen clear of hands."""

    def __init__(self, detail: Detail) -> None:
        self._pixels, self._is_seen = detail.pixels, np.zeros(detail.roughness.shape, bool)

    def carry_along(self, let_go: Vector) -> None:
        self._pixels = detail_carried_along(self._pixels, let_go)
        self._is_seen = carried_along(self._is_seen.view(np.uint8), let_go).view(bool)

    def altered(self, detail: Detail, hands: Cells) -> Cells:
        if (fresh := ~self._is_seen & ~grown(hands)).any():
            self._pixels, self._is_seen = (
                detail.put_into(self._pixels, fresh),
                self._is_seen | fresh,
            )
        return detail.differs_from(self._pixels) & self._is_seen


def detail_carried_along(pixels: Vector, let_go: Vector) -> Vector:
    """A hand-held camera has it carried many times, and a blur would add up to a change."""
    return cv2.warpPerspective(pixels, let_go, pixels.shape[::-1], flags=cv2.INTER_LANCZOS4)


def _cell_means(pixels: Vector) -> Vector:
    return scaled(pixels, (pixels.shape[1] // CELL_PX, pixels.shape[0] // CELL_PX))
