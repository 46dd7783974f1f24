"""Remembers what each place on the table showed, to say when a pile can have come there."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.looking.look import Look
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.surfaces import OUTSIDE, UNSURE, Cells, sampled
from companion.vision.tracking.sliding import AROUND, WATCHED_S, came_alone

TAKEN, BLANK, GLIMPSED = range(OUTSIDE + 1, OUTSIDE + 4)
"""More labels: a known pile lay there face up, or something like a card with no index on it, or a
back was seen there too briefly to accuse anyone.
"""

# A hand may rest on a pile for half a minute.
_KEPT_S = 40.0
# A pile can be laid in a gap this long between frames, with no hand ever seen over its place.
_UNWATCHED_S = 0.7
# A place is bare when this share of it is, and less than the next looks like a face.
_BARE_SHARE, _FACE_SHARE = 0.6, 0.2
# Cards that are on their way cross these rings, so many card lengths outside their place.
_RINGS = (0.3, 0.55)
# They are seen on at least this many of the points there.
_CROSSING_POINTS = 3
_COULD_HOLD_A_PILE = np.isin(np.arange(GLIMPSED + 1), (Surface.HAND, Surface.FACE, TAKEN))
# By label: a look's vote on whether a point is bare. The mask wavers at the edges of cards.
_BARENESS = np.zeros(GLIMPSED + 1, int)
_BARENESS[[Surface.TABLE, Surface.BACK, Surface.FACE]] = 1, -2, -2
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


@dataclass(frozen=True)
class Landing:
    """A pile was not there at `not_up_at`. The camera vouches for it from `down_by`."""

    not_up_at: float | None
    down_by: float


def probes(outline: Vector) -> Vector:
    """(n, 2) places spread over a convex outline, clear of its edge."""
    centre, rim = _rim(outline)
    return np.vstack([centre, centre + rim[::2] * 0.35, centre + rim * 0.65])


def is_bare(labels: Vector) -> bool:
    """For the labels at a pile's probes. Those of other piles are left out."""
    labels = labels[labels != TAKEN]
    faces = np.count_nonzero(labels == Surface.FACE)
    table = np.count_nonzero(labels == Surface.TABLE)
    return bool(table >= _BARE_SHARE * len(labels) and faces < _FACE_SHARE * len(labels))


class Places:
    """Places are kept in the first frame's pixels, which no new fit of the plane changes."""

    def __init__(self) -> None:
        self._seen: deque[tuple[float, Vector, Cells, Vector]] = deque()

    def see(self, look: Look, known: Iterable[tuple[Vector, int]]) -> None:
        """`known` outlines get their own label, whatever the mask made of them."""
        labels = look.labels.copy()
        for outline, label in known:
            corners = (mapped(look.from_table, outline).clip(-1e3, 1e3) - 0.5) * 16
            cv2.fillConvexPoly(labels, corners.round().astype(np.int32), (label,), shift=4)
        self._seen.append((look.at, labels, look.changed, look.to_cells @ look.drift))
        while self._seen[0][0] < look.at - _KEPT_S:
            self._seen.popleft()

    def forget(self) -> None:
        self._seen.clear()

    def landing(self, outline: Vector, look: Look) -> Landing:
        """Going back in time: a pile is vouched for while its place was covered, or showed a face.

        It was not there when its place was bare, and not yet down while cards moved beside it.
        One that is found on another pile came when that last changed its looks. A blank card that
        has changed since may have been a white back.
        """
        centre, rim = _rim(outline)
        rings = [centre + rim + _DIRECTIONS * reach for reach in _RINGS]
        inside = probes(outline)
        # An outline is a guess. A place that is bare even now says nothing of the pile.
        inside = inside[look.labels_at(inside) != Surface.TABLE]
        if not len(inside):
            return Landing(None, look.at)
        to_first = np.linalg.inv(look.drift) @ look.sight.plane.inverse
        points = mapped(to_first, np.vstack([inside, *rings]))
        bareness = _BARENESS[look.labels_at(np.vstack(rings))]
        down_by, is_vouching, was_covered, was_free = look.at, True, False, False
        was_stirred = bool(look.are_among(look.changed, inside).mean() > _FACE_SHARE)
        for at, labels, changed, to_cells in reversed(self._seen):
            here, around = np.split(sampled(labels, to_cells, points, OUTSIDE), [len(inside)])
            if not was_stirred:
                was_stirred = sampled(changed, to_cells, points[: len(inside)]).mean() > _FACE_SHARE
            is_taken = np.mean(here == TAKEN) > _BARE_SHARE
            if is_taken and (was_stirred or was_free):
                break
            was_free |= not is_taken
            blank = Surface.TABLE if was_covered else UNSURE if was_stirred else Surface.FACE
            here[here == BLANK] = blank
            if not is_taken and is_bare(here):
                return Landing(at, down_by)
            is_vouching &= bool(np.mean(here == GLIMPSED) < _BARE_SHARE)
            crossing = (bareness > 0) & (_BARENESS[around] < 0)
            is_there = np.mean(here == Surface.FACE) > _BARE_SHARE and Surface.HAND not in here
            is_coming = np.count_nonzero(crossing) >= _CROSSING_POINTS and not is_there
            is_vouching &= bool(down_by - at <= _UNWATCHED_S and not is_coming)
            if is_vouching and _COULD_HOLD_A_PILE[here].mean() > 1 - _BARE_SHARE:
                down_by = at
            bareness += _BARENESS[around]
            was_covered |= bool(np.mean(here == Surface.HAND) > _FACE_SHARE)
        return Landing(None, down_by)

    def has_slid(self, centre: Vector, landing: Landing, look: Look) -> bool:
        came_at = landing.down_by if landing.not_up_at is None else landing.not_up_at
        points = mapped(np.linalg.inv(look.drift) @ look.sight.plane.inverse, centre + AROUND)
        watched = [each for each in self._seen if WATCHED_S[0] < each[0] - came_at < WATCHED_S[1]]
        labels = [sampled(labels, to_cells, points, OUTSIDE) for _, labels, _, to_cells in watched]
        times = np.array([each[0] - came_at for each in watched])
        return came_alone(np.array(labels), times, look.labels_at(centre + AROUND))


def _rim(outline: Vector) -> tuple[Vector, Vector]:
    """Its centre, and from there to its edge in each of the directions."""
    centre = (outline.min(axis=0) + outline.max(axis=0)) / 2
    sides = np.roll(outline, -1, axis=0) - outline
    normals = sides[:, ::-1] * (1, -1)
    depths = ((outline - centre) * normals).sum(axis=1)
    slopes = _DIRECTIONS @ (normals * np.sign(depths)[:, None]).T
    reaches = np.where(slopes > 1e-9, np.abs(depths) / slopes.clip(1e-9), np.inf).min(axis=1)
    return centre, _DIRECTIONS * reaches.clip(0, 9)[:, None]
