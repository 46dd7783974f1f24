"""Makes a look of each frame. It knows the camera and the deck, and nothing of piles."""

import math
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from companion.vision.looking.attention import Attention, Want
from companion.vision.looking.changes import FirstSight
from companion.vision.looking.departures import Departures
from companion.vision.looking.fans import FanReader
from companion.vision.looking.look import Look
from companion.vision.looking.masking import Masker
from companion.vision.looking.steadying import Steadier
from companion.vision.looking.survey import Survey
from companion.vision.models.detections import Corner, Detections, Patch, Picture, Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import corners_of, mapped
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.piles import interpret
from companion.vision.reading.recogniser import Recogniser
from companion.vision.reading.surfaces import Cells, Surfaces, blobs, grown, inside, sampled
from companion.vision.reading.table_reader import LIFTED, TableReader

# With this share of the picture hand, and no fan in it, the lens is covered.
_COVERED_SHARE = 0.9
# The models' work is counted in square card lengths read, so that a replay looks where the game
# did. So many are allowed each second, and so many may be saved up, or borrowed for urgent looks.
_WORK_PER_S, _WORK_SAVED = 170.0, 50.0
# Each look costs this much more, whatever its size, and a whole frame this much in all.
_WORK_PER_LOOK, _WORK_WHOLE = 3.0, 60.0
# So many card lengths are read round what is wanted.
_CONTEXT = 0.35
# A whole frame is read this often, to fit the plane again, or this often while most of it is new.
_WHOLE_EVERY_S, _WHOLE_AGAIN_S = 8.0, 1.0
# Nobody plays further than this many card lengths from the midst of the cards.
_REACH = 9.0
# Beside a hand, print must have kept still this long to be lying, and a pile with none this long.
_STILL_S, _PLAIN_STILL_S = 0.19, 0.4
# No pile fills this share of the picture, and no card reaches this far from its centre.
_HUGE_SHARE, _CARD_RADIUS = 0.08, 0.65
# A card that is found with this chance covers these places round its centre, however it is turned.
_FOUND, _CARDS_MIDDLE = 0.9, corners_of((-0.25, -0.25, 0.25, 0.25))
# A look leaves no doubt if each index has at least this chance of being one card, or of being none.
_SURE = 0.98


