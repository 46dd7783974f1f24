"""Adds looks up. Each index and each back on the table has one mark, whatever pile it is in."""

from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from companion.game.cards import Card
from companion.game.table import BEYOND_DOUBT
from companion.vision.looking.look import Look
from companion.vision.models.detections import SAME_INDEX, Corner, Detections, Patch, Vector, pooled
from companion.vision.models.mask import Surface
from companion.vision.reading.sight import carried
from companion.vision.reading.surfaces import OUTSIDE, UNSURE, could_be_a_hand

# Two finds of a pile with no index are one pile within this many card lengths.
_SAME_PATCH = 0.55
# In card lengths: the box round an untidy face-down pile, at any angle, is shorter.
_LONGEST_BACK = 2.0
# Cards whose centres are this near, in card lengths, are handled together.
_HANDLED_TOGETHER = 0.6
# A look this sure of a card overrules the memory of it elsewhere, or of another card here.
_SURE = 0.9
# Older looks at a pile with no index count for no more than this many.
_POOLED_LOOKS = 2
# However often a mark was found before, that outweighs no more than this many misses in a row.
_HITS_AGAINST_MISSES = 2
# Places on a mark's card, as shares of the way. A printed cloth may pass for card at any one.
_TO_ITS_CENTRE = np.linspace(0, 1, 5)[:, None, None]
_CARD = (Surface.BACK, Surface.FACE)


class Kind(Enum):
    INDEX = "corners"
    BACK = "backs"
    JOKER = "jokers"
    FACE = "faces"


@dataclass(eq=False)
class Mark:
    """`find` is the sum of the looks that had a `hit` on it.

    Since the last of them, it may have been `stirred`: it has not looked the same all the time.
    If so it may have been `covered` by a hand or the picture's edge, and is then `hidden` until its
    place is searched. Most of its card may have been `disturbed`, even if its own place was not.
    It was `missed` if the last search did not find it. `surface` is what the mask made of it at the
    time.
    """

    kind: Kind
    find: Corner | Patch
    hits: int = 1
    misses: int = 0
    stirred: bool = False
    hidden: bool = False
    covered: bool = False
    disturbed: bool = False
    missed: bool = False
    surface: int = Surface.TABLE

    @property
    def place(self) -> Vector:
        return self.find.middle if isinstance(self.find, Corner) else self.find.centre

    @property
    def centre(self) -> Vector:
        """Of its card."""
        return self.find.card_centre if isinstance(self.find, Corner) else self.find.centre

    @property
    def card(self) -> Card | None:
        """The one that it surely shows, if any."""
        is_sure = isinstance(self.find, Corner) and self.find.confidence > _SURE
        return self.find.card if isinstance(self.find, Corner) and is_sure else None

    @property
    def is_misshapen(self) -> bool:
        """A back that was found on a wrong plane can be any shape on the right one."""
        if self.kind is not Kind.BACK or not isinstance(self.find, Patch):
            return False
        left, top, right, bottom = self.find.xyxy.tolist()
        return bool(max(abs(right - left), abs(bottom - top)) > _LONGEST_BACK)

    @property
    def is_beyond_doubt(self) -> bool:
        """Whether it shows its card now, with no help from another index."""
        is_sure = isinstance(self.find, Corner) and self.find.confidence >= BEYOND_DOUBT
        return is_sure and not (self.stirred or self.missed)


def as_detections(marks: list[Mark]) -> Detections:
    return Detections(**{k.value: [m.find for m in marks if m.kind is k] for k in Kind})  # type: ignore[arg-type]


