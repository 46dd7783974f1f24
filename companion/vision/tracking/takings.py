"""Notices that an unread card has been taken from the table, and by which arms it may have been.

Any witness will do. A crowded card may never have had a stay, or have lost it under another card,
and under a swaying camera its cells may never have settled.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.game.table import Lies, Taking
from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.mask import Surface
from companion.vision.models.windows import corners_of, mapped
from companion.vision.reading.surfaces import blobs, grown
from companion.vision.tracking.arms import Arms
from companion.vision.tracking.stays import SAME_PLACE, Stay

# In square card lengths: half of a card.
_LEAST_AREA = 0.35
# It was in a pile that lay there this lately.
_LATELY_S = 1.0
# A card that is drawn out of a heap bares at least this share of its place.
_BARED_SHARE = 0.15
# A card that was at a place for less than this, in sight or in a heap, was on its way past.
_PASSING_S = 0.5
# The hand that took a card has left its place within this.
_UNCOVERED_S = 3.0
# A fan that is held up, and then another, can hide a card for this long.
_HIDDEN_S = 15.0
_CELL = corners_of((-0.5, -0.5, 0.5, 0.5))


def takings_of_cells(look: Look, stays: Sequence[Stay], arms: Arms) -> Iterator[Taking]:
    """Where a face has gone from a card's worth of cells, or been swapped."""
    if look.left_at is None:
        return
    to_table, left = np.linalg.inv(look.from_table), look.left_at > NEVER
    for blob in (blob & left for blob in blobs(grown(left), least=12)):
        centres = np.argwhere(blob)[:, None, ::-1] + 0.5
        places, corners = (
            mapped(to_table, each).reshape(-1, 2).astype(np.float32)
            for each in (centres, centres + _CELL)
        )
        if cv2.contourArea(cv2.convexHull(places)) < _LEAST_AREA:
            continue
        outline, at = cv2.convexHull(corners)[:, 0], float(np.median(look.left_at[blob]))
        lately = (s for s in stays if s.is_on_table or s.seen_at > at - _LATELY_S)
        there = [stay for stay in lately if stay.overlap(outline) > SAME_PLACE]
        unread = [s for s in there if s.since <= at <= s.unread_at]
        for stay in unread:
            stay.missed_at = look.at
        x, y = look.sight.plane.to_picture(places.mean(axis=0)).tolist()
        if unread or (not there and look.show_table((x, y))[0]):
            is_one = len(unread) == 1 and not unread[0].is_on_table
            rank = unread[0].rank_as_it_lay if is_one else None
            yield Taking((x, y), at, tuple(s.id for s in unread), arms.reaching(blob, at), rank)


def takings_of_stays(look: Look, stays: Sequence[Stay], arms: Arms) -> Iterator[Taking]:
    """A stay also ends when its card is lost for a moment, so the picture there must have changed,
    and its place be seen bare or with another card.

    On a printed cloth it can outlast its card, which went no later than that change.
    """
    for stay in stays:
        there_at = max(stay.seen_at, stay.unstirred_at)
        has_gone = not stay.is_on_table and look.at - there_at < _UNCOVERED_S
        was_unread = stay.since + _LATELY_S < there_at <= stay.unread_at
        at = min(there_at, stay.stirred_at)
        is_due = has_gone and was_unread and stay.missed_at < at
        if is_due and (stay.looks_bare(look) or any(map(stay.has_given_way_to, stays))):
            yield from _taken(stay, at, look, arms)


@dataclass(frozen=True)
class _Buried:
    """When a card may last have been there, and what share of its place was then bare."""

    at: float
    bare: float = _BARED_SHARE
    is_touched: bool = False


class Heaps:
    """A card that is lost under another may be there until a hand bares some of its place."""

    def __init__(self) -> None:
        self._buried: dict[Stay, _Buried] = {}

    def takings(self, look: Look, stays: Sequence[Stay], arms: Arms) -> Iterator[Taking]:
        covered = {stay for stay in stays if stay.is_only_lost or stay.lies is Lies.STACKED}
        lost = {stay: last for stay, last in self._buried.items() if stay in covered}
        lying = (s for s in stays if s.is_on_table and s.laid and s.seen_at > s.since + _PASSING_S)
        self._buried = {stay: _Buried(stay.seen_at) for stay in lying}
        for stay, last in lost.items():
            later = (other.sightings.keys() for other in stays if other.since > stay.since)
            if not stay.rank_as_it_lay or any(stay.sightings.keys() <= cards for cards in later):
                continue
            labels = look.labels_at(stay.probes)
            bare, face = (float(np.mean(labels == each)) for each in (Surface.TABLE, Surface.FACE))
            if Surface.HAND in labels:
                self._buried[stay] = replace(last, is_touched=True)
            elif bare < last.bare + _BARED_SHARE:
                self._buried[stay] = _Buried(look.at, min(bare, last.bare))
            # If no face is left, it was the card on top that was taken.
            elif last.is_touched and last.at > stay.seen_at + _PASSING_S and face > _BARED_SHARE:
                yield from _taken(stay, last.at, look, arms)


def _taken(stay: Stay, at: float, look: Look, arms: Arms) -> Iterator[Taking]:
    stay.missed_at = look.at
    x, y = look.sight.plane.to_picture(stay.centre).tolist()
    if look.show_table((x, y))[0]:
        reaching = arms.reaching(stay.cells_in(look), at)
        yield Taking((x, y), at, (stay.id,), reaching, stay.rank_as_it_lay)


class Retractions:
    """A fan that passes over a card can make it seem to have gone.

    Nearly all of its face must show again, since what is left of a heap also looks as it did.
    """

    def __init__(self) -> None:
        self._open: list[tuple[Taking, list[Stay]]] = []

    def see(self, look: Look, taken: Sequence[Taking], stays: Sequence[Stay]) -> tuple[Taking, ...]:
        """Those of these takings, and of earlier ones, whose cards have not moved after all."""
        self._open += ((t, [s for s in stays if s.id in t.piles]) for t in taken if t.piles)
        untaken = tuple(
            taking
            for taking, piles in self._open
            if all(look.has_lain_since(stay.probes, stay.faces) <= taking.at for stay in piles)
        )
        lately = (each for each in self._open if each[0].at > look.at - _HIDDEN_S)
        self._open = [each for each in lately if each[0] not in untaken]
        return untaken
