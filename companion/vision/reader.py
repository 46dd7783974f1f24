"""Reads the cards and piles in a picture."""

from pathlib import Path

import cv2

from companion.resources import MODELS
from companion.vision.finder import Finder
from companion.vision.other_weights import OtherSpotter
from companion.vision.reading import Reading, interpret
from companion.vision.sightings import Corner, Picture, Region, Sightings
from companion.vision.spotter import ShippedSpotter, Spotter

# Half an index more backwards than forwards is reason to try the picture flipped.
_BACKWARDS = -0.5


class CardReader:
    """Holds no state between pictures, so threads may share one."""

    def __init__(self, spotter: Spotter) -> None:
        self._spotter = spotter

    @classmethod
    def load(cls, model: Path | None = None) -> "CardReader":
        """The shipped models, a folder written by `companion train`, or a 52-class detector."""
        if model is None or model.is_dir():
            return cls(ShippedSpotter(model or MODELS))
        return cls(OtherSpotter(model, Finder(MODELS / "finder.onnx")))

    def read(self, picture: Picture) -> Reading:
        """Read a whole picture, knowing nothing about it."""
        height, width = picture.shape[:2]
        return self.read_region(picture, (0, 0, width, height), None, False, [])

    def read_region(
        self,
        picture: Picture,
        region: Region,
        scale: float | None,
        mirrored: bool,
        earlier: list[Corner],
    ) -> Reading:
        """Read part of a frame, pooled with earlier looks at what has not moved there.

        `mirrored` is only a first guess: the reading says which way round the picture is.
        """
        sightings = self._spot(picture, region, scale, mirrored)
        if sightings.forwards < _BACKWARDS:
            other_way = self._spot(picture, region, scale, not mirrored)
            if other_way.forwards > 0:
                sightings, mirrored = other_way, not mirrored
        size_wh = picture.shape[1], picture.shape[0]
        return interpret(sightings.pooled_with(earlier), size_wh, mirrored)

    def _spot(self, picture: Picture, region: Region, scale: float | None, flip: bool) -> Sightings:
        left, top, right, bottom = region
        part = picture[top:bottom, left:right]
        sightings = self._spotter.spot(cv2.flip(part, 1) if flip else part, scale)
        return sightings.placed((right if flip else left, top), flipped=flip)
