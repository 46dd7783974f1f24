"""Remembers what each place on the table showed, to say when a pile can have come there."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.surfaces import OUTSIDE, UNSURE, Cells, sampled
from companion.vision.tracking.sliding import AROUND, WATCHED_S, came_alone
from companion.vision.tracking.vacancies import Vacancies

TAKEN, BLANK, GLIMPSED = range(OUTSIDE + 1, OUTSIDE + 4)
"""More labels: a known pile lay there face up, or something like a card with no index on it, or a
back was seen there too briefly to accuse anyone.
"""

LYING_S = 1.0
"""A face that stays at a place for this long is lying there, and not on its way past."""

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
# With this share of those points behind an arm, cards can cross unseen.
_SCREENED_SHARE = 0.75
_COULD_HOLD_A_PILE = np.isin(np.arange(GLIMPSED + 1), (Surface.HAND, Surface.FACE, TAKEN))
# By label: a look's vote on whether a point is bare. The mask wavers at the edges of cards.
_BARENESS = np.zeros(GLIMPSED + 1, int)
_BARENESS[[Surface.TABLE, Surface.BACK, Surface.FACE]] = 1, -2, -2
_TURNS = np.linspace(0, 2 * np.pi, 16, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


@dataclass(frozen=True)
class Landing:
    """A pile was not there at `not_up_at`, nor was any other from `empty_since` until then.

    The camera vouches for it from `down_by`. Its place may have been hidden until it `showed_at`.
    """

    not_up_at: float | None
    down_by: float
    empty_since: float = 0.0
    showed_at: float = NEVER


@dataclass(frozen=True)
class _Moment:
    """The labels at a place and round it, and whether its picture `has_changed` since."""

    at: float
    here: Vector
    around: Vector
    has_changed: bool

    @property
    def has_a_face(self) -> bool:
        return Surface.FACE in self.here or TAKEN in self.here

    @property
    def is_screened(self) -> bool:
        return bool(np.mean(self.around == Surface.HAND) >= _SCREENED_SHARE)

    def shows(self, *labels: int) -> bool:
        return bool(np.equal.outer(self.here, labels).any(axis=1).mean() > _BARE_SHARE)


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


class _Seen(NamedTuple):
    """A look's `labels`, also with what was `known`. `to_cells` takes the first frame's pixels."""

    at: float
    labels: Vector
    known: Vector
    changed: Cells
    to_cells: Vector

    @classmethod
    def of(cls, look: Look, known: Vector) -> "_Seen":
        return cls(look.at, look.labels, known, look.changed, look.to_cells @ look.drift)


class Places:
    """Places are kept in the first frame's pixels, which no new fit of the plane changes."""

    def __init__(self) -> None:
        self._seen: deque[_Seen] = deque()
        self._vacancies = Vacancies()

    def see(self, look: Look, known: Iterable[tuple[Vector, int]]) -> None:
        """`known` outlines get their own label, whatever the mask made of them."""
        labels = look.labels.copy()
        for outline, label in known:
            corners = (mapped(look.from_table, outline).clip(-1e3, 1e3) - 0.5) * 16
            cv2.fillConvexPoly(labels, corners.round().astype(np.int32), (label,), shift=4)
        self._seen.append(_Seen.of(look, labels))
        faces = (look.labels == Surface.FACE) & np.isin(labels, (Surface.FACE, TAKEN))
        self._vacancies.see(look, faces)
        while self._seen[0].at < look.at - _KEPT_S:
            self._seen.popleft()

    def forget(self) -> None:
        self._seen.clear()
        self._vacancies = Vacancies()

    def landing(self, outline: Vector, look: Look) -> Landing:
        """Goes back through what its place has shown, until it cannot have been there."""
        centre, rim = _rim(outline)
        rings = np.vstack([centre + rim + _DIRECTIONS * reach for reach in _RINGS])
        inside = probes(outline)
        # An outline is a guess. A place that is bare even now says nothing of the pile.
        inside = inside[look.labels_at(inside) != Surface.TABLE]
        if not len(inside):
            return Landing(None, look.at)
        past = self._past(inside, rings, look)
        lately, bare = _since_it_came(past)
        lain = [*_may_have_lain(lately, look.labels_at(rings), look.at)]
        down_by = _vouched_from(lain[::-1], look.at)
        showed_at = min((moment.at for moment in lately if moment.has_a_face), default=look.at)
        if bare is None:
            return Landing(None, down_by, showed_at=showed_at)
        return Landing(bare.at, down_by, _empty_since(bare, past), showed_at)

    def sources(self, landing: Landing, look: Look) -> Vector:
        """(n, 2): the places that a face left while a pile may have been coming."""
        bare_at = NEVER if landing.not_up_at is None else landing.not_up_at
        return self._vacancies.sources(bare_at, landing.showed_at, look)

    def has_slid(self, outline: Vector, came_at: float, look: Look, *, on_a_back: bool) -> bool:
        centre, _ = _rim(outline)
        points = mapped(np.linalg.inv(look.drift) @ look.sight.plane.inverse, centre + AROUND)
        seen = *self._seen, _Seen.of(look, look.labels)
        watched = [each for each in seen if WATCHED_S[0] < each.at - came_at < WATCHED_S[1]]
        labels = [sampled(each.labels, each.to_cells, points, OUTSIDE) for each in watched]
        times = np.array([each.at - came_at for each in watched])
        return came_alone(np.array(labels), times, outline - centre, on_a_back=on_a_back)

    def _past(self, inside: Vector, rings: Vector, look: Look) -> Iterator[_Moment]:
        """The latest first. A blank card that has changed since may have been a white back."""
        to_first = np.linalg.inv(look.drift) @ look.sight.plane.inverse
        points = mapped(to_first, np.vstack([inside, rings]))
        was_stirred = bool(look.are_among(look.changed, inside).mean() > _FACE_SHARE)
        was_covered = False
        for at, _, labels, changed, to_cells in reversed(self._seen):
            here, around = np.split(sampled(labels, to_cells, points, OUTSIDE), [len(inside)])
            if not was_stirred:
                was_stirred = sampled(changed, to_cells, points[: len(inside)]).mean() > _FACE_SHARE
            blank = Surface.TABLE if was_covered else UNSURE if was_stirred else Surface.FACE
            here[here == BLANK] = blank
            yield _Moment(at, here, around, was_stirred)
            was_covered |= bool(np.mean(here == Surface.HAND) > _FACE_SHARE)


