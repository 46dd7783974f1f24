"""A small copy of a frame, in terms that light does not change, and how two of them differ.

Light multiplies a picture. In logarithms it adds, and it adds nearly the same to neighbouring
pixels and to all three colours. So a cell's fine detail and its tint stay as they were under a
shadow, a flickering lamp or a new exposure, and change when something else lies there.
"""

from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from companion.vision.models.detections import Picture, Vector
from companion.vision.models.windows import scaled
from companion.vision.tracking.cells import Cells, Grid, grown

CELL_PX = 4

# Grey levels added before the logarithm, so that noise in black does not swamp everything.
_BLACK = 10.0
_LOGS = np.log(np.arange(256, dtype=np.float32) + _BLACK)
# Detail is what a blur this wide removes. A hand's edge is sharper, and a shadow's is softer.
_DETAIL_PX = 5
# Grey levels to one unit of detail. Print then fills the range.
_DETAIL_LEVELS = 400.0
# The noise is the difference that this share of the cells stay within. The rest may be covered.
_QUIET_SHARE = 0.3
# A cell has changed when it differs by this many times the noise,
_NOISE_TIMES = 3.2
# and by this much more, in logarithms: the detail of a shadow's edge, and a lamp's own tint,
_LEAST_DETAIL = 0.012
_LEAST_TINT = 0.04
# and by this share of its detail, which a tremble of a third of a small pixel changes,
_TREMBLE = 0.35
# and by this share of its change in brightness, since shade is lit by another colour of light.
_TINT_OF_SHADE = 0.18
# From this grey level a colour may be clipped, which can shift its tint by this much.
_BURNT_LEVEL = 240
_TINT_OF_BURNT = 0.12


def shrunk(frame: Picture, grid: Grid) -> Picture:
    rows, columns = grid.shape
    return scaled(frame, (columns * CELL_PX, rows * CELL_PX))


def detail_of(pixels: Picture) -> Vector:
    logs = cv2.LUT(cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), (3, 3), 0), _LOGS)
    return np.asarray(cv2.subtract(logs, cv2.blur(logs, (_DETAIL_PX, _DETAIL_PX))))


def as_levels(detail: Vector) -> Picture:
    """As a grey picture, in which points can be followed."""
    return cv2.addWeighted(detail, _DETAIL_LEVELS, detail, 0, 128, dtype=cv2.CV_8U)


@dataclass(eq=False)
class Thumbnail:
    """`colours` is (3, rows, columns): each cell's brightness, redness and blueness.

    `detail` has CELL_PX pixels each way to a cell, and `roughness` is its mean size in each.
    `burnt` cells are too bright for the camera, so their tint and contrast vary with the exposure.
    """

    colours: Vector
    detail: Vector
    roughness: Vector
    burnt: Cells

    @classmethod
    def of(cls, pixels: Picture, detail: Vector) -> "Thumbnail":
        blue, green, red = cv2.split(cv2.LUT(_cell_means(pixels), _LOGS))
        burnt = grown(np.maximum(np.maximum(blue, green), red) > _LOGS[_BURNT_LEVEL])
        colours = np.stack([green, red - green, blue - green])
        return cls(colours, detail, _cell_means(np.abs(detail)), burnt)

    @classmethod
    def unlike_any(cls, grid: Grid) -> "Thumbnail":
        colours = np.full((3, *grid.shape), _LOGS[-1])
        detail = np.zeros(np.multiply(grid.shape, CELL_PX), np.float32)
        return cls(colours, detail, _cell_means(detail), grid.nowhere())

    def grain(self) -> float:
        """The detail of its quiet cells, in grey levels. Its noise is no more than this."""
        return float(np.quantile(self.roughness * np.exp(self.colours[0]), _QUIET_SHARE))

    def copy(self) -> "Thumbnail":
        return deepcopy(self)

    def lit_as(self, other: "Thumbnail") -> "Thumbnail":
        """Undoes a change in the camera's exposure or white balance."""
        return replace(self, colours=self.colours - self.cast_from(other)[:, None, None])

    def cast_from(self, other: "Thumbnail") -> Vector:
        """How much brighter, redder and bluer most of it is."""
        casts = (self.colours - other.colours)[:, ::3, ::3].reshape(3, -1)
        return np.asarray(np.median(casts, axis=1))

    def take(self, other: "Thumbnail", cells: Cells) -> None:
        """Make these cells as they are in the other."""
        np.copyto(self.colours, other.colours, where=cells)
        np.copyto(self.roughness, other.roughness, where=cells)
        np.copyto(self.burnt, other.burnt, where=cells)
        cv2.copyTo(other.detail, pixels_of(cells), self.detail)


class Difference:
    """How a frame differs from an earlier picture, cell by cell."""

    def __init__(self, now: Thumbnail, before: Thumbnail) -> None:
        self.light, redder, bluer = now.colours - before.colours
        self._tint = np.maximum(np.abs(redder), np.abs(bluer))
        self._detail = _cell_means(cv2.absdiff(now.detail, before.detail))
        self._burnt = now.burnt | before.burnt
        self._roughness = np.minimum(now.roughness, before.roughness) * (1 + self._burnt)
        # A sensor's noise is much the same in grey levels, and so is greater in dark logarithms.
        darkest = np.minimum(now.colours, before.colours)
        weakest = darkest[0] + np.minimum(darkest[1], darkest[2]).clip(max=0)
        self._darkness = np.exp(-np.stack([darkest[0], weakest]))

    @cached_property
    def noise(self) -> Vector:
        """That of detail and that of tint, in grey levels."""
        both = (
            np.stack([self._detail[::2, ::2], self._tint[::2, ::2]]) / self._darkness[:, ::2, ::2]
        )
        rank = int(both[0].size * _QUIET_SHARE)
        return np.asarray(np.partition(both.reshape(2, -1), rank)[:, rank])

    def redrawn(self, noise: Vector) -> Cells:
        usual = _NOISE_TIMES * noise[0] * self._darkness[0] + _TREMBLE * self._roughness
        return np.asarray(self._detail > usual + _LEAST_DETAIL)

    def tinted(self, noise: Vector) -> Cells:
        usual = _NOISE_TIMES * noise[1] * self._darkness[1] + _TREMBLE * self._roughness
        usual += _TINT_OF_SHADE * np.abs(self.light) + _TINT_OF_BURNT * self._burnt
        return np.asarray(self._tint > usual + _LEAST_TINT)

    def changed(self, noise: Vector) -> Cells:
        return self.redrawn(noise) | self.tinted(noise)


def pixels_of(cells: Cells) -> Picture:
    """The cells as a mask of the small copy's pixels."""
    mask = cells.view(np.uint8)
    return cv2.resize(mask, None, fx=CELL_PX, fy=CELL_PX, interpolation=cv2.INTER_NEAREST)


def _cell_means(pixels: Picture) -> Vector:
    # Halving twice is the same as averaging four by four, and is far quicker.
    for _ in range(2):
        pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(pixels)
