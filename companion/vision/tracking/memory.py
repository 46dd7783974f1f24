"""Remembers piles from frame to frame, so that a passing hand changes nothing."""

import math
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import count

import cv2
import numpy as np

from companion.game.cards import Card
from companion.game.piles import Pile, Verdict
from companion.game.table import Gap, TrackedPile
from companion.vision.models.detections import Vector
from companion.vision.reading.piles import FoundPile
from companion.vision.tracking.tabletop import Ground
from companion.vision.tracking.thumbnail import Cells, Grid, Snapshot, Thumbnail, grown

# A pile is still the one that was read while no more than this share of its pixels has changed.
# One card swapped must count; a face-down pile is face down with a thumb on it.
_SAME_FACES = 0.0006
_SAME_BACK = 0.2
# Outlines are this far out, in card lengths, and cards cast a shadow.
_MARGIN = 0.14
# Two outlines are at one place if this share of the smaller lies in the other.
_SAME_PLACE = 0.45
# A place is bare when this share of it is.
_BARE = 0.8
# A pile that cannot be found again, with no arm near it, is forgotten after this long.
_FORGET_S = 2.0
# Something with arm along this share of its edge may be part of the arm.
_ARM_AROUND = 0.06
_MAX_GAPS = 24
# Counted on from the clock's milliseconds, so that no restart reuses an id.
_IDS = count(time.time_ns() // 1_000_000)


@dataclass(eq=False)
class PileTrack:
    id: int
    found: FoundPile
    cells: Cells
    around: Cells
    snapshot: Snapshot | None
    since: float
    read_at: float
    looks: int = 1
    seen: bool = True
    not_up_at: float | None = None
    lost_at: float | None = None
    votes: Counter[Card] = field(default_factory=Counter)
    agreeing: int = 1

    @property
    def pile(self) -> Pile:
        return self.found.pile


class Memory:
    def __init__(self, grid: Grid) -> None:
        self.tracks: list[PileTrack] = []
        self._grid = grid
        self._gaps: list[tuple[Gap, Cells]] = []
        self._not_up_at = np.full(grid.shape, -np.inf)

    def cells_of(self, tracks: Iterable[PileTrack]) -> Cells:
        cells = np.zeros(self._grid.shape, bool)
        for track in tracks:
            cells |= track.around
        return cells

    def recognise(self, thumbnail: Thumbnail | None) -> None:
        """Mark as seen the piles that look just as they did when they were read."""
        for track in self.tracks:
            limit = _SAME_BACK if track.pile.face_down else _SAME_FACES
            snapshot = track.snapshot
            track.seen = bool(thumbnail and snapshot and snapshot.changed(thumbnail) <= limit)

    def learn(self, found: FoundPile, thumbnail: Thumbnail, arms: Cells, at: float) -> None:
        """Take in a pile that this frame shows, unless the arms near it explain what was read."""
        cells = self._grid.under(found.pile.outline)
        if not cells.any():
            return
        around = self._grid.under(found.pile.outline, _MARGIN * found.card_length_px)
        here = [t for t in self.tracks if t.read_at < at and _overlap(t.cells, cells) > _SAME_PLACE]
        old = max(here, key=lambda track: int((track.cells & cells).sum()), default=None)
        if old and _shows_less(found.pile, old.pile) and (grown(old.around, 1) & arms).any():
            return
        if old and old.seen and _shows_less(found.pile, old.pile):
            old.votes.update(_cards(found.pile))
            old.read_at, old.looks = at, old.looks + 1
            return
        # A patterned sleeve can pass for a card's back, but it does not lie on the table alone.
        new_back = found.pile.face_down and not (old and old.pile.face_down)
        if new_back and _arm_around(cells, around, arms):
            return
        track = PileTrack(next(_IDS), found, cells, around, Snapshot(thumbnail, cells), at, at)
        if not found.pile.face_down:
            # Nearly all of its place must have been clear, for the pile cannot have been there.
            cleared_at = float(np.quantile(self._not_up_at[cells], 1 - _BARE, method="lower"))
            track.not_up_at = cleared_at if math.isfinite(cleared_at) else None
        track.votes.update(_cards(found.pile))
        if old and old.seen:
            track.votes.update(old.votes)
            track.agreeing += old.agreeing * (old.pile.verdict is found.pile.verdict)
        if old:
            track.id, track.looks = old.id, old.looks + 1 if old.seen else 1
            if (old.pile.verdict, _cards(old.pile)) == (found.pile.verdict, _cards(found.pile)):
                track.since, track.not_up_at = old.since, old.not_up_at
        self.tracks = [
            other
            for other in self.tracks
            if not (other is old or _replaces(track, other, same_place=other in here))
        ]
        self.tracks.append(track)
        self._gaps = [gap for gap in self._gaps if _overlap(gap[1], cells) < _SAME_PLACE]

    def miss(self, track: PileTrack, at: float) -> None:
        """A reading of a track's place did not find it."""
        track.read_at = at
        if not track.seen and track.lost_at is None:
            track.lost_at = at

    def clear(self, ground: Ground, blanks: Cells, at: float) -> None:
        """Forget the piles whose place is bare, and note where no pile is face up.

        `blanks` are things in plain sight on which no card could be read.
        """
        kept = []
        for track in self.tracks:
            if track.seen or (grown(track.around, 1) & ground.foreign).any():
                track.lost_at = None
            if not track.seen and ground.bare[track.cells].mean() >= _BARE:
                self._gaps.append(
                    (Gap(track.pile.centre, at, not track.pile.face_down), track.cells)
                )
            elif track.lost_at is None or at - track.lost_at < _FORGET_S:
                kept.append(track)
        self.tracks, self._gaps = kept, self._gaps[-_MAX_GAPS:]
        face_down = self.cells_of(t for t in kept if t.seen and not t.pile.cards)
        self._not_up_at[ground.bare | face_down | blanks] = at

    def shift(self, movement: Vector) -> None:
        """Follow a bumped camera. Each pile must then be read again."""
        to_cells = np.diag([*1 / self._grid.cell_wh, 1])
        in_cells = (to_cells @ movement @ np.linalg.inv(to_cells))[:2]
        self._not_up_at = cv2.warpAffine(
            self._not_up_at,
            in_cells,
            self._grid.shape[::-1],
            flags=cv2.INTER_NEAREST,
            borderValue=(-np.inf,),
        )
        self._gaps = []
        for track in self.tracks:
            points = np.array([track.pile.centre, *track.pile.outline])
            centre, *outline = map(tuple, (points @ movement[:2, :2].T + movement[:2, 2]).tolist())
            pile = replace(track.pile, centre=centre, outline=tuple(outline))
            track.found = replace(track.found, pile=pile, corners=[])
            track.cells = self._grid.under(outline)
            track.around = self._grid.under(outline, _MARGIN * track.found.card_length_px)
            track.snapshot, track.seen = None, False
        self.tracks = [track for track in self.tracks if track.cells.any()]

    def piles(self) -> tuple[TrackedPile, ...]:
        ordered = sorted(self.tracks, key=lambda track: track.id)
        return tuple(
            TrackedPile(t.id, t.pile, t.seen, t.since, t.not_up_at, _confirmed(t), t.agreeing)
            for t in ordered
        )

    def gaps(self, ground: Ground) -> tuple[Gap, ...]:
        return tuple(gap for gap, cells in self._gaps if ground.bare[cells].mean() >= _BARE)


def _confirmed(track: PileTrack) -> frozenset[Card]:
    return frozenset(card for card in _cards(track.pile) if track.votes[card] > 1)


def _overlap(one: Cells, other: Cells) -> float:
    both, *each = (np.count_nonzero(cells) for cells in (one & other, one, other))
    return float(both / min(each))


def _arm_around(cells: Cells, around: Cells, arms: Cells) -> bool:
    ring = arms[grown(around, 1) & ~cells]
    return bool(ring.sum() > _ARM_AROUND * ring.size)


def _cards(pile: Pile) -> set[Card]:
    return {seen.card for seen in pile.cards}


def _shows_less(new: Pile, old: Pile) -> bool:
    """Whether the new reading is only what a hand on the old pile would leave of it."""
    if new.face_down or old.face_down:
        return False
    return _cards(new) < _cards(old) or _only_doubts(new, old)


def _only_doubts(new: Pile, old: Pile) -> bool:
    """Whether the new reading has the same cards, and merely cannot give the old one's verdict."""
    doubtful = new.verdict is Verdict.UNCLEAR and old.verdict is not Verdict.UNCLEAR
    return doubtful and bool(new.cards) and _cards(new) == _cards(old)


def _replaces(new: PileTrack, other: PileTrack, *, same_place: bool) -> bool:
    """A pile displaces what was remembered at its place, and wherever its cards were."""
    moved = bool(_cards(new.pile) & _cards(other.pile))
    return (same_place and (moved or not other.seen)) or (moved and not other.seen)
