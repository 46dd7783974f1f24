"""Reads one table through one camera, frame after frame, and keeps what it learns of both."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from companion.game.piles import Pile
from companion.vision.models.detections import Corner, Picture, Region, Vector, Zoom
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.piles import FoundPile, Reading
from companion.vision.reading.plane import Plane
from companion.vision.reading.plane_fitting import fit_plane, guess_plane, low_guesses
from companion.vision.reading.recogniser import Recogniser
from companion.vision.reading.sight import Look, Sight

# A plane is firm once this many indices and backs agree on it: half a deal.
_FIRM_SUPPORT = 10
# Successive looks use slightly different scales, so that they do not all make the same mistake.
_LOOK_SCALES = (1.0, 1.25, 1.1, 1.45)
# Cards that look this many times their size on the table are held above it.
_LIFTED = 1.25
# Held cards are looked for at these sizes, in turn. Each look covers a factor of three.
_HELD_SIZES = (1.6, 4.5)


class TableReader:
    """For one thread. Everything that it takes and gives is in the frame's pixels."""

    def __init__(self, recogniser: Recogniser, deck: KnownDeck | None = None) -> None:
        self.deck = deck or KnownDeck()
        self._recogniser = recogniser
        self._sight: Sight | None = None
        self._whole_reads = 0

    @property
    def plane(self) -> Plane | None:
        """None until a card has been seen."""
        return self._sight.plane if self._sight else None

    @property
    def firm(self) -> bool:
        """Until it is, the plane rests on too few cards: read whole frames now and then."""
        return self._sight is not None and self._sight.support >= _FIRM_SUPPORT

    def read(self, frame: Picture) -> Reading:
        """Read a whole frame and find the plane afresh: at the start, and after a bump."""
        size_wh = frame.shape[1], frame.shape[0]
        if self._sight and self._sight.plane.size_wh != size_wh:
            self._sight = None
        # An empty table is read again and again, so each time gets one guess.
        low = low_guesses(size_wh)
        guess = self._sight if self._sight and self.firm else low[self._whole_reads % len(low)]
        self._whole_reads += 1
        reading = self._recogniser.read(frame, [guess], self.deck)
        if reading.sight.support >= _FIRM_SUPPORT or (
            reading.sight.support and not self._explains(reading.found)
        ):
            self._sight = reading.sight
        return reading

    def read_region(
        self, frame: Picture, region: Region, earlier: Sequence[Corner] = (), look: int = 0
    ) -> Reading:
        """Read what lies in a part of the frame, pooled with earlier looks at what has not moved.

        `look` counts the looks that this part has had. Cards in the air are left out.
        """
        sight = self._sight_of(frame)
        through = sight.look_at(frame, region, _LOOK_SCALES[look % len(_LOOK_SCALES)])
        if through is None:
            return Reading([], (), sight)
        reading = self._recogniser.read_through(through, sight, self.deck, earlier)
        self._sight = self._sight and reading.sight
        lying = [f for f in reading.found if not (self.firm and f.corners and f.size > _LIFTED)]
        return replace(reading, found=lying)

    def read_held(self, frame: Picture, region: Region) -> list[Pile]:
        """The fans in a part of the frame that are held up to the lens."""
        sight = self._sight_of(frame)
        for size in _HELD_SIZES:
            zoom = Zoom.suiting(size * sight.card_px * sight.index_height, size * sight.card_px)
            look = Look.straight(frame, region, Zoom(zoom.for_indices))
            reading = self._recogniser.read_above(look, sight, self.deck)
            held = [
                found.pile
                for found in reading.found
                if len(found.pile.cards) > 1
                and found.card_length_px > _LIFTED * sight.plane.card_px(found.pile.centre)[0, 1]
            ]
            if held:
                return held
        return []

    def refine(self, found: Sequence[FoundPile]) -> None:
        """Fit the plane again to all the piles that lie on the table. It takes about 5 ms."""
        if self._sight is None:
            return
        corners = [corner for each in found for corner in each.corners]
        backs = [np.array(each.pile.outline) for each in found if each.pile.face_down]
        old = self._sight.plane
        sight = fit_plane(corners, backs, old.size_wh, origin=old.to_picture((0, 0)))
        if sight and sight.support >= min(self._sight.support, 2 * _FIRM_SUPPORT):
            self._sight = replace(sight, mirrored=self._sight.mirrored)

    def moved(self, movement: Vector) -> None:
        """Follow a bump or a drift, which the 3x3 `movement` gives from old pixels to new."""
        if self._sight:
            self._sight = replace(self._sight, plane=self._sight.plane.moved(movement))

    def _sight_of(self, frame: Picture) -> Sight:
        return self._sight or guess_plane((frame.shape[1], frame.shape[0]))

    def _explains(self, found: Sequence[FoundPile]) -> bool:
        """Whether a firm plane has these few cards at their true size."""
        if not (self._sight and self.firm and found):
            return self.firm
        usual_px = np.sqrt(self._sight.plane.card_px([f.pile.centre for f in found]).prod(axis=1))
        size = np.median(usual_px / [each.card_length_px for each in found])
        return bool(1 / _LIFTED < size < _LIFTED)