class Evidence:
    def __init__(self) -> None:
        self.marks: list[Mark] = []

    def see(self, look: Look) -> None:
        if look.is_cut:
            self.marks = []
        if look.refit is not None:
            for mark in self.marks:
                [mark.find] = getattr(carried(as_detections([mark]), look.refit), mark.kind.value)
        old = self.marks
        places = np.reshape([mark.place for mark in old], (-1, 2))
        labels = look.labels_at(places)
        changed = look.are_among(look.changed, places) | (labels == OUTSIDE)
        # On a plain back or a dark table, only the mask can tell that a card has gone.
        centres = np.reshape([mark.centre for mark in old], (-1, 2))
        inwards = places + (centres - places) * _TO_ITS_CENTRE
        on_card = look.labels_at(inwards)
        disturbed = look.are_among(look.changed, inwards).mean(axis=0) > 0.5
        were = np.array([mark.surface for mark in old], int)
        is_bare = (labels == Surface.TABLE) & (on_card[-1] == Surface.TABLE)
        is_other = _differ(labels, were) & (_differ(on_card, were).mean(axis=0) > 0.5)
        changed |= np.isin(were, _CARD) & is_other
        changed |= (were == Surface.HAND) & is_bare
        searched = look.are_among(look.searched, places)
        has_left = (were == Surface.FACE) & ((on_card == Surface.TABLE).mean(axis=0) > 0.5)
        covered = changed & could_be_a_hand(labels) & ~has_left
        for n, mark in enumerate(old):
            mark.stirred |= bool(changed[n])
            mark.hidden |= bool(covered[n])
            mark.covered |= mark.hidden
            mark.disturbed |= bool(disturbed[n] or covered[n])

        missed, hit, news, gone = set(old), [], [], set()
        for kind in Kind:
            for find in getattr(look.found, kind.value):
                same = self._same(kind, find, missed, places)
                missed.discard(same)
                if same and _is_replaced(same, find):
                    gone.add(same)
                    same = None
                if same:
                    _add(same, find)
                else:
                    news.append(same := Mark(kind, find))
                hit.append(same)
        surfaces = look.labels_at(np.reshape([mark.centre for mark in hit], (-1, 2)))
        for mark, surface in zip(hit, surfaces.tolist(), strict=True):
            mark.surface = surface

        for n, mark in enumerate(old):
            if mark not in missed or covered[n]:
                continue
            if changed[n] and (searched[n] or has_left[n] or labels[n] in (Surface.TABLE, UNSURE)):
                gone.add(mark)
            elif searched[n]:
                # It looks as it did, so this look is only a vote against it. But so may a card
                # that was put in its place under a hand, and it stays stirred until it is read.
                mark.misses, mark.stirred, mark.hidden = mark.misses + 1, mark.covered, False
                mark.missed = True
                hits = 1 if mark.disturbed else min(mark.hits, _HITS_AGAINST_MISSES)
                if mark.misses > hits + (mark.card is not None):
                    gone.add(mark)
        self.marks = [m for m in (*old, *news) if m not in gone and not m.is_misshapen]
        self._forget_what_was_handled([*gone, *news])

    def _same(
        self, kind: Kind, find: Corner | Patch, marks: set[Mark], places: Vector
    ) -> Mark | None:
        new = Mark(kind, find)
        reach = SAME_INDEX * find.height if isinstance(find, Corner) else _SAME_PATCH
        distances = np.hypot(*(places - new.place).T)
        for n in sorted(np.flatnonzero(distances < reach).tolist(), key=distances.__getitem__):
            mark = self.marks[n]
            if mark.kind is kind and mark in marks:
                return mark
        return None

    def _forget_what_was_handled(self, stirrings: list[Mark]) -> None:
        """What a hand hides is remembered until its pile changes or its card shows elsewhere.

        What a search has missed gives way in the same manner.
        """
        centres = np.reshape([mark.centre for mark in stirrings if mark.card], (-1, 2))
        showing = [mark for mark in self.marks if not (mark.stirred or mark.missed)]
        in_sight = {mark.card for mark in showing if mark.hits > 1}

        def is_handled(mark: Mark) -> bool:
            distances = np.hypot(*(centres - mark.centre).T)
            return bool((distances < _HANDLED_TOGETHER).any())

        def is_elsewhere(mark: Mark) -> bool:
            twins = (m for m in showing if m.card == mark.card)
            is_shown = mark.card is not None and mark.card in in_sight
            return is_shown and all(np.hypot(*(m.centre - mark.centre)) > 0.5 for m in twins)

        self.marks = [
            m
            for m in self.marks
            if not ((m.hidden and is_handled(m)) or ((m.covered or m.missed) and is_elsewhere(m)))
        ]


def _differ(labels: Vector, were: Vector) -> Vector:
    return np.asarray((labels != were) & (labels != UNSURE))


def _is_replaced(mark: Mark, find: Corner | Patch) -> bool:
    card = Mark(mark.kind, find).card
    return bool(mark.stirred and mark.card and card and mark.card != card)


def _add(mark: Mark, find: Corner | Patch) -> None:
    old = mark.find
    if isinstance(old, Corner) and isinstance(find, Corner):
        # A card can be swapped for its like under a hand, so what came before is one look at most.
        if mark.covered:
            mark.hits, old = int(old.card == find.card), replace(old, looks=1)
        mark.find = pooled(old, find, over_time=True) if mark.hits else find
    elif isinstance(old, Patch) and isinstance(find, Patch):
        looks = min(mark.hits, _POOLED_LOOKS)
        # The edge of a look may cut a pile short.
        whole = find if mark.stirred else max(find, old, key=lambda patch: patch.side)
        mark.find = replace(whole, score=(old.score * looks + find.score) / (looks + 1))
    mark.hits, mark.misses = mark.hits + 1, max(0, mark.misses - 1)
    mark.stirred = mark.hidden = mark.covered = mark.disturbed = mark.missed = False
