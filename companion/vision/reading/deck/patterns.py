"""Compares the pictures on things that lie on the table, whatever the light on each."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import cv2
import numpy as np

from companion.vision.models.detections import Picture, Vector
from companion.vision.models.windows import Window

# A pattern is cut so many pixels square, at so many to a card's length.
_PATTERN_PX, _CARD_PX = 24, 20
# A disc of this radius lies on the card at any angle. Its centre may be found this far off.
_DISC_PX, _OFF_PX = 6.8, 3
_TURNS = np.exp(2j * np.pi * np.arange(24) / 24)
_SHIFTS = np.array([complex(*xy) for xy in product(range(-_OFF_PX, _OFF_PX + 1), repeat=2)])
_DISC = np.array([z for xy in product(range(-7, 8), repeat=2) if abs(z := complex(*xy)) < _DISC_PX])
# In grey levels. A plain thing has no more pattern than this, and so is like nothing.
_NOISE = 1.5
# A pattern is what lies between these two blurs. Anything coarser is like any card's edge.
_FINE_PX, _COARSE_PX = 0.8, 1.5


@dataclass(frozen=True, eq=False)
class Pattern:
    pixels: Picture

    @classmethod
    def at(cls, table: Window, place: Vector) -> "Pattern":
        """`table` shows the table's plane, in card lengths."""
        corner = complex(*(place - _PATTERN_PX / _CARD_PX / 2))
        return cls(table.patch(corner, complex(1 / _CARD_PX), _PATTERN_PX))

    def likeness(self, other: "Pattern") -> float:
        """Their correlation, at the best angle. A shadow or a sheen hardly changes it."""
        return float((self._turned @ other._shifted.T).max())

    @cached_property
    def _detail(self) -> Vector:
        pixels = self.pixels.astype(np.float32)
        fine, coarse = (cv2.GaussianBlur(pixels, (0, 0), px) for px in (_FINE_PX, _COARSE_PX))
        return np.asarray(fine - coarse)

    @cached_property
    def _turned(self) -> Vector:
        return self._discs(_TURNS[:, None] * _DISC)

    @cached_property
    def _shifted(self) -> Vector:
        return self._discs(_SHIFTS[:, None] + _DISC)

    def _discs(self, points: Vector) -> Vector:
        """A row for each disc of points, without its mean colour and at most of unit length."""
        points = (points + (_PATTERN_PX - 1) / 2 * (1 + 1j)).astype(np.complex64)
        discs = cv2.remap(self._detail, points.real.copy(), points.imag.copy(), cv2.INTER_LINEAR)
        rows = (discs - discs.mean(axis=1, keepdims=True)).reshape(len(discs), -1)
        lengths = np.sqrt(np.square(rows).sum(axis=1, keepdims=True) + _NOISE**2 * rows.shape[1])
        return np.asarray(rows / lengths)
