"""Follows a table through a stream of frames, reading only what has changed and come to rest."""

import math
from dataclasses import replace

import numpy as np

from companion.game.piles import Verdict
from companion.game.table import Affine, TableView
from companion.vision.models.detections import Picture
from companion.vision.reading.piles import Reading
from companion.vision.reading.recogniser import Recogniser
from companion.vision.reading.table_reader import TableReader
from companion.vision.tracking.drift import camera_movement
from companion.vision.tracking.memory import Memory, PileTrack
from companion.vision.tracking.tabletop import Ground, Tabletop
from companion.vision.tracking.thumbnail import (
    Cells,
    Grid,
    Thumbnail,
    blobs,
    furthest_channel,
    grown,
    without_specks,
)

# A cell whose mean changes by this many grey levels from one frame to the next is moving.
_MOVING_LEVELS = 12.0
_AT_REST_S = 0.06
# A pile is read once no more than this share of it is moving: a sleeve may brush its edge.
_PILE_MOVING = 0.1
# The pace of reading. A verdict follows the last hand within the sum of this and _AT_REST_S.
_READ_EVERY_S = 0.09
# A doubtful pile gets this many looks in quick succession, which are pooled. After that, each pile
# and each unexplained thing is looked at again in turn.
_QUICK_LOOKS = {Verdict.UNCLEAR: 8, Verdict.MISMATCH: 3}
_ROUND_EVERY_S = 0.3
_UNEXPLAINED_EVERY_S = 1.5
_EMPTY_TABLE_EVERY_S = 0.4
# What is read around a change, so that the whole pile is in view, and around a pile that has not
# changed. In card lengths.
_CONTEXTS = (0.8, 0.35)
# What has been at rest for this long has been read.
_READ_BY_S = 0.3
# A squared pile with its shadow covers no more than this, in square card lengths.
_BLANK_AREA = 1.35
# The camera or the light has changed when this share of the piles, or of the table, has.
_UPSET_PILES = 0.75
_UPSET_TABLE = 0.5
_RECOVER_EVERY_S = 0.25
# A picture with no cards in it is a covered lens, until it has lasted this long.
_BLIND_FOR_S = 10.0
_COVERED_STEP_CELLS = 2


class Tracker:
    def __init__(self, recogniser: Recogniser) -> None:
        self._recogniser = recogniser
        self._watch: _Watch | None = None

    def observe(self, frame: Picture, at: float) -> TableView:
        """Give it every frame, in order. A frame of a new size starts afresh."""
        grid = Grid((frame.shape[1], frame.shape[0]))
        if self._watch is None or self._watch.grid != grid:
            self._watch = _Watch(self._recogniser, grid, frame, at)
        return self._watch.observe(frame, at)


