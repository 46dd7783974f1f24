"""Reads one table through one camera, frame after frame, and keeps what it learns of both."""

from dataclasses import replace

import numpy as np

from companion.game.piles import Pile
from companion.vision.models.detections import Detections, Picture, Region, Vector, Zoom
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.plane_fitting import guess_plane, low_guesses
from companion.vision.reading.recogniser import Recogniser
from companion.vision.reading.sight import Framing, Sight, carried
from companion.vision.reading.surfaces import Cells, Surfaces

LIFTED = 1.25
"""Cards that look this many times their size on the table are held above it."""

# A plane is firm once this many indices and backs agree on it: half a deal.
_FIRM_SUPPORT = 10
# The finder copes better with an index that is too large than with one that is too small.
_ROOM_TO_ERR = 1.2
# Successive looks use slightly different scales, so that they do not all make the same mistake.
_LOOK_SCALES = (1.0, 1.25, 1.1, 1.45)


class TableReader:
    """For one thread. It takes the frame's pixels, and gives what it finds on `sight`'s plane."""

    def __init__(
        self, recogniser: Recogniser, size_wh: tuple[int, int], deck: KnownDeck | None = None
    ) -> None:
        self.deck = deck or KnownDeck()
        self.sight = guess_plane(size_wh)
        """A guess, with no support, until a card has been seen."""
        self._recogniser = recogniser
        self._whole_reads = 0

    @property
    def firm(self) -> bool:
        """Until it is, the plane rests on too few cards to say how large the others are."""
        return self.sight.support >= _FIRM_SUPPORT

    def read(self, frame: Picture, surfaces: Surfaces | None = None) -> Detections:
        """Read a whole frame, and keep the plane that it gives unless the old one is better."""
        # An empty table is read again and again, so each time gets one guess.
        low = low_guesses(self.sight.plane.size_wh)
        guesses = [self.sight] if self.sight.support else []
        guesses += [] if self.firm else [low[self._whole_reads % len(low)]]
        self._whole_reads += 1
        recogniser = self._recogniser
        surfaces = surfaces or Surfaces.of(frame, recogniser.mask)
        again = self.firm and recogniser.detect_again(frame, self.sight, self.deck, surfaces)
        found, sight = again or recogniser.detect(frame, guesses, self.deck, surfaces)
        is_as_good = sight.support >= min(self.sight.support, 2 * _FIRM_SUPPORT)
        if sight.support and (is_as_good or not self._explains(found, sight)):
            self.sight = sight
        return carried(found, self.sight.plane.matrix @ sight.plane.inverse)

    def read_region(
        self, frame: Picture, region: Region, surfaces: Surfaces, cells: Cells, looks: int = 0
    ) -> Detections:
        """Read these cells, in a part of the frame that has had so many looks."""
        through = self.sight.framing_of(frame, region, _LOOK_SCALES[looks % len(_LOOK_SCALES)])
        if through is None or through.zoom is None:
            return Detections()
        # Most first looks are at what a hand is about to change.
        through = replace(through, zoom=replace(through.zoom, glance=not looks))
        found, mirrored = self._recogniser.detect_through(through, self.sight, self.deck, surfaces)
        self.sight = replace(self.sight, mirrored=mirrored)
        return self._recogniser.weighed(found, frame, self.sight, self.deck, surfaces, cells)

    def read_held(self, frame: Picture, region: Region, card_px: float) -> list[Pile]:
        """The fans in a part of the frame that are held up to the lens, and about this large."""
        sight = self.sight
        zoom = Zoom.suiting(card_px * sight.index_height / LIFTED, card_px)
        look = Framing.straight(frame, region, Zoom(zoom.for_indices * _ROOM_TO_ERR))
        return [
            found.pile
            for found in self._recogniser.read_above(look, sight, self.deck).found
            if len(found.pile.cards) > 1
        ]

    def moved(self, movement: Vector) -> None:
        """Follow the camera, whose 3x3 `movement` is from old pixels to new."""
        self.sight = replace(self.sight, plane=self.sight.plane.moved(movement))

    def _explains(self, found: Detections, sight: Sight) -> bool:
        """Whether the plane has these few cards at the size that their own plane gives."""
        places = [corner.middle for corner in found.corners] + [b.centre for b in found.backs]
        pixels = sight.plane.to_picture(np.reshape(places, (-1, 2)))
        old, new = (each.plane.card_px(pixels).prod(axis=1) + 1 for each in (self.sight, sight))
        return bool(1 / LIFTED < np.sqrt(np.median(old / new)) < LIFTED)