class Looker:
    """For the frames of one camera at one size, in order."""

    def __init__(self, recogniser: Recogniser, deck: KnownDeck, size_wh: tuple[int, int]) -> None:
        self._reader = TableReader(recogniser, size_wh, deck)
        self._steadier, self._masker = Steadier(size_wh), Masker(recogniser.mask)
        self._attention: Attention | None = None
        self._departures: Departures | None = None
        self._first_sight: FirstSight | None = None
        self._letters = deck.letters
        self._allowed = _WORK_SAVED
        self._at = self._whole_at = -math.inf
        self._fans, self._survey = FanReader(self._reader), Survey()

    @property
    def is_in_a_hurry(self) -> bool:
        """Whether the very next frame could confirm what the last one showed."""
        return bool(self._attention and self._attention.is_in_a_hurry)

    def look(self, frame: Picture, at: float) -> Look:
        reader, steadier = self._reader, self._steadier
        self._allowed = min(_WORK_SAVED, self._allowed + max(0, at - self._at) * _WORK_PER_S)
        self._at = at
        if self._masker.is_blind(frame):
            nowhere = np.zeros((1, 1), bool)
            labels = nowhere.view(np.uint8)
            return Look(
                at, reader.sight, steadier.drift, labels, np.eye(3), nowhere, nowhere, blind=True
            )
        steadied = steadier.steadied(frame, at)
        reader.moved(steadied.movement)
        plane = reader.sight.plane
        reader.sight = self._survey.bettered(reader.sight, at)
        # Aces and courts have new names once the deck's letters are known.
        is_renamed, is_lost = self._letters != reader.deck.letters, steadied.is_cut
        steadied = replace(steadied, is_cut=is_lost or is_renamed)
        surfaces, self._letters = self._masker.surfaces(steadied, at), reader.deck.letters
        attention = self._attention = self._attention or Attention(steadied, at)
        if steadied.is_cut:
            self._fans.start_afresh(at)
        lying = self._departures.lying if self._departures else np.zeros_like(surfaces.cards)
        fans, held = self._fans.look(frame, surfaces, attention.moved_at, lying, at)
        as_masked, surfaces = surfaces, surfaces.overruled(Surface.HAND, fans)
        attention.notice(steadied, surfaces, at)
        if self._departures is None or self._first_sight is None or is_lost:
            self._departures = Departures(attention.detail, at)
            self._first_sight = FirstSight(attention.detail)
        elif steadied.let_go is not None:
            self._departures.carry_along(steadied.let_go)
            self._first_sight.carry_along(steadied.let_go)
        fans |= inside(self._fans.raised, surfaces.to_cells, fans.shape) & surfaces.cards
        left_at = self._departures.notice(attention.detail, as_masked, fans, attention.moved_at, at)
        altered = self._first_sight.altered(attention.detail, surfaces.hands)
        surfaces = replace(surfaces, altered=altered)
        self._masker.found_still_print(attention.still_print(at))
        steadier.mark(~grown(surfaces.hands, 2))
        look = Look(
            at,
            reader.sight,
            steadier.drift,
            surfaces.labels,
            surfaces.to_cells,
            attention.changed,
            np.zeros_like(attention.changed),
            held=held,
            left_at=left_at,
            same_since=self._departures.same_since,
            is_cut=steadied.is_cut,
            is_only_of_names=is_renamed and not is_lost,
        )
        if steadied.is_cut:
            self._whole_at = -math.inf
        look = self._read(look, frame, surfaces, attention)
        if look.sight.plane is not plane:
            look = replace(look, refit=look.sight.plane.matrix @ plane.inverse)
        self._survey.add(look)
        self._masker.found_cards(_as_labels(look), look.searched | look.changed)
        return replace(look, blind=surfaces.hands.mean() > _COVERED_SHARE and not look.held)

    def _read(self, look: Look, frame: Picture, surfaces: Surfaces, attention: Attention) -> Look:
        reader, at = self._reader, look.at
        card_cells = reader.sight.card_px * math.sqrt(np.linalg.det(look.to_cells[:2, :2]))
        is_idle, is_due = True, at - self._whole_at >= _WHOLE_EVERY_S
        if at - self._whole_at > _WHOLE_AGAIN_S and attention.is_all_new(surfaces):
            return self._read_whole(look, frame, surfaces, attention)
        for want in attention.wants(surfaces, self._in_reach(look), card_cells, at):
            if self._allowed <= (-_WORK_SAVED if want.urgent else 0):
                return look
            # Only the plane says at what scale to read a part, and each new card may better it.
            is_stale = at - self._whole_at > (math.inf if reader.firm else _WHOLE_AGAIN_S)
            if is_stale or not reader.sight.support or self._whole_at == -math.inf:
                return self._read_whole(look, frame, surfaces, attention)
            look, is_idle = self._read_part(look, frame, surfaces, attention, want), False
        if is_idle and is_due and self._allowed > 0:
            return self._read_whole(look, frame, surfaces, attention)
        return look

    def _in_reach(self, look: Look) -> Cells:
        """A low camera also sees the players and the room."""
        return np.asarray((np.abs(_places(look)) < _REACH) | (not self._reader.firm))

    def _read_whole(
        self, look: Look, frame: Picture, surfaces: Surfaces, attention: Attention
    ) -> Look:
        self._allowed, self._whole_at = max(0, self._allowed) - _WORK_WHOLE, look.at
        found = self._reader.read(frame, surfaces)
        look = replace(look, sight=self._reader.sight)
        self._masker.found_no_card_in(_cloth(look, surfaces, found))
        return self._take(look, found, np.ones_like(look.searched), attention)

    def _read_part(
        self, look: Look, frame: Picture, surfaces: Surfaces, attention: Attention, want: Want
    ) -> Look:
        plane, cells = look.sight.plane, grown(want.cells, 2) & ~look.searched
        region = plane.around(surfaces.pixels_of(want.cells), _CONTEXT)
        span = np.ptp(plane.to_table(corners_of(region)), axis=0)
        self._allowed -= min(_WORK_WHOLE, _WORK_PER_LOOK + float(span.prod()))
        found = self._reader.read_region(frame, region, surfaces, cells, want.looks)
        return self._take(look, found, cells, attention)

    def _take(self, look: Look, found: Detections, cells: Cells, attention: Attention) -> Look:
        """Add to the look what was found in these cells, lying or held."""
        middles = np.reshape([corner.middle for corner in found.corners], (-1, 2))
        corners = list(compress(found.corners, look.are_among(cells, middles)))
        is_lying = self._are_lying(corners, look)
        lying = [corner for corner, lies in zip(corners, is_lying, strict=True) if lies]
        in_hand = [corner for corner in corners if corner not in lying]
        unsettled = [(corner.card_centre, corner.middle) for corner in in_hand]

        def settled(patches: list[Patch]) -> list[Patch]:
            here = [patch for patch in patches if look.are_among(cells, patch.centre)]
            moving = [patch for patch in here if not _has_settled(patch, look, attention)]
            unsettled.extend((patch.centre, patch.centre) for patch in moving)
            return [patch for patch in here if patch not in moving]

        before = look.found
        found = Detections(
            before.corners + lying,
            before.backs + settled(found.backs),
            before.jokers + settled(found.jokers),
            before.faces + settled(found.faces),
        )
        held = np.zeros(cells.shape, np.uint8)
        for x, y in _in_cells(np.reshape(unsettled, (-1, 2)), look):
            cv2.circle(held, (x, y), 2, (1,), -1)
        attention.put_off(cells & grown(held.view(bool), 3), look.at)
        searched = cells & ~attention.moving & ~held.view(bool)
        is_sure = all(max(c.confidence, 1 - c.index_chance) > _SURE for c in lying)
        attention.have_read(searched & (look.labels != Surface.HAND), look.at, is_sure=is_sure)
        fans = interpret(Detections(in_hand), look.sight).piles if len(in_hand) > 2 else []
        return replace(
            look, found=found, searched=look.searched | searched, held=(*look.held, *fans)
        )

    def _are_lying(self, corners: list[Corner], look: Look) -> Vector:
        """An overhead camera sees into hands, where cards are too large or not quite still."""
        if not corners:
            return np.zeros(0, bool)
        by_a_hand = look.are_by_a_hand([corner.card_centre for corner in corners])
        pixels = look.sight.plane.to_picture([(c.top, c.middle, c.bottom) for c in corners])
        lying = np.zeros(len(corners), bool)
        for chosen, seconds in ((by_a_hand, _STILL_S), (~by_a_hand, 0.0)):
            still = self._steadier.have_kept_still(pixels[chosen].reshape(-1, 2), seconds)
            lying[chosen] = still.reshape(-1, 3).sum(axis=1) > 1
        heights = np.array([corner.height for corner in corners])
        # The nearer the lens a card is, the further from it its hand seems to be.
        most = np.where(by_a_hand, LIFTED, LIFTED**2) * look.sight.index_height
        is_raised = self._reader.firm & (heights > most)
        return np.asarray(lying & ~is_raised)


