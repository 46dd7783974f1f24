"""Chooses where the finder looks, since it cannot read every frame whole."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from companion.vision.looking.changes import Detail, detail_carried_along
from companion.vision.looking.masking import NEVER, carried_along
from companion.vision.looking.steadying import Steadied
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import Cells, Surfaces, blobs, grown

# Print is at least this rough, in logarithms. It is read even where the mask sees no card.
_PRINT = 0.04
# What has changed gets two looks, and up to this many while they are in doubt.
_MOST_LOOKS = 6
# Fewer cells than this hold no index.
_LEAST_CELLS = 5
# With this share of the cards to read, one look at them all is quicker.
_MOST_CARDS = 0.7
# What is in a hand is looked at no more often than this.
_IN_HAND_EVERY_S = 0.2
# Whatever has waited longest gets a look this often, in case a change went unnoticed.
_ROUND_S = 0.6
_NO_SLEEVE_S = 6.0


@dataclass(frozen=True, eq=False)
class Want:
    """Cells to read, which have just had so many `looks`. An `urgent` look could settle a call."""

    cells: Cells
    looks: int
    urgent: bool


class Attention:
    """`changed` cells do not look as they did when last read. `moving` ones differ from the last
    frame, and have done so at `moved_at`.
    """

    def __init__(self, steadied: Steadied, at: float) -> None:
        self._began_at = at
        self.detail = Detail(steadied.picture)
        self._as_read, shape = self.detail.pixels, self.detail.roughness.shape
        self.changed, self.moving = np.ones(shape, bool), np.zeros(shape, bool)
        self.moved_at = np.full(shape, -math.inf)
        self._looks = np.zeros(shape, np.uint8)
        self._owed = np.full(shape, 2, np.uint8)
        self._read_at = np.full(shape, -math.inf)
        self._held_at = np.full(shape, -math.inf)
        self._round_at = -math.inf
        self._labels = np.zeros(shape, np.uint8)

    @property
    def is_in_a_hurry(self) -> bool:
        """Whether a first look is waiting for its second."""
        return bool(((self._looks == 1) & (self._owed > 0) & ~self.moving).sum() >= _LEAST_CELLS)

    def notice(self, steadied: Steadied, surfaces: Surfaces, at: float) -> None:
        before, self.detail = self.detail.pixels, Detail(steadied.picture)
        if (let_go := steadied.let_go) is not None:
            before, self._as_read = (
                detail_carried_along(each, let_go) for each in (before, self._as_read)
            )
            self._looks, self._labels = (
                carried_along(each, let_go) for each in (self._looks, self._labels)
            )
            self._owed = carried_along(self._owed, let_go, outside=2)
            self.moved_at, self._read_at, self._held_at = (
                carried_along(each, let_go, outside=NEVER)
                for each in (self.moved_at, self._read_at, self._held_at)
            )
        self.moving = self.detail.differs_from(before)
        self.changed = self.detail.differs_from(self._as_read) | steadied.is_cut
        self.moved_at[self.moving] = at
        stirred = self.changed | surfaces.hands
        for kind in (Surface.BACK, Surface.FACE):
            stirred |= (surfaces.labels == kind) & ~grown(self._labels == kind)
        self._labels = surfaces.labels
        self._looks[stirred], self._owed[stirred] = 0, 2

    def still_print(self, at: float) -> Cells:
        """Print that has not stirred for longer than any sleeve would keep still."""
        is_still = ~grown(np.maximum(self.moved_at, self._began_at) > at - _NO_SLEEVE_S, 2)
        return np.asarray(is_still & grown(self.detail.roughness > _PRINT, 2))

    def is_all_new(self, surfaces: Surfaces) -> bool:
        """Whether most of the cards, lying still, have not been read as they are."""
        unread = surfaces.cards & (self._looks == 0) & ~self.moving
        return bool(unread.sum() > max(_LEAST_CELLS, _MOST_CARDS * surfaces.cards.sum()))

    def wants(
        self, surfaces: Surfaces, table: Cells, card_cells: float, at: float
    ) -> Iterator[Want]:
        """The most pressing first. Each takes account of the looks taken for those before it."""
        printed = self.changed & (self.detail.roughness > _PRINT) & ~surfaces.hands
        free = table & ~self.moving & (at - self._held_at >= _IN_HAND_EVERY_S)
        reach = max(1, round(0.6 * card_cells))
        for cells in (surfaces.cards, printed & ~grown(surfaces.hands | surfaces.cards)):
            owed = blobs(cells & free & (self._owed > 0), _LEAST_CELLS)
            wants = [self._want(cells & grown(blob, reach), blob, surfaces) for blob in owed]
            for want in sorted(wants, key=self._turn):
                is_unread = (self._read_at[want.cells] < at).mean() > 0.2
                if is_unread and self.moving[want.cells].mean() < 0.4:
                    yield want
        if at - self._round_at >= _ROUND_S:
            self._round_at, piles = at, blobs(surfaces.cards & free, _LEAST_CELLS)
            for pile in sorted(piles, key=lambda pile: self._read_at[pile].min())[:1]:
                yield Want(pile, int(at / _ROUND_S), urgent=False)

    def have_read(self, cells: Cells, at: float, *, is_sure: bool) -> None:
        self._as_read = self.detail.put_into(self._as_read, cells)
        fresh = cells & (self._read_at < at)
        self._looks[fresh] = np.minimum(self._looks[fresh] + 1, _MOST_LOOKS)
        self._owed[fresh] = self._looks[fresh] < (2 if is_sure else _MOST_LOOKS)
        self._read_at[cells] = at

    def put_off(self, cells: Cells, at: float) -> None:
        """What is there is in a hand."""
        self._held_at[cells] = at

    def _turn(self, want: Want) -> tuple[bool, bool, float]:
        """A first look proves nothing until it has had its second."""
        return not want.urgent, want.looks != 1, float(self._read_at[want.cells].min())

    def _want(self, cells: Cells, owed: Cells, surfaces: Surfaces) -> Want:
        looks = int(self._looks[owed].min())
        is_face = (surfaces.labels[cells] == Surface.FACE).mean() > 0.5
        return Want(cells, looks, urgent=bool(is_face and looks < 2))
