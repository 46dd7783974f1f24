"""Takes the looks that attention asks for, as far as there is time, and tells memory of them."""

import math
from copy import copy
from dataclasses import dataclass

import numpy as np

from companion.vision.models.detections import Picture, Region, Vector
from companion.vision.models.windows import corners_of
from companion.vision.reading.piles import FoundPile
from companion.vision.reading.table_reader import TableReader
from companion.vision.tracking.attention import Attention, Want
from companion.vision.tracking.cells import Cells, Grid, blobs, count, grown, share, without_cracks
from companion.vision.tracking.held import HeldFans
from companion.vision.tracking.memory import Memory, PileTrack, Place
from companion.vision.tracking.thumbnail import Thumbnail

# The models' work is counted in square card lengths read, so that a replay looks where the game
# did. So many are allowed each second, and so many may be saved up, or borrowed for urgent looks.
_WORK_PER_S = 130.0
_WORK_SAVED = 45.0
# Each look costs this much more, whatever its size, and a whole frame this much in all.
_WORK_PER_LOOK = 3.0
_WORK_WHOLE = 60.0
# What is read round a known pile and round something new, in card lengths.
_KNOWN_CONTEXT = 0.35
_NEW_CONTEXT = 0.6
# A pile was asked for if this share of it was. Others were only context.
_ASKED_FOR = 0.15
# Two looks are independent. From the third on they are pooled, which reads more in poor light.
_POOLED_FROM = 2
# An earlier index less sure than this is more likely a scrap of court art.
_WORTH_POOLING = 0.5
# Cards that lie flat are measured within this of their true size, as a logarithm. Those that are
# not, and have an arm on them, are in a hand: raised or tilted.
_LYING_SIZE = 0.14
# Until the plane is firm, what is new is also read in a whole frame, this often at most.
_WHOLE_EVERY_S = 1.5
# Paper in a hand may be a fan held up if it covers this many square card lengths.
_HELD_AREA = 1.3


@dataclass(frozen=True)
class Moment:
    """A frame, with its small copy and the arms in it.

    `empty` cells look as they did before any card was dealt.
    """

    frame: Picture
    at: float
    grid: Grid
    thumbnail: Thumbnail
    covered: Cells
    empty: Cells


