"""Both YOLO stages together: the finder's indices, each named by the reader."""

from pathlib import Path
from typing import Protocol

import numpy as np

from companion.errors import InputError
from companion.game.cards import DECK
from companion.vision.crops import CROP_WH, MIRRORED, READER_CLASSES, cut_index, levelled
from companion.vision.finder import Finder, Finds, Region
from companion.vision.runtime import Network
from companion.vision.sightings import Corner, Picture, Sightings, Vector

# A first look this sure is not improved by more.
_SETTLED = 0.985
# Further looks move an index's top and bottom: (across, down) for each, in index heights.
_SECOND_LOOKS = np.array(
    [
        ((0.05, -0.05), (-0.05, 0.05)),
        ((-0.05, -0.05), (0.05, 0.05)),
        ((0.04, 0.04), (0.04, -0.04)),
        ((-0.04, 0.0), (-0.04, 0.06)),
    ]
)
# Bounds the memory that one run of the reader takes.
_BATCH = 128


class Spotter(Protocol):
    def search(self, picture: Picture) -> Sightings:
        """Everything in a picture whose cards may be any size."""

    def spot(self, picture: Picture, region: Region, scale: float, mirrored: bool) -> Sightings:
        """Everything in a region, at the scale that suits its cards."""


class ShippedSpotter:
    def __init__(self, folder: Path) -> None:
        self._finder = Finder(folder / "finder.onnx")
        self._reader = Network(folder / "reader.onnx")
        blank = np.zeros((1, 3, *CROP_WH[::-1]), np.float32)
        if self._reader(blank).shape != (1, len(READER_CLASSES)):
            raise InputError(f"{folder} has the wrong reader.onnx: rebuild with `companion train`")

    def search(self, picture: Picture) -> Sightings:
        return self._name(picture, self._finder.search(picture), mirrored=False)

    def spot(self, picture: Picture, region: Region, scale: float, mirrored: bool) -> Sightings:
        return self._name(picture, self._finder.find(picture, region, scale), mirrored)

    def _name(self, picture: Picture, finds: Finds, mirrored: bool) -> Sightings:
        ends = finds.keypoints[:, :2]
        odds = self._odds(picture, ends, mirrored)
        if _mostly_backwards(odds):
            mirrored = not mirrored
            odds = self._odds(picture, ends, mirrored)
        unsure = np.flatnonzero(odds.max(axis=1) < _SETTLED)
        down = ends[unsure, 1] - ends[unsure, 0]
        axes = np.stack([down[:, ::-1] * (1, -1), down], axis=1)
        moved = ends[unsure, None] + np.einsum("lea,nax->nlex", _SECOND_LOOKS, axes)
        again = self._odds(picture, moved.reshape(-1, 2, 2), mirrored)
        again = again.reshape(len(unsure), len(_SECOND_LOOKS), len(READER_CLASSES))
        odds[unsure] = (odds[unsure] + again.sum(axis=1)) / (1 + len(_SECOND_LOOKS))
        corners = [
            Corner(top, bottom, centre, float(score), chances[: len(DECK)])
            for (top, bottom, centre), score, chances in zip(
                finds.keypoints, finds.scores, odds, strict=True
            )
        ]
        return Sightings(corners, *finds.backs_and_jokers(), mirrored=mirrored)

    def _odds(self, picture: Picture, ends: Vector, mirrored: bool) -> Vector:
        """(n, classes) for n indices' (top, bottom)."""
        odds = np.empty((len(ends), len(READER_CLASSES)), np.float32)
        for first in range(0, len(ends), _BATCH):
            batch = slice(first, first + _BATCH)
            crops = np.array([cut_index(picture, top, bottom) for top, bottom in ends[batch]])
            odds[batch] = self._reader(levelled(crops[:, :, ::-1] if mirrored else crops))
        return odds


def _mostly_backwards(odds: Vector) -> bool:
    """Aces, eights and queens look the same in a mirror, so only the other ranks vote."""
    voters = [n for n, card in enumerate(DECK) if card.rank.value not in ("A", "8", "Q")]
    return bool(odds[:, MIRRORED].sum() > odds[:, voters].sum() + 0.5)
