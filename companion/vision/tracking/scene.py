"""The table as one steady camera shows it under one lamp. A bump or a new lamp ends a scene."""

from collections.abc import Sequence

import numpy as np

from companion.vision.models.detections import Picture
from companion.vision.reading.piles import FoundPile
from companion.vision.tracking.attention import Attention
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
from companion.vision.tracking.faces import Faces
from companion.vision.tracking.looking import Looker, Moment
from companion.vision.tracking.memory import Memory, Place
from companion.vision.tracking.steadying import Steadier
from companion.vision.tracking.stillness import Stillness
from companion.vision.tracking.tabletop import Ground, Tabletop
from companion.vision.tracking.thumbnail import Difference

# The scene is upset when this share of the table has changed.
_UPSET_TABLE = 0.55
# Taking the cards away moves a camera's white balance by less than this, in logarithms.
_WHITE_BALANCE = 0.2
# It is lost from sight when, of at least so many piles, no more than this share look as they did.
_TELLING_PILES = 4
_MATCHING_PILES = 0.2
# From one frame to the next, the noise is let fall and rise by these factors.
_NOISE_FALL, _NOISE_RISE = 0.9, 1.2
# In grey levels: the least noise that is assumed, and the noise in tint until it is measured.
_LEAST_NOISE = 0.05
_FIRST_TINT_NOISE = 1.0
# What lies alone for this long, and is no card, is a mug or a crumb. No arm keeps still for the
# second time, so what does is a mat or the floor.
_THING_S = 0.5
_FURNITURE_S = 10.0
# What has been there from the start is furniture sooner.
_FIRST_FURNITURE_S = 4.0
# A thing with this share of it the colour of the cards may be one.
_PAPER_SHARE = 0.35
# Where this share of the table looks like cards, it is the cloth.
_PRINTED_CLOTH = 0.12
# A fan held up has been found by the time it has kept still this long.
_HELD_STILL_S = 1.0
# A pile lay there unread if this share of it was taken for such a thing.
_TAKEN_FOR_TABLE = 0.45
# A low camera sees past the table. Where a card would look this much smaller than in its midst,
# players sit, and an arm ends in a body that hardly moves.
_OFF_THE_TABLE = 0.6


