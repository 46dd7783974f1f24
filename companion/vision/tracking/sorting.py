"""Sorts the marks into piles, by the same reading as a photo gets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import cv2
import numpy as np

from companion.game.cards import Card, Rank
from companion.game.piles import Doubt, Pile, Point
from companion.vision.models.detections import Corner, Vector
from companion.vision.models.mask import Surface
from companion.vision.reading.certainty import is_readable
from companion.vision.reading.elimination import by_elimination
from companion.vision.reading.piles import FoundPile, arranged
from companion.vision.reading.plane import Plane
from companion.vision.reading.sight import Sight
from companion.vision.tracking.evidence import Kind, Mark, as_detections

# Distances are between the centres of cards, in card lengths. Cards further apart cannot touch.
_TOUCHING = 1.35
# The cards of a pile lie within this of its centre, however loosely it is spread.
_SPREAD = 1.3
# Two indices that point to centres this near may be on one card.
_SAME_CARD = 0.24
# A card that is nearer than this to one of a pile's lies in the pile, and not just against it.
_IN_THE_PILE = 0.55


@dataclass(frozen=True, eq=False)
class MarkedPile:
    """A pile in the pixels of `plane`, its `outline` on the table, and its marks."""

    pile: Pile
    plane: Plane
    outline: Vector
    marks: list[Mark]
    marks_of: dict[Card, list[Mark]]

    @property
    def is_in_sight(self) -> bool:
        groups = self.marks_of.values() or [self.marks]
        return all(any(not mark.hidden for mark in marks) for marks in groups)

    @property
    def confirmed(self) -> set[Card]:
        """The cards that more than one look has read, and that still look the same."""
        return {
            card
            for card, marks in self.marks_of.items()
            if any(mark.hits > 1 and not mark.stirred for mark in marks)
        }

    @property
    def doubted(self) -> set[Card]:
        """The cards whose reading leans on an index that the last search missed."""
        return {
            card
            for card, marks in self.marks_of.items()
            if any(mark.missed for mark in marks) and not any(m.is_beyond_doubt for m in marks)
        }


@dataclass(frozen=True)
class EarlierPile:
    """A pile of one rank that was there first, and so is not mixed with what comes to touch it."""

    rank: Rank
    centre: Point
    is_whole: bool

    def has(self, mark: Mark) -> bool:
        return mark.card is not None and mark.card.rank is self.rank


class Sorter:
    def __init__(self) -> None:
        self._read: dict[frozenset[object], list[MarkedPile]] = {}
        self._sorted: Sequence[object] = []

    def readings(
        self, marks: list[Mark], piles: Sequence[EarlierPile], sight: Sight
    ) -> list[MarkedPile]:
        """Where no mark has changed, the readings are the very same as last time."""
        if self._sorted != (now := [*(mark.find for mark in marks), *piles]):
            self._sorted = now
            self._sort(marks, piles, sight)
        return [reading for readings in self._read.values() for reading in readings]

    def _sort(self, marks: list[Mark], piles: Sequence[EarlierPile], sight: Sight) -> None:
        clusters = []
        centres = np.reshape([mark.centre for mark in marks], (-1, 2))
        loose = dict.fromkeys(marks)

        def near(place: Point) -> list[Mark]:
            within = np.hypot(*(centres - place).T) < _SPREAD
            return [mark for mark in compress(marks, within.tolist()) if mark in loose]

        for pile in piles:
            # Its centre comes of the last sorting, which must not tip the next the other way.
            alike = [mark.centre for mark in near(pile.centre) if pile.has(mark)]
            if alike and (own := _own_marks(pile, near(np.mean(alike, axis=0)))):
                clusters.append(own)
                for mark in own:
                    del loose[mark]
        before, self._read = self._read, {}
        better = _by_elimination(marks)
        for cluster in (*clusters, *_touching(list(loose))):
            corners = [better.get(c, c) for c in as_detections(cluster).corners]
            key = frozenset(
                [*(m.find for m in cluster), *((c.card, round(c.confidence, 2)) for c in corners)]
            )
            self._read[key] = before[key] if key in before else _read(cluster, corners, sight)


def _by_elimination(marks: list[Mark]) -> dict[Corner, Corner]:
    """Each card exists once. One that may have been moved since it was read rules nothing out."""
    corners = as_detections([mark for mark in marks if not mark.stirred or not mark.card]).corners
    return dict(zip(corners, by_elimination(corners), strict=True))


def _own_marks(pile: EarlierPile, near: list[Mark]) -> list[Mark]:
    own = [mark for mark in near if pile.has(mark)]
    if len(own) == sum(mark.card is not None for mark in near) or not own:
        return []

    def gap(mark: Mark) -> float:
        return min(_apart(mark.centre, each.centre) for each in own)

    others = [mark for mark in near if mark not in own]
    if not pile.is_whole and any(mark.card and gap(mark) < _IN_THE_PILE for mark in others):
        return []
    return own + [m for m in others if gap(m) < (_SAME_CARD if m.card else _IN_THE_PILE)]


def _touching(marks: Sequence[Mark]) -> list[list[Mark]]:
    centres = np.reshape([mark.centre for mark in marks], (-1, 2)) @ (1, 1j)
    near = np.abs(centres[:, None] - centres) < _TOUCHING
    names, before = np.arange(len(marks)), np.empty(0)
    while len(marks) and not np.array_equal(names, before):
        names, before = np.where(near, names, len(marks)).min(axis=1), names
    return [[marks[n] for n in np.flatnonzero(names == name).tolist()] for name in np.unique(names)]


def _read(marks: list[Mark], corners: list[Corner], sight: Sight) -> list[MarkedPile]:
    reading = arranged(replace(as_detections(marks), corners=corners), sight, parted=True)
    return [_with_marks(found, marks, sight) for found in reading.found]


def _with_marks(found: FoundPile, marks: list[Mark], sight: Sight) -> MarkedPile:
    pile, plane = found.pile, sight.plane
    indices = [mark for mark in marks if mark.kind is Kind.INDEX]

    def nearest(pixel: object, among: list[Mark]) -> Mark:
        place = plane.to_table(np.asarray(pixel))
        return min(among, key=lambda mark: _apart(mark.place, place))

    own = [nearest(corner.middle, indices) for corner in found.corners]
    marks_of = {
        seen.card: [
            nearest(seen.index_at, indices),
            *(m for m in own if isinstance(m.find, Corner) and m.find.card == seen.card),
        ]
        for seen in pile.cards
    }
    own = own or [nearest(pile.centre, [mark for mark in marks if mark.kind is not Kind.INDEX])]
    # From far off, a picture card and a back with a picture on it are much alike.
    if pile.face_down and own[0].surface == Surface.FACE and not is_readable(sight, pile.centre)[0]:
        pile = replace(pile, doubt=Doubt.TOO_FAR)
    outline = cv2.convexHull(plane.to_table(pile.outline).astype(np.float32))[:, 0]
    return MarkedPile(pile, plane, outline, own, marks_of)


def _apart(one: Vector, other: Vector) -> float:
    return abs(complex(one[0] - other[0], one[1] - other[1]))


def moved(pile: Pile, movement: Vector) -> Pile:
    """The same pile in other pixels."""
    points = [pile.centre, *pile.outline, *(seen.index_at for seen in pile.cards)]
    there = cv2.perspectiveTransform(np.array([points], float), movement)[0].round(1).tolist()
    centre, *rest = ((x, y) for x, y in there)
    places = zip(pile.cards, rest[len(pile.outline) :], strict=True)
    cards = tuple(replace(seen, index_at=at) for seen, at in places)
    return replace(pile, centre=centre, outline=tuple(rest[: len(pile.outline)]), cards=cards)