class Looker:
    def __init__(self, reader: TableReader, memory: Memory) -> None:
        self.reader = reader
        self.held = HeldFans()
        self._memory = memory
        self._allowed = _WORK_SAVED
        self._at = self._whole_at = -math.inf

    def wait_until(self, at: float) -> None:
        self._allowed = min(_WORK_SAVED, self._allowed + max(0, at - self._at) * _WORK_PER_S)
        self._at = at

    def can_look(self, *, urgent: bool) -> bool:
        return self._allowed > (-_WORK_SAVED if urgent else 0)

    def look(self, moment: Moment, want: Want, attention: Attention) -> list[Place]:
        """Returns the places of the piles that were found."""
        plane, memory, at = self.reader.plane, self._memory, moment.at
        grid, cells = moment.grid, want.cells
        whole_due = at - self._whole_at >= _WHOLE_EVERY_S and not want.known
        if plane is None or (whole_due and not self.reader.firm):
            self._allowed, self._whole_at = self._allowed - _WORK_WHOLE, at
            found, cells = self.reader.read(moment.frame).found, ~grid.nowhere()
            region = (0, 0, *grid.size_wh)
        else:
            if not want.known:
                cells = cells | memory.cells(self._tracks_in(cells, at, seen=False))
            if want.face_up:
                cells = memory.with_neighbours(cells)
            context = _KNOWN_CONTEXT if want.known else _NEW_CONTEXT
            region = _inside(plane.around(grid.points(cells), context), grid)
            found = self._read(moment, region, self._tracks_in(cells, at, seen=True), want.look)
        attention.have_read(grown(cells), at)
        places = [Place.of(each, grid) for each in found]
        in_the_way = moment.covered | attention.moving(at)
        arms = in_the_way & ~np.any([grid.nowhere(), *(p.around for p in places)], axis=0)
        sought = [*self._tracks_in(cells, at, seen=True), *self._tracks_in(cells, at, seen=False)]
        kept, in_hands = [], []
        for each, place in zip(found, places, strict=True):
            if not _is_asked_for(each, place, cells, moment.empty):
                continue
            if self._in_a_hand(each, place, arms):
                in_hands += [each.pile] * (each.size > 1)
            elif attention.at_rest(place.indices if each.pile.cards else place.cells, at):
                attention.have_read(place.around, at)
                memory.learn(each, place, moment.thumbnail, arms, at)
                kept.append(place)
            else:
                sought = [track for track in sought if not (track.place.cells & place.cells).any()]
        if in_hands:
            self.held.learn(in_hands, at)
        for track in sought:
            if track.read_at < at and track in memory.tracks:
                memory.miss(track, moment.covered, at)
        return kept

    def look_for_held(self, moment: Moment, paper: Cells, faces: Cells) -> None:
        """`paper` is that which no pile on the table explains."""
        if not (self.held.due(moment.at) and self.can_look(urgent=True) and self.reader.plane):
            return
        sheets = blobs(without_cracks(paper | faces), 9)
        sheet = max(sheets, key=lambda each: count(each & faces), default=None)
        if sheet is None or not (sheet & faces).any():
            return
        region = moment.grid.region(grown(sheet, 4))
        cell_px = float(moment.grid.cell_wh.prod())
        card_px = float(self.reader.plane.card_px(self.reader.plane.to_picture((0, 0))).prod())
        if count(sheet) * cell_px >= _HELD_AREA * card_px:
            self._allowed -= 3 * _WORK_PER_LOOK
            self.held.learn(self.reader.read_held(moment.frame, region), moment.at)

    def read_afresh(self, frame: Picture, movement: Vector, least: float) -> list[FoundPile] | None:
        """A whole frame's piles, if there are at least so many. If not, nothing is learnt."""
        trial = copy(self.reader)
        trial.moved(movement)
        found = trial.read(frame).found
        if len(found) < least:
            return None
        self.reader = trial
        return found

    def refine(self) -> None:
        self.reader.refine([t.found for t in self._memory.tracks if t.tally.agreeing > 1])

    def _in_a_hand(self, found: FoundPile, place: Place, arms: Cells) -> bool:
        odd_size = self.reader.firm and abs(math.log(found.size)) > _LYING_SIZE
        return bool(odd_size and found.pile.cards and (grown(place.around) & arms).any())

    def _read(
        self, moment: Moment, region: Region, tracks: list[PileTrack], look: int
    ) -> list[FoundPile]:
        assert self.reader.plane
        pooled = [t for t in tracks if t.tally.count >= _POOLED_FROM and t.in_doubt]
        earlier = [c for t in pooled for c in t.found.corners if c.confidence > _WORTH_POOLING]
        span = np.ptp(self.reader.plane.to_table(corners_of(region)), axis=0)
        self._allowed -= min(_WORK_WHOLE, _WORK_PER_LOOK + float(span.prod()))
        return self.reader.read_region(moment.frame, region, earlier, look).found

    def _tracks_in(self, cells: Cells, at: float, *, seen: bool) -> list[PileTrack]:
        """Those not yet read in this frame. A hidden one counts if any of it is in the cells."""
        least = 0.5 if seen else _ASKED_FOR
        return [
            track
            for track in self._memory.tracks
            if track.seen == seen and track.read_at < at and share(cells, track.place.cells) > least
        ]


def _is_asked_for(found: FoundPile, place: Place, cells: Cells, empty: Cells) -> bool:
    """Other piles were only context. A back on the empty table is the pattern of the cloth."""
    if found.pile.cards:
        return bool((grown(cells) & place.indices).any())
    return share(cells, place.cells) >= _ASKED_FOR and share(empty, place.cells) < 1 - _ASKED_FOR


def _inside(region: Region, grid: Grid) -> Region:
    left, top, right, bottom = np.clip(region, 0, grid.size_wh * 2).tolist()
    return left, top, right, bottom