class Scene:
    def __init__(
        self, frame: Picture, at: float, found: Sequence[FoundPile], memory: Memory, looker: Looker
    ) -> None:
        """`found` is what a reading of the whole frame found."""
        grid = Grid((frame.shape[1], frame.shape[0]))
        self._memory, self._looker = memory, looker
        self.steadier = Steadier(grid)
        self.thumbnail = self._last = self._as_shot = self.steadier.steadied(frame)
        for each in found:
            memory.learn(each, Place.of(each, grid), self.thumbnail, grid.nowhere(), at)
        self._tabletop = Tabletop(self.thumbnail, memory.around(memory.tracks))
        self._change = Difference(self.thumbnail, self._tabletop.picture)
        self._noise = np.array([self.thumbnail.grain() + _LEAST_NOISE, _FIRST_TINT_NOISE])
        self._attention = Attention(grid, at)
        self._stillness = Stillness()
        self._stillness.see(self.thumbnail, at)
        self._faces = Faces()
        self._learn_faces()
        self._things = grid.nowhere()
        self._began_empty = not any(each.pile.face_down for each in found)
        self._moving = grid.nowhere()
        self.room = self._off_the_table()
        self.ground = self._survey()
        self.upset = self.lost = False
        self.steadier.mark(self.thumbnail, ~self.ground.covered, at)

    @property
    def at_rest(self) -> bool:
        return bool(self._moving.mean() < 1 - _UPSET_TABLE)

    @property
    def shows_the_table(self) -> bool:
        """But for its colour, a plain cloth over the lens looks just like a plain table."""
        tints = self._as_shot.cast_from(self._tabletop.picture)[1:]
        return bool(np.abs(tints).max() < _WHITE_BALANCE) and not self._has_changed()

    def glance(self, frame: Picture) -> None:
        """Compare a frame with what is known, which takes no model."""
        self._last = self.thumbnail
        self._as_shot = self.steadier.steadied(frame)
        self.thumbnail = self._as_shot.lit_as(self._tabletop.picture)
        self._change = Difference(self.thumbnail, self._tabletop.picture)
        noise = self._noise
        noise = self._change.noise.clip(noise * _NOISE_FALL, noise * _NOISE_RISE + _LEAST_NOISE)
        self._moving = Difference(self.thumbnail, self._last).changed(noise)
        self._memory.compare(self.thumbnail, noise)
        self.ground = self._tabletop.survey(self._change, noise, self._memory.showing, self.room)
        self._memory.recognise(self.ground.covered)
        self.lost = self._has_lost_the_piles()
        self.upset = self.lost or self._has_changed()
        if not self.upset:
            self._noise = noise

    def follow(self, frame: Picture, at: float) -> None:
        """Read what the glance found to have changed, and learn from the rest."""
        attention, looker, thumbnail = self._attention, self._looker, self.thumbnail
        attention.notice(self._moving, self.ground.strange, at)
        self._stillness.see(thumbnail, at)
        faces = self._faces.find(thumbnail)
        self._read(self._moment(frame, at), faces)
        self._learn_table(faces, at)
        self._memory.clear(self.ground, self._unread_faces, at)
        self._tabletop.follow_light(thumbnail, self.ground.bare)
        if self.steadier.due(at):
            self.steadier.mark(thumbnail, ~grown(self.ground.strange, 2), at)
            self._learn_faces()
            looker.refine()
            self.room = self._off_the_table()

    def look_for_held(self, frame: Picture, at: float) -> None:
        if self._looker.held.due(at):
            paper, faces = self._faces.paper(self.thumbnail), self._faces.find(self.thumbnail)
            new = self.ground.covered | self.ground.loose
            still = self._attention.still_for(_HELD_STILL_S, at) & ~self._moving
            self._looker.look_for_held(self._moment(frame, at), paper & new, faces & new, still)

    def _has_changed(self) -> bool:
        return share(self.ground.strange, self._tabletop.known) > _UPSET_TABLE

    def _has_lost_the_piles(self) -> bool:
        """Piles that were swept up leave bare table. After a bump they would lie somewhere else."""
        tracks, ground = self._memory.tracks, self.ground
        if len(tracks) < _TELLING_PILES or np.mean([t.matching for t in tracks]) > _MATCHING_PILES:
            return False
        places = self._memory.cells(tracks)
        is_bare = share(ground.bare, places) >= 1 - _MATCHING_PILES
        return not (is_bare and count(ground.loose) < count(places) / 2)

    def _read(self, moment: Moment, faces: Cells) -> None:
        memory, looker, attention = self._memory, self._looker, self._attention
        places: list[Place] = []
        things = self._things | self._unread_faces
        for want in attention.wants(memory.tracks, self.ground, faces, things, moment.at):
            if looker.can_look(urgent=want.urgent):
                places += looker.look(moment, want, attention)
        for place in places:
            if share(things & self.ground.bare, place.cells) > _TAKEN_FOR_TABLE:
                self._tabletop.known &= ~place.around
                self._things &= ~place.around
                memory.unvouch(place)
        if places:
            self.ground = self._survey()

    def _learn_table(self, faces: Cells, at: float) -> None:
        """A card that the models cannot read is never taken for table."""
        attention, ground, tabletop = self._attention, self.ground, self._tabletop
        doubtful = ~attention.still_for(0, at - 1e-6) | grown(attention.unread & faces)
        new = tabletop.uncovered(self.thumbnail, ground, doubtful)
        taken = self._memory.around(self._memory.tracks) | grown(faces & ground.strange, 2)
        for cells, seconds in ((~tabletop.known, _FIRST_FURNITURE_S), (~taken, _FURNITURE_S)):
            new |= cells & ground.strange & attention.still_for(seconds, at) & ~taken
        unsettled = ~attention.still_for(_THING_S, at) | attention.unread | taken
        paper = self._faces.paper(self.thumbnail)
        for thing in blobs(ground.loose):
            if not (thing & unsettled).any() and share(paper, thing) < _PAPER_SHARE:
                self._things |= thing
                new |= grown(thing) & ground.strange
        if new.any():
            self._things &= ~new | ground.loose
            tabletop.learn(self.thumbnail, new)
            self._change = Difference(self.thumbnail, tabletop.picture)
            self.ground = self._survey()

    def _learn_faces(self) -> None:
        """Cards that were there from the start, and could not be read, passed for table."""
        self._faces.learn(self.thumbnail, self._memory.tracks)
        known = self._tabletop.known
        faces = self._faces.find(self._tabletop.picture) & known
        telling = share(faces, known) < _PRINTED_CLOTH
        self._unread_faces = grown(without_specks(without_cracks(faces))) & known & telling

    def _survey(self) -> Ground:
        return self._tabletop.survey(self._change, self._noise, self._memory.showing, self.room)

    def _off_the_table(self) -> Cells:
        grid, plane = self.steadier.grid, self._looker.reader.plane
        if plane is None:
            return grid.nowhere()
        sizes = plane.card_px(grid.points(~grid.nowhere()))[:, 1].reshape(grid.shape)
        in_the_midst = plane.card_px(plane.to_picture((0, 0)))[0, 1]
        return np.asarray(sizes < _OFF_THE_TABLE * in_the_midst)

    def _moment(self, frame: Picture, at: float) -> Moment:
        empty = self.ground.bare & ~self._things & self._began_empty
        return Moment(
            frame,
            at,
            self.steadier.grid,
            self.thumbnail,
            self.ground.covered,
            empty,
            self._stillness,
        )
