"""Chooses where the models look, since they cannot read every frame whole."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from companion.vision.tracking.cells import (
    Cells,
    Grid,
    blobs,
    count,
    grown,
    share,
    without_cracks,
    without_specks,
)
from companion.vision.tracking.memory import PileTrack
from companion.vision.tracking.tabletop import Ground

# A cell is at rest after this long without moving: two frames of a webcam.
_AT_REST_S = 0.06
# A thing is read once this share of it is at rest: fingers may stir on it.
_RESTING = 0.6
# Print of fewer cells than this holds no index.
_LEAST_PRINT_CELLS = 4
# A pile gets this many looks in quick succession while they disagree or leave a card unread.
_QUICK_LOOKS = 4
# What a look did not explain gets another after this long.
_AGAIN_S = 0.35
# A four of a kind that arms keep passing over is read again no more often than this.
_DONE_AGAIN_S = 1.2
# Whatever has waited longest gets a look this often, in case a change went unnoticed.
_ROUND_S = 0.6


@dataclass(frozen=True)
class Want:
    """Cells to read. They are `known` if they are a pile's, so that little round them is needed.

    An `urgent` look could settle a call. `look` counts those that the cells have just had.
    """

    cells: Cells
    urgent: bool
    known: bool = False
    look: int = 0
    face_up: bool = True


class Attention:
    def __init__(self, grid: Grid, at: float) -> None:
        self._moved_at = np.full(grid.shape, at - 2 * _AT_REST_S)
        self._read_at = np.full(grid.shape, at)
        self._strange = self._stirred = grid.nowhere()
        self._strange_when_read = grid.nowhere()
        self._round_at = at
        self.unread = grid.nowhere()
        """The cells that have changed since the models last saw them at rest."""

    def notice(self, moving: Cells, strange: Cells, at: float) -> None:
        self._moved_at[grown(moving)] = at
        self._stirred = (self._stirred | moving) & strange
        self._strange = strange
        self.unread = self._stirred | (strange & ~self._strange_when_read)

    def still_for(self, seconds: float, at: float) -> Cells:
        return np.asarray(self._moved_at <= at - seconds)

    def moving(self, at: float) -> Cells:
        return without_specks(self._strange & ~self.still_for(_AT_REST_S, at))

    def at_rest(self, cells: Cells, at: float, also: Cells | bool = False) -> bool:
        """Cells that are `also` at rest have just been uncovered, and lie as they did."""
        return share(self.still_for(_AT_REST_S, at) | also, cells) >= _RESTING

    def have_read(self, cells: Cells, at: float) -> None:
        self._read_at[cells] = at
        read = cells & self.still_for(_AT_REST_S, at)
        np.copyto(self._strange_when_read, self._strange, where=read)
        self._stirred, self.unread = self._stirred & ~read, self.unread & ~read

    def read_again(self, cells: Cells) -> None:
        self._strange_when_read &= ~cells

    def wants(
        self, tracks: Sequence[PileTrack], ground: Ground, faces: Cells, things: Cells, at: float
    ) -> Iterator[Want]:
        """The most pressing first. Each takes account of the looks taken for those before it.

        `faces` look like cards face up, and `things` are whatever else is not plain table.
        """
        tracks = sorted(tracks, key=lambda track: track.read_at)
        for track in tracks:
            if track.read_at < at and _needs_a_look(track, at) and _could_settle_a_call(track):
                yield _at_pile(track, urgent=True)
        for thing in self._news(without_cracks(faces & ground.strange), at):
            yield Want(thing, urgent=share(ground.covered, thing) < 1 - _RESTING)
        for track in tracks:
            if track.read_at < at and _needs_a_look(track, at):
                yield _at_pile(track, urgent=False)
        for thing in self._news(ground.loose | self._by_the_edge(tracks, ground, at), at):
            yield Want(thing, urgent=False)
        for track in tracks:
            if track.done and track.matching:
                continue
            doubtful = track.stirred and not track.pile.face_down
            due = at - max(track.read_at, self._last_read(track.place.cells)) >= _AGAIN_S
            if (doubtful or not track.seen) and due and self._in_the_open(track, ground, at):
                yield _at_pile(track, urgent=False, known=track.matching)
        if at - self._round_at >= _ROUND_S:
            yield from self._round(tracks, things | ground.loose, at)

    def _news(self, cells: Cells, at: float) -> Iterator[Cells]:
        if count(cells & self.unread) < _LEAST_PRINT_CELLS:
            return
        resting = self.still_for(_AT_REST_S, at)
        for thing in sorted(blobs(cells, _LEAST_PRINT_CELLS), key=self._last_read):
            fresh = count(thing & self.unread & resting)
            if fresh >= _LEAST_PRINT_CELLS and share(resting, thing) >= _RESTING:
                yield thing

    def _by_the_edge(self, tracks: Sequence[PileTrack], ground: Ground, at: float) -> Cells:
        """What leads off the table, but is too small and too still for an arm, may be a pile."""
        cells, still = np.zeros_like(ground.covered), self.still_for(_AGAIN_S, at)
        if count(ground.covered & still & self.unread) >= _LEAST_PRINT_CELLS:
            room = max((count(track.place.around) for track in tracks), default=0)
            for thing in blobs(ground.covered, _LEAST_PRINT_CELLS):
                if count(thing) <= room and still[thing].all():
                    cells |= thing
        return cells

    def _in_the_open(self, track: PileTrack, ground: Ground, at: float) -> bool:
        """A pile that was nudged beside a resting arm seems part of it, so that gets looks too."""
        cells = track.place.cells
        if share(ground.covered, cells) > 1 - _RESTING:
            return bool((cells & self.unread).any() and self.still_for(_AGAIN_S, at)[cells].all())
        return self.at_rest(cells, at)

    def _round(self, tracks: Sequence[PileTrack], things: Cells, at: float) -> Iterator[Want]:
        self._round_at = at
        wants = [_at_pile(track, urgent=False) for track in tracks if track.seen]
        wants += [Want(thing, urgent=False) for thing in blobs(things, _LEAST_PRINT_CELLS)]
        yield from sorted(wants, key=lambda want: self._last_read(want.cells))[:1]

    def _last_read(self, cells: Cells) -> float:
        return float(self._read_at[cells].min(initial=np.inf))


def _needs_a_look(track: PileTrack, at: float) -> bool:
    if not track.matching:
        return False
    if not track.seen:
        return track.misses == 0 and (not track.done or at - track.found_at >= _DONE_AGAIN_S)
    tally, pile = track.tally, track.pile
    unsure = tally.agreeing < 2 or len(tally.confirmed) < len(pile.cards)
    return (track.in_doubt or unsure) and track.times_read < _QUICK_LOOKS


def _could_settle_a_call(track: PileTrack) -> bool:
    """Whether it is face up and unproven, and waits for a first look or a second."""
    waiting = not track.seen or track.tally.count < 2
    return waiting and not (track.pile.face_down or track.done)


def _at_pile(track: PileTrack, *, urgent: bool, known: bool = True) -> Want:
    return Want(track.place.cells, urgent, known, track.times_read, not track.pile.face_down)
