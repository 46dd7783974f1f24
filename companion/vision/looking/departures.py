"""Notices whether a face-up card has gone, been swapped or stayed, even one too far off to read."""

import cv2
import numpy as np

from companion.vision.looking.changes import Detail, detail_carried_along
from companion.vision.looking.masking import NEVER, carried_along
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import Cells, Surfaces, grown

# Whatever only passes over a card, as a fan on its way to the lens does, has moved on within this.
_SETTLED_S = 0.5
# From low down, one resting hand touches a whole row of cards. None holds cards still so long.
_HELD_STILL_S = 1.5
# A hand uncovers all of a card's place within this.
_NEWS_S = 1.0
# A hand can move a card from this many cells away.
_FINGERTIP_CELLS = 3
# Fewer cells than this are noise, and not worth lining up.
_LEAST_CELLS = 3
# A card that has not been moved correlates with itself by more than this, in any light. Another at
# its place hardly ever does.
_ALIKE = 0.7


class Departures:
    """Compares each cell, once it has settled, with how it looked when it last had.

    `same_since` is as in a `Look`.
    """

    def __init__(self, detail: Detail, at: float) -> None:
        self._settled = detail.pixels
        self._touched = np.zeros(detail.roughness.shape, bool)
        self._came_at = self.same_since = np.full(detail.roughness.shape, -NEVER)
        self._face_seen_at, self._left_at, self._noticed_at = (
            np.full(detail.roughness.shape, NEVER) for _ in range(3)
        )
        self._hidden_at = np.full(detail.roughness.shape, at, float)

    @property
    def lying(self) -> Cells:
        """The faces that look just as they lay."""
        return np.asarray(np.abs(self.same_since) < -NEVER)

    def carry_along(self, let_go: Vector) -> None:
        self._settled = detail_carried_along(self._settled, let_go)
        self._came_at = carried_along(self._came_at, let_go, -NEVER)
        self._hidden_at = carried_along(self._hidden_at, let_go, NEVER)
        self._touched = carried_along(self._touched.view(np.uint8), let_go).view(bool)
        self._face_seen_at, self._left_at, self._noticed_at = (
            carried_along(each, let_go, NEVER)
            for each in (self._face_seen_at, self._left_at, self._noticed_at)
        )

    def notice(
        self, detail: Detail, surfaces: Surfaces, fans: Cells, moved_at: Vector, at: float
    ) -> Vector | None:
        """For each cell that a face has just been found to have left, when it was last there.

        What is behind raised `fans` is out of sight, unless it plainly shows as it lay.
        """
        in_sight = ~surfaces.hands & (moved_at < at)
        is_same = in_sight & (self._face_seen_at > NEVER)
        is_same &= detail.likeness(self._settled, in_sight) > _ALIKE
        surfaces = surfaces.overruled(Surface.HAND, fans & ~is_same)
        differs, is_clear = detail.differs_from(self._settled), ~grown(surfaces.hands)
        self._hidden_at[~is_clear] = at
        wait_s = np.where(_maybe_held(surfaces), _HELD_STILL_S, _SETTLED_S)
        settled = is_clear & ~grown(moved_at > at - wait_s)
        # It takes a hand to swap a card, so with none a face that looks different is in new light.
        is_face = surfaces.labels == Surface.FACE
        self._date(is_same, surfaces, settled, np.maximum(self._hidden_at, at - wait_s))
        left = settled & differs & (self._face_seen_at > NEVER) & (self._touched | ~is_face)
        left &= self._face_seen_at <= at - _SETTLED_S
        if np.count_nonzero(left) >= _LEAST_CELLS:
            left &= detail.differs_from(detail.lined_up(self._settled))
        self._touched = (self._touched | grown(surfaces.hands, _FINGERTIP_CELLS)) & ~settled
        self._left_at[left], self._noticed_at[left] = self._face_seen_at[left], at
        self._face_seen_at[is_clear & ~differs & (self._face_seen_at > NEVER)] = at
        self._face_seen_at[settled] = np.where(is_face, at, NEVER)[settled]
        self._settled = detail.put_into(self._settled, settled)
        is_news = self._noticed_at > at - _NEWS_S
        return np.where(is_news, self._left_at, NEVER) if is_news.any() else None

    def _date(self, is_same: Cells, surfaces: Surfaces, settled: Cells, since: Vector) -> None:
        """A face is known again as soon as it is uncovered, but a new one has to settle."""
        self._came_at = np.where(settled & ~is_same, since, self._came_at)
        has_no_face = (self._face_seen_at <= NEVER) & (surfaces.labels == Surface.TABLE)
        self.same_since = np.where(is_same, self._came_at, -NEVER)
        self.same_since[has_no_face] = NEVER


def _maybe_held(surfaces: Surfaces) -> Cells:
    """Cards that touch a hand, which may hold them still in front of those on the table."""
    count, blobs = cv2.connectedComponents(surfaces.cards.view(np.uint8), connectivity=4)
    touches = np.bincount(blobs[grown(surfaces.hands) & surfaces.cards], minlength=count) > 0
    return np.asarray(np.take(touches, blobs.astype(int)))
