"""Reads the cards and piles in a picture."""

from pathlib import Path

from companion.resources import MODELS
from companion.vision.finder import Finder, Region
from companion.vision.other_weights import OtherSpotter
from companion.vision.reading import Reading, interpret
from companion.vision.sightings import Corner, Picture
from companion.vision.spotter import ShippedSpotter, Spotter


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
        return interpret(self._spotter.search(picture), _size_wh(picture))

    def read_region(
        self, picture: Picture, region: Region, scale: float, mirrored: bool, earlier: list[Corner]
    ) -> Reading:
        """Read part of a frame, pooled with earlier looks at what has not moved there."""
        sightings = self._spotter.spot(picture, region, scale, mirrored)
        return interpret(sightings.pooled_with(earlier), _size_wh(picture))


def _size_wh(picture: Picture) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]
