"""Tells bare table from whatever is in the way.

A pile is missing only where bare table is seen, so every doubt here falls on the side of "covered".
"""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.tracking.thumbnail import (
    Cells,
    Thumbnail,
    blobs,
    furthest_channel,
    grown,
    without_specks,
)

# A cell matches what was seen there before within this many grey levels.
_MATCH_LEVELS = 11.0
# A cell is like the rest of the table within this many deviations of its log brightness, two log
# colour ratios and log roughness. The floors allow for a table that is perfectly plain.
_PLAIN_DEVIATIONS = 3.2
_PLAIN_FLOORS = np.array([0.035, 0.012, 0.016, 0.12])
# An edge is where a cell stands out from its neighbours' mean by this many grey levels, and by
# this many times the table's own grain. A smooth patch is table if this many of its cells are.
_EDGE_LEVELS = 3.0
_EDGE_PER_GRAIN = 3.5
_JOINED_CELLS = 12
# No arm keeps still this long, so what does is a mug, a mat or the floor.
_FURNITURE_S = 20.0
# Slow enough that a creeping hand is not learnt, and fast enough to follow daylight.
_LEARNING_RATE = 0.05
# An exposure change beyond this is a new scene.
_GAIN_LIMITS = (0.6, 1.7)


@dataclass(frozen=True)
class Ground:
    """`foreign` cells differ from table that was seen there. Cells that are neither are unknown."""

    bare: Cells
    foreign: Cells


class Tabletop:
    def __init__(self, thumbnail: Thumbnail, occupied: Cells) -> None:
        self._expected, self._spread = _fit_plain_table(_features(thumbnail), ~occupied)
        self._colours = thumbnail.colours.copy()
        self._roughness = thumbnail.roughness.copy()
        self._known = self._plain(thumbnail, occupied)

    def gain(self, thumbnail: Thumbnail) -> Vector:
        """What to multiply a frame's blue, green and red by, to light it as the table was."""
        sample = self._known[::3, ::3]
        if not sample.any():
            return np.ones(3)
        ratios = (self._colours[::3, ::3][sample] + 4) / (thumbnail.colours[::3, ::3][sample] + 4)
        return np.asarray(np.median(ratios, axis=0).clip(*_GAIN_LIMITS))

    def changed_share(self, thumbnail: Thumbnail) -> float:
        return float(self._differs(thumbnail).sum() / max(1, self._known.sum()))

    def survey(
        self,
        thumbnail: Thumbnail,
        occupied: Cells,
        remembered: Cells,
        unread: Cells,
        still_for_s: Vector,
    ) -> Ground:
        """`occupied` cells hold a pile that is seen, and `remembered` ones a hidden one.

        `unread` cells have changed since the models last looked at them.
        """
        differs = self._differs(thumbnail) & ~occupied
        foreign = without_specks(differs)
        bare = self._known & ~differs & ~occupied
        if (~self._known & ~occupied).any():
            # Table that was never seen must look like the rest, with no arm leading into it.
            near_an_arm = grown(foreign, 1)
            # On a busy cloth a card looks like the rest too, so print must be read first.
            unsure = grown(unread & thumbnail.printed & ~self._known & ~occupied, 1)
            for place in blobs(remembered):
                if (place & near_an_arm).any():
                    unsure |= place
            for patch in blobs(self._plain(thumbnail, occupied) & ~self._known & ~unsure):
                if not (patch & near_an_arm).any():
                    bare |= patch
        furniture = (still_for_s > _FURNITURE_S) & ~occupied & ~remembered
        new = (bare & ~self._known & (still_for_s > 0)) | (furniture & ~bare)
        self._colours[new] = thumbnail.colours[new]
        self._roughness[new] = thumbnail.roughness[new]
        self._colours += (thumbnail.colours - self._colours) * (bare * _LEARNING_RATE)[..., None]
        self._known |= new
        return Ground(bare, foreign)

    def _differs(self, thumbnail: Thumbnail) -> Cells:
        recoloured = furthest_channel(thumbnail.colours, self._colours) > _MATCH_LEVELS
        print_alone = thumbnail.rougher_than(self._roughness) & ~grown(recoloured, 1)
        return self._known & (recoloured | grown(print_alone & self._known, 1))

    def _plain(self, thumbnail: Thumbnail, occupied: Cells) -> Cells:
        deviations = np.abs(_features(thumbnail) - self._expected) / self._spread
        odd = (deviations > _PLAIN_DEVIATIONS).any(axis=0) & ~occupied
        odd &= ~_shades_into(~odd & ~occupied, thumbnail)
        # A palm the colour of the table still has edges, and they close around it.
        closed = ~grown(~grown(odd, 1), 1)
        return ~(without_specks(closed) | occupied)


def _shades_into(plain: Cells, thumbnail: Thumbnail) -> Cells:
    """Cells reached from plain table without crossing an edge: glare and soft shadow, not arms."""
    bend = furthest_channel(thumbnail.colours, cv2.blur(thumbnail.colours, (3, 3)))
    if not plain.any():
        return plain
    smooth = bend < max(_EDGE_LEVELS, _EDGE_PER_GRAIN * float(np.median(bend[plain])))
    count, labels = cv2.connectedComponents((~grown(~smooth, 1)).view(np.uint8), connectivity=4)
    joined = np.bincount(labels[plain], minlength=count) >= _JOINED_CELLS
    joined[0] = False
    return grown(joined[labels.astype(np.intp)], 2)


def _features(thumbnail: Thumbnail) -> Vector:
    blue, green, red = np.log(thumbnail.colours + 12).transpose(2, 0, 1)
    return np.stack([green, red - green, blue - green, np.log(thumbnail.roughness + 1)])


def _fit_plain_table(features: Vector, free: Cells) -> tuple[Vector, Vector]:
    """The smooth surface that most free cells follow, and how far they usually stray from it."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, count) for count in free.shape), indexing="ij")
    terms = np.stack([(x**i * y**j).ravel() for i in range(3) for j in range(3)], axis=1)
    values = features.reshape(len(features), -1).T
    usable = free.ravel() if free.any() else np.ones(free.size, bool)
    expected = np.broadcast_to(np.median(values[usable], axis=0), values.shape)
    for _ in range(5):
        strays = np.abs(values - expected)
        spread = np.maximum(1.48 * np.median(strays[usable], axis=0), _PLAIN_FLOORS)
        typical = usable & (strays < 2.5 * spread).all(axis=1)
        expected = terms @ np.linalg.lstsq(terms[typical], values[typical], rcond=None)[0]
    return expected.T.reshape(features.shape).astype(np.float32), spread[:, None, None]