class _Watch:
    def __init__(self, recogniser: Recogniser, grid: Grid, frame: Picture, at: float) -> None:
        self.grid = grid
        self._reader = TableReader(recogniser)
        self._memory = Memory(grid)
        self._nowhere = np.zeros(grid.shape, bool)
        self._tabletop: Tabletop | None = None
        self._last = self._calm = Thumbnail.of(frame, grid)
        self._calm_at = at
        self._moved_at = np.full(grid.shape, at - 2 * _AT_REST_S)
        self._unread = self._nowhere.copy()
        self._drift = np.eye(3)
        self._read_at = self._round_at = self._unexplained_at = self._recovered_at = -math.inf
        self._restarted = False

    def observe(self, frame: Picture, at: float) -> TableView:
        plain = thumbnail = Thumbnail.of(frame, self.grid)
        if self._tabletop:
            thumbnail = plain.brightened(self._tabletop.gain(plain))
        moving = furthest_channel(thumbnail.colours, self._last.colours) > _MOVING_LEVELS
        self._moved_at[grown(moving, 1)] = at
        self._unread |= moving | grown(thumbnail.rougher_than(self._last.roughness), 1)
        self._last = thumbnail
        self._memory.recognise(thumbnail)

        if not self._upset(thumbnail):
            self._calm, self._calm_at, self._restarted = thumbnail, at, False
        elif not self._recover(frame, plain, at):
            self._memory.recognise(None)
            return replace(self._view(Ground(self._nowhere, self._nowhere), at), blind=True)

        ground = self._survey(at)
        if at - self._read_at >= _READ_EVERY_S and (wanted := self._wanted(ground, at)).any():
            self._read(frame, wanted, ground, at)
            ground = self._survey(at)
        self._memory.clear(ground, self._blanks(ground, at), at)
        return self._view(ground, at)

    def _upset(self, thumbnail: Thumbnail) -> bool:
        tracks = self._memory.tracks
        if not self._tabletop or not tracks:
            return True
        unseen = sum(not track.seen for track in tracks) / len(tracks)
        return unseen >= _UPSET_PILES or self._tabletop.changed_share(thumbnail) > _UPSET_TABLE

    def _recover(self, frame: Picture, plain: Thumbnail, at: float) -> bool:
        """Start again if the whole scene has changed. False while nothing can be trusted."""
        tracks = self._memory.tracks
        if at - self._recovered_at < (_RECOVER_EVERY_S if tracks else _EMPTY_TABLE_EVERY_S):
            return bool(tracks) and not self._restarted
        self._recovered_at = at
        movement = camera_movement(self._calm, plain, self.grid.size_wh) if tracks else None
        if tracks and self._tabletop and movement is None:
            self._restarted = self._tabletop.changed_share(self._last) > _UPSET_TABLE
            if not self._restarted:
                return True
        self._restarted = True
        reading = self._reader.read(frame)
        if not reading.found:
            if at - self._calm_at > _BLIND_FOR_S:
                self._memory.tracks = []
            return False
        if movement is not None:
            self._drift = movement @ self._drift
        self._memory.shift(np.eye(3) if movement is None else movement)
        for found in reading.found:
            self._memory.learn(found, plain, self._nowhere, at)
        self._tabletop = Tabletop(plain, self._memory.cells_of(self._memory.tracks))
        self._last = self._calm = plain
        self._calm_at = self._read_at = self._round_at = at
        return True

    def _survey(self, at: float) -> Ground:
        assert self._tabletop
        memory = self._memory
        occupied = memory.cells_of(track for track in memory.tracks if track.seen)
        hidden = [track for track in memory.tracks if not track.seen]
        unread = self._unread | memory.cells_of(t for t in hidden if t.lost_at is None)
        remembered, still_for_s = memory.cells_of(hidden), at - self._moved_at
        return self._tabletop.survey(self._last, occupied, remembered, unread, still_for_s)

    def _wanted(self, ground: Ground, at: float) -> Cells:
        """The cells to read now."""
        tracks = self._memory.tracks
        at_rest = at - self._moved_at >= _AT_REST_S
        unexplained = self._covered(ground)
        self._unread &= ~ground.bare
        # The inside of a plain sleeve seems to be at rest while the arm moves.
        worth = self._unread & self._last.printed
        if at - self._unexplained_at >= _UNEXPLAINED_EVERY_S:
            self._unexplained_at, worth = at, unexplained
        stirring = (track for track in tracks if not self._resting(track.cells, at))
        wanted = without_specks(worth & at_rest & unexplained & ~self._memory.cells_of(stirring))
        due = [track for track in tracks if self._needs_a_look(track, at)]
        if at - self._round_at >= _ROUND_EVERY_S:
            self._round_at = at
            due += sorted(tracks, key=lambda track: track.read_at)[:1]
        for track in due:
            if self._resting(track.cells, at):
                wanted |= track.cells
        return np.asarray(wanted)

    def _needs_a_look(self, track: PileTrack, at: float) -> bool:
        if track.seen:
            looks = _QUICK_LOOKS.get(track.pile.verdict, 3) if len(track.pile.cards) > 1 else 2
            return track.looks < looks
        stirred = self._moved_at[track.cells].max() + _AT_REST_S >= track.read_at
        return bool(stirred) or at - track.read_at >= _ROUND_EVERY_S

    def _resting(self, cells: Cells, at: float) -> bool:
        moving = at - self._moved_at[cells] < _AT_REST_S
        return bool(moving.size and moving.mean() <= _PILE_MOVING)

    def _read(self, frame: Picture, wanted: Cells, ground: Ground, at: float) -> None:
        memory = self._memory
        self._read_at = at
        touched = [track for track in memory.tracks if (track.around & wanted).any()]
        at_rest = at - self._moved_at >= _AT_REST_S
        places = memory.cells_of(touched)
        self._unread &= ~(wanted | (places & at_rest))
        known = memory.cells_of(track for track in touched if track.seen)
        changed = (wanted | places) & ~known
        wide, narrow = (math.ceil(lengths * self._card_cells()) for lengths in _CONTEXTS)
        for area in blobs(grown(changed, wide) | grown(known, narrow)):
            inside = [track for track in touched if (track.cells & area).any()]
            looks = max((track.looks for track in inside), default=0)
            reading = self._reader.read_region(frame, self.grid.region(area), look=looks)
            self._take(reading, (wanted | memory.cells_of(inside)) & area, ground, at)
        for track in touched:
            if track.read_at < at:
                memory.miss(track, at)

    def _take(self, reading: Reading, wanted: Cells, ground: Ground, at: float) -> None:
        """Keep the piles that were asked for. Others were only context, and may be cut off."""
        places = [self.grid.under(found.pile.outline) for found in reading.found]
        arms = ground.foreign & ~grown(np.any([self._nowhere, *places], axis=0), 1)
        for found, cells in zip(reading.found, places, strict=True):
            if (cells & wanted).sum() < 0.2 * cells.sum():
                continue
            if self._resting(cells, at):
                self._memory.learn(found, self._last, arms, at)
            else:
                self._unread |= cells

    def _blanks(self, ground: Ground, at: float) -> Cells:
        """Things of a card's size that lie alone and show no index: backs that the model missed.

        No hand is among them, since an arm leads to the picture's edge.
        """
        blanks, tracks = self._nowhere.copy(), self._memory.tracks
        if not tracks:
            return blanks
        doubtful = (at - self._moved_at < _READ_BY_S) | self._memory.cells_of(
            track for track in tracks if not track.seen
        )
        doubtful[[0, -1]] = doubtful[:, [0, -1]] = True
        most_cells = _BLANK_AREA * self._card_cells() ** 2
        for thing in blobs(self._covered(ground)):
            if thing.sum() <= most_cells and not (thing & doubtful).any():
                blanks |= grown(thing, 1)
        return blanks

    def _card_cells(self) -> float:
        """A card's length, in cells."""
        lengths = [track.found.card_length_px for track in self._memory.tracks]
        return float(np.median(lengths) / self.grid.cell_wh[0])

    def _covered(self, ground: Ground) -> Cells:
        seen = self._memory.cells_of(track for track in self._memory.tracks if track.seen)
        return without_specks(~ground.bare & ~seen)

    def _view(self, ground: Ground, at: float) -> TableView:
        a, b, c, d, e, f = self._drift[:2].ravel().tolist()
        drift: Affine = (a, b, c, d, e, f)
        covered = self.grid.points(self._covered(ground), _COVERED_STEP_CELLS)
        piles, gaps = self._memory.piles(), self._memory.gaps(ground)
        plane = self._reader.plane.homography if self._reader.plane else None
        return TableView(at, self.grid.size_wh, piles, gaps, covered, drift, plane)
