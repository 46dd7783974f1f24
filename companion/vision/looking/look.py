"""What one frame shows. Places are on the table's plane, in card lengths."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from companion.game.piles import Pile, Point
from companion.vision.looking.masking import NEVER
from companion.vision.models.detections import Detections, Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.sight import Sight
from companion.vision.reading.surfaces import OUTSIDE, Cells, could_be_a_hand, sampled

# A hand that holds a card, or lies on it, is somewhere among these points round its centre.
_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)
_AROUND_A_CARD = np.vstack(
    [np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) * r for r in (0.4, 0.7)]
)
# A part of the picture is given as a point for every so many cells each way.
_STEP = 3
# Where cards would look smaller than this share of those in the middle, the table has ended.
_FAR_END = 0.6
# A pile is as it was if this share of its face is, and that fills the next share of its outline.
_SAME_SHARE, _FACE_SHARE = 0.8, 0.4


@dataclass(frozen=True, eq=False)
class Look:
    """`labels` has each cell's Surface, and `to_cells` takes the frame's pixels to those cells.

    The models `searched` only some cells, and `found` what lies on the table there. `held` cards
    are in a hand, and in the frame's pixels. `changed` cells differ from when last searched.
    Where a face has just been found gone or swapped, `left_at` is when it was last there. Where
    one looks just as it did, `same_since` is when it first looked so. That is NEVER for bare table
    that has had none, and later than any time for the rest.

    `drift` takes the first frame's pixels to this one's. When the plane has been fitted anew,
    `refit` takes old places to new. After a cut, every card must be read again. No place is known
    to be where it was, unless the cut `is_only_of_names`.
    """

    at: float
    sight: Sight
    drift: Vector
    labels: Vector
    to_cells: Vector
    changed: Cells
    searched: Cells
    found: Detections = field(default_factory=Detections)
    held: tuple[Pile, ...] = ()
    left_at: Vector | None = None
    same_since: Vector | None = None
    refit: Vector | None = None
    is_cut: bool = False
    is_only_of_names: bool = False
    blind: bool = False

    @cached_property
    def from_table(self) -> Vector:
        """Takes places to cells."""
        return np.asarray(self.to_cells @ self.sight.plane.inverse)

    def labels_at(self, places: ArrayLike) -> Vector:
        return sampled(self.labels, self.from_table, places, OUTSIDE)

    def are_among(self, cells: Cells, places: ArrayLike) -> Vector:
        return sampled(cells, self.from_table, places)

    def may_be_faces(self, places: ArrayLike) -> Vector:
        """(n,): whether a face lies at each, or is not yet known to have gone."""
        return np.asarray(self._same_since_at(places) > NEVER)

    def has_lain_since(self, places: ArrayLike, faces: Vector | None = None) -> float:
        """From when the faces at these places have not been moved, or else infinity.

        Which of them had `faces` may be known from an earlier look.
        """
        times = self._same_since_at(places)
        own = times[times > NEVER if faces is None else faces]
        if len(own) < _FACE_SHARE * len(times):
            return math.inf
        since = float(np.sort(np.where(own > NEVER, own, math.inf))[int(_SAME_SHARE * len(own))])
        return since if since <= self.at else math.inf

    def _same_since_at(self, places: ArrayLike) -> Vector:
        if self.same_since is None:
            return np.full(np.shape(places)[:-1], math.inf)
        return sampled(self.same_since, self.from_table, places, -NEVER)

    def on_the_table(self, cells: Cells) -> tuple[Point, ...]:
        """Pixels that sample these cells, but for those in the room beyond the table."""
        centres = np.argwhere(cells[::_STEP, ::_STEP])[:, ::-1] * _STEP + 0.5
        pixels = mapped(np.linalg.inv(self.to_cells), centres)
        return tuple((x, y) for x, y in pixels[self.show_table(pixels)].tolist())

    def show_table(self, pixels: ArrayLike) -> Vector:
        return np.asarray(self.sight.plane.card_px(pixels)[:, 1] > _FAR_END * self.sight.card_px)

    def are_by_a_hand(self, centres: ArrayLike) -> Vector:
        """(n,): for cards with these centres. Beyond the picture's edge there may be one."""
        return np.asarray(self._hands_round(centres).sum(axis=1) > 1)

    def is_cut_off(self, centre: ArrayLike) -> bool:
        """Whether a card there must be partly out of the picture, however it is turned."""
        return bool(
            (self.labels_at(np.add(centre, _AROUND_A_CARD[: len(_TURNS)])) == OUTSIDE).any()
        )

    def is_touched(self, centre: ArrayLike) -> bool:
        """Whether a hand is seen on a card there, or beside it."""
        return bool((self.labels_at(np.add(centre, _AROUND_A_CARD)) == Surface.HAND).sum() > 1)

    def is_in_a_hand(self, centre: ArrayLike) -> bool:
        """Whether a card there has a hand on most sides, as a patch on a sleeve has."""
        return bool(self._hands_round(centre)[0, len(_TURNS) :].mean() >= 0.5)

    def _hands_round(self, centres: ArrayLike) -> Vector:
        around = self.labels_at(np.reshape(centres, (-1, 1, 2)) + _AROUND_A_CARD)
        return could_be_a_hand(around)
