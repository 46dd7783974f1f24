"""Reads the cards and piles in a picture."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from companion.game.piles import PILE_SIZE, Doubt, Pile
from companion.resources import MODELS
from companion.vision.models.detections import Corner, Detections, Picture, Region, Zoom
from companion.vision.models.other_weights import OtherSpotter
from companion.vision.models.spotter import ShippedSpotter, Spotter
from companion.vision.reading.piles import FoundPile, Reading, interpret

# Half an index more backwards than forwards is reason to try the picture flipped.
_BACKWARDS = -0.5
# A pile that is short of a card is searched again, with its indices this tall, and this many card
# lengths around it. The finder misses different indices at different scales.
_CLOSER_INDEX_PX = 37.0
_AROUND_A_PILE = 0.3
_MAX_CLOSER_LOOKS = 8


class Recogniser:
    """Holds no state between pictures, so threads may share one."""

    def __init__(self, spotter: Spotter) -> None:
        self._spotter = spotter

    @classmethod
    def load(cls, model: Path | None = None) -> "Recogniser":
        """The shipped models, a folder written by `companion train`, or a 52-class detector."""
        if model is None or model.is_dir():
            return cls(ShippedSpotter(model or MODELS))
        return cls(OtherSpotter(model, MODELS))

    def read(self, picture: Picture) -> Reading:
        """Read a whole picture, knowing nothing about it."""
        height, width = picture.shape[:2]
        detections, mirrored = self._either_way(picture, (0, 0, width, height), None, False)
        reading = interpret(detections, (width, height), mirrored)
        short = [found for found in reading.found if _may_lack_a_card(found.pile)]
        corners = detections.corners
        for found in short[:_MAX_CLOSER_LOOKS]:
            corners = self._look_closer(picture, found, mirrored).pooled_with(corners).corners
        if not short:
            return reading
        return interpret(replace(detections, corners=corners), (width, height), mirrored)

    def read_region(
        self,
        picture: Picture,
        region: Region,
        zoom: Zoom,
        mirrored: bool,
        earlier: list[Corner],
    ) -> Reading:
        """Read part of a frame, pooled with earlier looks at what has not moved there.

        `mirrored` is only a first guess: the reading says which way round the picture is.
        """
        detections, mirrored = self._either_way(picture, region, zoom, mirrored)
        size_wh = picture.shape[1], picture.shape[0]
        return interpret(detections.pooled_with(earlier), size_wh, mirrored)

    def _either_way(
        self, picture: Picture, region: Region, zoom: Zoom | None, mirrored: bool
    ) -> tuple[Detections, bool]:
        detections = self._spot(picture, region, zoom, mirrored)
        if detections.forwards < _BACKWARDS:
            other_way = self._spot(picture, region, zoom, not mirrored)
            if other_way.forwards > 0:
                return other_way, not mirrored
        return detections, mirrored

    def _look_closer(self, picture: Picture, found: FoundPile, mirrored: bool) -> Detections:
        """The indices around a pile, but for those that the edge of the look may have cut."""
        index_px = float(np.median([corner.height for corner in found.corners]))
        outline, margin = np.array(found.pile.outline), _AROUND_A_PILE * found.card_length_px
        low, high = outline.min(axis=0) - margin, outline.max(axis=0) + margin
        box = np.clip([low - index_px, high + index_px], 0, picture.shape[1::-1])
        left, top, right, bottom = box.astype(int).ravel().tolist()
        zoom = Zoom(min(Zoom.MOST, _CLOSER_INDEX_PX / index_px))
        corners = self._spot(picture, (left, top, right, bottom), zoom, mirrored).corners
        return Detections([c for c in corners if ((low < c.middle) & (c.middle < high)).all()])

    def _spot(self, picture: Picture, region: Region, zoom: Zoom | None, flip: bool) -> Detections:
        left, top, right, bottom = region
        part = picture[top:bottom, left:right]
        detections = self._spotter.spot(cv2.flip(part, 1) if flip else part, zoom)
        return detections.placed((right if flip else left, top), flipped=flip)


def _may_lack_a_card(pile: Pile) -> bool:
    """A single card is left alone: the middle has four of them."""
    return pile.doubt is Doubt.UNREAD or 1 < len(pile.cards) < PILE_SIZE