def _places(look: Look) -> Vector:
    """(rows, columns): each cell's place, as a complex number."""
    rows, columns = np.indices(look.labels.shape)
    return np.asarray(mapped(np.linalg.inv(look.from_table), np.dstack([columns, rows])) @ (1, 1j))


def _cloth(look: Look, surfaces: Surfaces, found: Detections) -> Cells:
    """What the mask takes for cards, but is too large for any pile and has no card found on it."""
    huge = blobs(surfaces.cards, round(_HUGE_SHARE * surfaces.cards.size))
    cloth = np.logical_or.reduce([np.zeros_like(surfaces.cards), *huge])
    centres = [corner.card_centre for corner in found.corners]
    centres += [patch.centre for patch in (*found.backs, *found.jokers, *found.faces)]
    gaps = np.abs(_places(look)[cloth][:, None] - np.reshape(centres, (-1, 2)) @ (1, 1j))
    cloth[cloth] = gaps.min(axis=1, initial=math.inf) > _CARD_RADIUS
    return np.asarray(cloth)


def _as_labels(look: Look) -> Vector:
    """The middle part of each card that was surely found."""
    labels, found = np.zeros_like(look.labels), look.found
    backs = [(back.centre, Surface.BACK) for back in found.backs if back.score > _FOUND]
    faces = [(c.card_centre, Surface.FACE) for c in found.corners if c.confidence > _FOUND]
    for centre, surface in (*backs, *faces):
        corners = np.array(_in_cells(centre + _CARDS_MIDDLE, look))
        cv2.fillConvexPoly(labels, corners, (int(surface),))
    return np.asarray(labels * look.searched)


def _has_settled(patch: Patch, look: Look, attention: Attention) -> bool:
    places = patch.centre + (patch.corners - patch.centre) * np.array([[[0.0]], [[0.5]], [[0.8]]])
    moved_at = sampled(attention.moved_at, look.from_table, places, -math.inf)
    seconds = _PLAIN_STILL_S if look.are_by_a_hand(patch.centre)[0] else 1e-6
    return bool((moved_at > look.at - seconds).mean() < 0.3) and not look.is_in_a_hand(patch.centre)


def _in_cells(places: Vector, look: Look) -> list[list[int]]:
    if not len(places):
        return []
    cells: list[list[int]] = (
        cv2.perspectiveTransform(places[None], look.from_table)[0]
        .clip(-99, 999)
        .astype(int)
        .tolist()
    )
    return cells
