"""Takes the looks that attention asks for, as far as there is time, and tells memory of them."""

import math
from copy import copy
from dataclasses import dataclass

import numpy as np

from companion.vision.models.detections import Picture, Vector
from companion.vision.models.windows import corners_of
from companion.vision.reading.piles import FoundPile
from companion.vision.reading.table_reader import TableReader
from companion.vision.tracking.attention import Attention, Want
from companion.vision.tracking.cells import Cells, Grid, blobs, count, grown, share, without_cracks
from companion.vision.tracking.held import HeldFans
from companion.vision.tracking.memory import Memory, PileTrack, Place
from companion.vision.tracking.stillness import Stillness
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
# Cards may be in a hand if this share of them is new, and leads to the picture's edge.
_AT_AN_ARM = 0.35
# So may any index of which this many cells do.
_INDEX_CELLS = 4
# Until the plane is firm, what is new is also read in a whole frame, this often at most.
_WHOLE_EVERY_S = 1.5
# Paper in a hand may be a fan held up if it covers this many square card lengths.
_HELD_AREA = 1.3
# This many card lengths are read round it: a fan that faces the lamp may not look like paper.
_HELD_CONTEXT = 0.8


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
    stillness: Stillness

    def is_in_a_hand(self, cells: Cells) -> bool:
        """Whether what lies in these cells leads to an arm, and has not kept still."""
        at_an_arm = share(self.covered, cells) > _AT_AN_ARM
        return at_an_arm and not self.stillness.has_kept_still(cells & self.covered)

    def holds_a_card_of(self, found: FoundPile, place: Place) -> bool:
        """Card by card, since a fan held over a pile is read with it."""
        if not found.pile.cards:
            return self.is_in_a_hand(place.cells)
        at_edge = _is_at_the_edge(found, self.grid.size_wh)
        new = place.indices if at_edge else place.indices & self.covered
        if count(new) < _INDEX_CELLS and not at_edge:
            return False
        return not self.stillness.has_kept_still(new, for_long=at_edge)


