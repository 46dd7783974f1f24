"""Tells bare table, in light or shade, from the arms over it and the things on it.

A pile is missing only where bare table is seen, so every doubt here falls on the side of "covered".
"""

from dataclasses import dataclass

import numpy as np

from companion.vision.models.detections import Vector
from companion.vision.tracking.cells import (
    Cells,
    grown,
    joined_to,
    rim,
    share,
    without_cracks,
    without_specks,
)
from companion.vision.tracking.thumbnail import Difference, Thumbnail

# Brightness is in logarithms. A cell within this of the table's is lit as before, bar flicker,
_SAME_LIGHT = 0.12
# and no shadow takes more than this, which is three fifths of the light.
_DEEPEST_SHADE = 0.9
# Shade is table if it leads, without a sharp edge, to this many lit cells: more than an arm hides.
_LIT_CELLS = 150
# A cell is like the rest of the table within this many deviations of its brightness, two tints and
# log roughness. The floors allow for a table that is perfectly plain.
_PLAIN_DEVIATIONS = 3.2
_PLAIN_FLOORS = np.array([0.035, 0.014, 0.018, 0.16])
# What it shades into without an edge may stray this far in tint, as a mottled cloth does.
_NEARLY_DEVIATIONS = 5.0
# Where this share of the arms looks like the table, nothing that an arm leads into is trusted.
_ARMS_BLEND_IN = 0.3
# The table is what lies within this many cells of the piles, if that is this share of the picture.
# The rest may be the room.
_AROUND_PILES = 12
_TELLING_SHARE = 0.3
# Added to roughness before its logarithm: less than this is as good as none.
_SMOOTH = 0.004
# Slow enough that a creeping hand is not learnt, and fast enough to follow daylight. Per frame.
_LEARNING_RATE = 0.02


@dataclass(frozen=True)
class Ground:
    """`covered` cells lead off the table, as an arm does. `loose` things lie alone.

    `strange` cells are neither table nor a known pile. They hold both of those, and the specks.
    """

    bare: Cells
    strange: Cells
    covered: Cells
    loose: Cells


class Tabletop:
    """The table as it looks with no pile on it, wherever it is `known`."""

    def __init__(self, thumbnail: Thumbnail, occupied: Cells) -> None:
        self.picture = thumbnail.copy()
        table = grown(occupied, _AROUND_PILES)
        table = table if table.mean() > _TELLING_SHARE else ~np.zeros_like(table)
        self._usual, self._spread = _fit_plain_table(_features(thumbnail), table & ~occupied)
        self.known = self._plain(thumbnail, occupied) & ~occupied

    def survey(self, change: Difference, noise: Vector, showing: Cells, room: Cells) -> Ground:
        """`change` is from `picture`. The `showing` cells are of piles that look as when read."""
        alike = self.known & ~change.changed(noise) & (np.abs(change.light) < _DEEPEST_SHADE)
        lit = alike & (np.abs(change.light) < _SAME_LIGHT)
        table = lit | (alike & joined_to(lit, alike | showing, _LIT_CELLS))
        strange = ~(table | showing)
        solid = without_specks(without_cracks(strange))
        covered = joined_to(rim(solid.shape) | room, solid)
        return Ground(table & ~solid, strange, covered, solid & ~covered)

    def uncovered(self, thumbnail: Thumbnail, ground: Ground, doubtful: Cells) -> Cells:
        """Table never seen before: it looks like the rest, and nothing else leads into it."""
        unknown = ground.strange & ~self.known & ~doubtful
        if not unknown.any():
            return unknown
        plain = self._plain(thumbnail, ~ground.strange)
        other = grown(without_specks(ground.strange & ~(unknown & plain)), 2)
        if share(plain, ground.covered & self.known) > _ARMS_BLEND_IN:
            other |= joined_to(other, ground.strange)
        return joined_to(grown(ground.bare, 3), unknown & plain & ~other)

    def learn(self, thumbnail: Thumbnail, cells: Cells) -> None:
        """Take these cells for table from now on."""
        if cells.any():
            self.picture.take(thumbnail, cells)
            self.known |= cells

    def follow_light(self, thumbnail: Thumbnail, bare: Cells) -> None:
        colours = self.picture.colours
        colours += (thumbnail.colours - colours) * (bare * np.float32(_LEARNING_RATE))

    def _plain(self, thumbnail: Thumbnail, passable: Cells) -> Cells:
        """The cells like the rest of the table, and the shade that they lead into."""
        deviations = np.abs(_features(thumbnail) - self._usual)
        usual = deviations < _PLAIN_DEVIATIONS * self._spread
        nearly = deviations[1:3] < _NEARLY_DEVIATIONS * self._spread[1:3]
        alike = nearly.all(axis=0) & usual[3] & (deviations[0] < _DEEPEST_SHADE)
        lit = usual.all(axis=0)
        plain = lit | joined_to(lit, alike | passable, _LIT_CELLS) & alike
        # A palm the colour of the table still has edges, and they close around it.
        return ~without_specks(without_cracks(~plain & ~passable))


def _features(thumbnail: Thumbnail) -> Vector:
    return np.concatenate([thumbnail.colours, np.log(thumbnail.roughness + _SMOOTH)[None]])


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