def _since_it_came(past: Iterator[_Moment]) -> tuple[list[_Moment], _Moment | None]:
    """The moments at which a pile may have been there, and the one before if its place was bare.

    A pile that is found on another came when that last changed its looks.
    """
    lately: list[_Moment] = []
    was_free = False
    for moment in past:
        is_taken = moment.shows(TAKEN)
        if is_taken and (moment.has_changed or was_free):
            break
        if not is_taken and is_bare(moment.here):
            return lately, moment
        was_free |= not is_taken
        lately.append(moment)
    return lately, None


def _vouched_from(moments: list[_Moment], at: float) -> float:
    """From the first of these, unless it never showed before an arm hid all round its place."""
    unshown = takewhile(lambda moment: not moment.has_a_face, moments)
    screened = [moment.at for moment in unshown if moment.is_screened]
    if screened and screened[-1] - screened[0] > _UNWATCHED_S:
        return screened[-1]
    return moments[0].at if moments else at


def _may_have_lain(lately: Iterable[_Moment], around: Vector, at: float) -> Iterator[_Moment]:
    """For as long as its place was covered or showed a face, and no cards moved beside it."""
    bareness = _BARENESS[around]
    for moment in lately:
        crossing = (bareness > 0) & (_BARENESS[moment.around] < 0)
        is_there = moment.shows(Surface.FACE) and Surface.HAND not in moment.here
        is_coming = np.count_nonzero(crossing) >= _CROSSING_POINTS and not is_there
        if is_coming or moment.shows(GLIMPSED) or at - moment.at > _UNWATCHED_S:
            return
        if _COULD_HOLD_A_PILE[moment.here].mean() > 1 - _BARE_SHARE:
            at = moment.at
            yield moment
        bareness += _BARENESS[moment.around]


def _empty_since(bare: _Moment, earlier: Iterable[_Moment]) -> float:
    """When cards last lay face up there, or a hand that may have hidden some, if that is known."""
    since = bare.at
    for moment in earlier:
        if not moment.shows(Surface.FACE, TAKEN, Surface.HAND):
            since = moment.at
        elif since - moment.at > LYING_S:
            break
    return since


def _rim(outline: Vector) -> tuple[Vector, Vector]:
    """Its centre, and from there to its edge in each of the directions."""
    centre = (outline.min(axis=0) + outline.max(axis=0)) / 2
    sides = np.roll(outline, -1, axis=0) - outline
    normals = sides[:, ::-1] * (1, -1)
    depths = ((outline - centre) * normals).sum(axis=1)
    slopes = _DIRECTIONS @ (normals * np.sign(depths)[:, None]).T
    reaches = np.where(slopes > 1e-9, np.abs(depths) / slopes.clip(1e-9), np.inf).min(axis=1)
    return centre, _DIRECTIONS * reaches.clip(0, 9)[:, None]