class Looker:
    def __init__(self, reader: TableReader, memory: Memory) -> None:
        self.reader = reader
        self.held = HeldFans()
        self._memory = memory
        self._allowed = _WORK_SAVED
        self._at = self._whole_at = self._urgent_at = -math.inf

    def wait_until(self, at: float) -> None:
        self._allowed = min(_WORK_SAVED, self._allowed + max(0, at - self._at) * _WORK_PER_S)
        self._at = at

    def is_in_a_hurry(self) -> bool:
        """Whether the last frame had a look that the next should follow up."""
        return self._urgent_at == self._at or self.held.unsettled()

    def can_look(self, *, urgent: bool) -> bool:
        return self._allowed > (-_WORK_SAVED if urgent else 0)

    def look(self, moment: Moment, want: Want, attention: Attention) -> list[Place]:
        """Returns the places of the piles that were found."""
        if not want.known and moment.is_in_a_hand(want.cells):
            return []
        self._urgent_at = moment.at if want.urgent else self._urgent_at
        found, cells = self._read(moment, want)
        attention.have_read(grown(cells), moment.at)
        return self._take(moment, found, cells, attention)

    def _read(self, moment: Moment, want: Want) -> tuple[list[FoundPile], Cells]:
        """What was found, and the cells that were searched for it."""
        plane, memory, at = self.reader.plane, self._memory, moment.at
        whole_due = at - self._whole_at >= _WHOLE_EVERY_S and not want.known
        if plane is None or (whole_due and not self.reader.firm):
            self._allowed, self._whole_at = self._allowed - _WORK_WHOLE, at
            return self.reader.read(moment.frame).found, ~moment.grid.nowhere()
        cells = want.cells
        if not want.known:
            cells = cells | memory.cells(t for t in self._sought(cells, at) if not t.seen)
        if want.face_up:
            cells = memory.with_neighbours(cells)
        context = _KNOWN_CONTEXT if want.known else _NEW_CONTEXT
        region = plane.around(moment.grid.points(cells), context)
        span = np.ptp(plane.to_table(corners_of(region)), axis=0)
        self._allowed -= min(_WORK_WHOLE, _WORK_PER_LOOK + float(span.prod()))
        pooled = [
            t for t in self._sought(cells, at) if t.tally.count >= _POOLED_FROM and t.in_doubt
        ]
        corners = (corner for t in pooled if not t.stirred for corner in t.found.corners)
        earlier = [corner for corner in corners if corner.confidence > _WORTH_POOLING]
        return self.reader.read_region(moment.frame, region, earlier, want.look).found, cells

    def _take(
        self, moment: Moment, found: list[FoundPile], cells: Cells, attention: Attention
    ) -> list[Place]:
        memory, at = self._memory, moment.at
        places = [Place.of(each, moment.grid) for each in found]
        piles = np.any([moment.grid.nowhere(), *(place.around for place in places)], axis=0)
        arms = (moment.covered | attention.moving(at)) & ~piles
        sought, lying, raised = self._sought(cells, at), [], []
        for each, place in zip(found, places, strict=True):
            if not _is_asked_for(each, place, cells, moment.empty):
                continue
            odd_size = self._is_odd_size(each) and (grown(place.around) & arms).any()
            telling = place.indices if each.pile.cards else place.cells
            resting = attention.at_rest(telling, at, also=memory.showing)
            if resting and not odd_size and not moment.holds_a_card_of(each, place):
                attention.have_read(place.around, at)
                memory.learn(each, place, moment.thumbnail, arms, at)
                lying.append(place)
                continue
            if resting and not odd_size and moment.stillness.has_kept_still(telling):
                attention.read_again(place.cells)
            raised += [each.pile] if odd_size and each.size > 1 else []
            for track in sought:
                if (track.place.cells & place.cells).any():
                    memory.put_off(track, at)
        if raised:
            self.held.learn(raised, at)
        for track in sought:
            if track.read_at < at and track in memory.tracks:
                memory.miss(track, moment.covered, at)
        return lying

    def look_for_held(self, moment: Moment, paper: Cells, faces: Cells, still: Cells) -> None:
        """`paper` is that which no pile explains. What has long been `still` has had its looks."""
        # The second look at a fan cannot wait, for it will be gone.
        may_look = self.held.unsettled() or self.can_look(urgent=True)
        if not (self.held.due(moment.at) and may_look and self.reader.plane):
            return
        sheets, last = blobs(without_cracks(paper | faces), 9), moment.grid.nowhere()
        for fan in self.held.piles(moment.at):
            last |= moment.grid.under(fan.pile.outline) & (len(fan.pile.cards) > 1)
        if not last.any():
            sheets = [sheet for sheet in sheets if (sheet & ~still).any()]
        sheet = max(sheets, key=lambda s: (count(s & last), count(s & faces)), default=last) | last
        if not (sheet & faces).any():
            return
        cell_px = float(moment.grid.cell_wh.prod())
        card_px = float(self.reader.plane.card_px(self.reader.plane.to_picture((0, 0))).prod())
        if count(sheet) * cell_px >= _HELD_AREA * card_px:
            self._allowed -= 3 * _WORK_PER_LOOK
            margin = round(_HELD_CONTEXT * math.sqrt(card_px / cell_px))
            region = moment.grid.region(grown(sheet, margin))
            self.held.learn(self.reader.read_held(moment.frame, region), moment.at)

    def read_afresh(self, frame: Picture, movement: Vector, least: float) -> list[FoundPile] | None:
        """A whole frame's piles, if there are at least so many. If not, nothing is learnt."""
        trial = copy(self.reader)
        trial.moved(movement)
        found = trial.read(frame).found
        if len(found) < least:
            return None
        self.reader = trial
        size_wh = frame.shape[1], frame.shape[0]
        # These may be in a hand. If they are not, they will keep still and be read again.
        return [f for f in found if not (self._is_odd_size(f) or _is_at_the_edge(f, size_wh))]

    def refine(self) -> None:
        self.reader.refine([t.found for t in self._memory.tracks if t.tally.agreeing > 1])

    def _is_odd_size(self, found: FoundPile) -> bool:
        return bool(
            self.reader.firm and found.pile.cards and abs(math.log(found.size)) > _LYING_SIZE
        )

    def _sought(self, cells: Cells, at: float) -> list[PileTrack]:
        """The piles here that this frame has not read. Of a hidden one, a part will do."""
        return [
            track
            for track in self._memory.tracks
            if track.read_at < at
            and share(cells, track.place.cells) > (1 / 2 if track.seen else _ASKED_FOR)
        ]


def _is_at_the_edge(found: FoundPile, size_wh: tuple[int, int]) -> bool:
    """Whether these are faces, partly out of the picture: the hand that holds them may not show."""
    outline = np.array(found.pile.outline)
    return bool(found.pile.cards and ((outline < 0).any() or (outline > size_wh).any()))


def _is_asked_for(found: FoundPile, place: Place, cells: Cells, empty: Cells) -> bool:
    """Other piles were only context. A back on the empty table is the pattern of the cloth."""
    if found.pile.cards:
        return bool((grown(cells) & place.indices).any())
    return share(cells, place.cells) >= _ASKED_FOR and share(empty, place.cells) < 1 - _ASKED_FOR
