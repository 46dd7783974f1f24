"""Reads the cards and piles in a picture."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from companion.game.piles import PILE_SIZE, Doubt, Pile
from companion.resources import MODELS
from companion.vision.models.detections import Detections, Picture, Zoom
from companion.vision.models.mask import MaskModel
from companion.vision.models.other_weights import OtherSpotter
from companion.vision.models.runtime import HELPERS
from companion.vision.models.spotter import ShippedSpotter, Spotter
from companion.vision.models.windows import Window, scaling
from companion.vision.reading.deck.known_deck import KnownDeck
from companion.vision.reading.piles import FoundPile, Reading, interpret
from companion.vision.reading.plane import Plane
from companion.vision.reading.plane_fitting import low_guesses
from companion.vision.reading.plane_search import Search, refit_plane, search_plane
from companion.vision.reading.sight import FLAT_ENOUGH, Framing, Sight
from companion.vision.reading.surfaces import Cells, Surfaces, with_outlines, with_support

# Half an index more backwards than forwards is reason to try the picture flipped.
_BACKWARDS = -0.5
# A pile that is short of a card is searched again, this many times closer, and this many card
# lengths around it. The finder misses different indices at different scales.
_CLOSER = 1.55
_AROUND_A_PILE = 0.3
_MAX_CLOSER_LOOKS = 8
# An index on the table is measured at less than this many times its true height, 99 times in 100.
_LIFTED_INDEX = 1.18


class Recogniser:
    """Holds no state between pictures, so threads may share one."""

    def __init__(self, spotter: Spotter, mask: MaskModel) -> None:
        self._spotter, self.mask = spotter, mask

    @classmethod
    def load(cls, model: Path | None = None) -> "Recogniser":
        """The shipped models, a folder written by `companion train`, or a 52-class detector."""
        if model is None or model.is_dir():
            folder = model or MODELS
            return cls(ShippedSpotter(folder), MaskModel(folder / "mask.onnx"))
        return cls(OtherSpotter(model, MODELS), MaskModel(MODELS / "mask.onnx"))

    def read(self, picture: Picture, deck: KnownDeck | None = None) -> Reading:
        """Read a whole picture. `deck` is what earlier ones showed of the deck, and learns more."""
        guesses = low_guesses((picture.shape[1], picture.shape[0]))
        return self._read(picture, guesses, deck or KnownDeck(), None)[1]

    def detect(
        self, picture: Picture, guesses: Iterable[Sight], deck: KnownDeck, surfaces: Surfaces | None
    ) -> tuple[Detections, Sight]:
        """All that a whole picture shows, on the plane that is found for it.

        Where it shows little as it is, `guesses` are tried in turn.
        """
        found, reading = self._read(picture, guesses, deck, surfaces)
        return found, reading.sight

    def detect_again(
        self, picture: Picture, known: Sight, deck: KnownDeck, surfaces: Surfaces
    ) -> tuple[Detections, Sight] | None:
        """The same for a fraction of the work, if the camera has hardly moved."""
        if not (refitted := refit_plane(partial(self._masked, deck, surfaces), picture, known)):
            return None
        (spotted, sight), everywhere = refitted, np.ones_like(surfaces.cards)
        found = spotted.on(sight.plane)
        return self.weighed(found, picture, sight, deck, surfaces, everywhere), sight

    def detect_through(
        self, look: Framing, sight: Sight, deck: KnownDeck, surfaces: Surfaces
    ) -> tuple[Detections, bool]:
        """What one look shows, on the sight's plane, and whether the picture is mirrored."""
        spotted = self._masked(deck, surfaces, look, sight.mirrored)
        return spotted.on(sight.plane), spotted.mirrored

    def weighed(
        self,
        found: Detections,
        picture: Picture,
        sight: Sight,
        deck: KnownDeck,
        surfaces: Surfaces,
        within: Cells,
    ) -> Detections:
        """In the light of the mask, and of what the deck has shown so far."""
        if not sight.support:
            return deck.learn_from(found)
        table = Window(picture, sight.plane.size_wh, sight.plane.inverse)
        return deck.learn_from(with_outlines(found, surfaces, table, sight.plane, within), table)

    def _read(
        self, picture: Picture, guesses: Iterable[Sight], deck: KnownDeck, surfaces: Surfaces | None
    ) -> tuple[Detections, Reading]:
        masking = HELPERS.submit(lambda: surfaces or Surfaces.of(picture, self.mask))

        def spot(look: Framing, mirrored: bool) -> Search:
            return _borne_out(self._either_way(deck, look, mirrored), masking.result())

        spotted, sight = search_plane(spot, picture, guesses)
        surfaces = masking.result()
        everywhere = np.ones_like(surfaces.cards)
        found = self.weighed(spotted.on(sight.plane), picture, sight, deck, surfaces, everywhere)
        reading = interpret(found, sight)
        short = [each for each in reading.found if _may_lack_a_card(each.pile, sight)]
        short.sort(key=lambda each: -len(each.pile.cards))
        for each in short[:_MAX_CLOSER_LOOKS]:
            closer = self._look_closer(deck, picture, each, sight)
            found = replace(found, corners=closer.pooled_with(found.corners).corners)
        return found, interpret(found, sight) if short else reading

    def read_above(self, look: Framing, sight: Sight, deck: KnownDeck) -> Reading:
        """Read only the cards of one look that are too large to be lying on the table."""
        spotted = self._either_way(deck, look, sight.mirrored)
        # A held fan faces the lens, so it is read as if the camera looked straight down on it.
        facing = replace(sight, plane=Plane(scaling(1 / sight.card_px), sight.plane.size_wh))
        lifted = [
            corner
            for corner, if_lying in zip(
                spotted.on(facing.plane).corners, spotted.on(sight.plane).corners, strict=True
            )
            if not 0 < if_lying.height < _LIFTED_INDEX * sight.index_height
        ]
        return interpret(deck.learn_from(Detections(lifted)), facing)

    def _masked(self, deck: KnownDeck, surfaces: Surfaces, look: Framing, mirrored: bool) -> Search:
        return _borne_out(self._either_way(deck, look, mirrored), surfaces)

    def _either_way(self, deck: KnownDeck, look: Framing, mirrored: bool) -> Search:
        spotted = self._spot(deck, look, mirrored)
        if spotted.detections.forwards < _BACKWARDS:
            other_way = self._spot(deck, look, not mirrored)
            if other_way.detections.forwards > 0:
                return other_way
        return spotted

    def _look_closer(
        self, deck: KnownDeck, picture: Picture, found: FoundPile, sight: Sight
    ) -> Detections:
        """The indices around a pile, but for those that the edge of the look may have cut."""
        plane, outline = sight.plane, found.pile.outline
        margin = _AROUND_A_PILE * found.size
        own = replace(sight, index_height=sight.index_height * found.size)
        look = own.framing_of(picture, plane.around(outline, margin + own.index_height), _CLOSER)
        if not look or not look.zoom:
            return Detections()
        spotted = self._spot(deck, replace(look, zoom=Zoom(look.zoom.for_indices)), sight.mirrored)
        on_table = plane.to_table(outline)
        low, high = on_table.min(axis=0) - margin, on_table.max(axis=0) + margin
        corners = spotted.on(plane).corners
        return Detections([c for c in corners if np.all((low < c.middle) & (c.middle < high))])

    def _spot(self, deck: KnownDeck, look: Framing, mirrored: bool) -> Search:
        look = look.mirrored() if mirrored else look
        return Search(look, deck.spot(self._spotter, look.window, look.zoom), mirrored)


def _borne_out(spotted: Search, surfaces: Surfaces) -> Search:
    """A checked cloth is full of things like backs, and they must not give the plane."""
    found = with_support(spotted.detections, surfaces, spotted.look.to_pixels)
    return replace(spotted, detections=found)


def _may_lack_a_card(pile: Pile, sight: Sight) -> bool:
    """From above, a single card is left alone: the middle has four of them."""
    if len(pile.cards) == 1 and pile.doubt is None:
        return bool(sight.plane.stretch(pile.centre)[0] > FLAT_ENOUGH)
    return pile.doubt in (Doubt.UNREAD, Doubt.TOO_FAR) or 1 < len(pile.cards) < PILE_SIZE
