"""Both YOLO stages together: the finder's indices, each named by the reader."""

from pathlib import Path
from typing import Protocol

import numpy as np

from companion.errors import InputError
from companion.game.cards import DECK
from companion.vision.crops import (
    CROP_WH,
    MIRRORED,
    READER_CLASSES,
    SYMMETRIC_RANKS,
    cut_index,
    levelled,
)
from companion.vision.finder import Finder, Finds
from companion.vision.runtime import Network
from companion.vision.sightings import Corner, Picture, Sightings, Vector

# A first look this sure is not improved by more.
_SETTLED = 0.985
# Further looks move an index's top and bottom: (across, down) for each, in index heights.
_SECOND_LOOKS = np.array(
    [
        ((0.04, -0.05), (-0.04, 0.05)),
        ((-0.04, -0.05), (0.04, 0.05)),
        ((0.03, 0.03), (0.03, -0.02)),
        ((-0.03, 0.0), (-0.03, 0.06)),
    ]
)
_ONE_WAY_CARDS = [n for n, card in enumerate(DECK) if card.rank not in SYMMETRIC_RANKS]
# Bounds the memory that one run of the reader takes.
_BATCH = 128


class Spotter(Protocol):
    def spot(self, picture: Picture, scale: float | None) -> Sightings:
        """Everything in a picture. Without a scale that suits them, its cards may be any size."""


class ShippedSpotter:
    def __init__(self, folder: Path) -> None:
        self._finder = Finder(folder / "finder.onnx")
        self._reader = Network(folder / "reader.onnx")
        blank = np.zeros((1, 3, *CROP_WH[::-1]), np.float32)
        if self._reader(blank).shape != (1, len(READER_CLASSES)):
            raise InputError(f"{folder} has the wrong reader.onnx: rebuild with `companion train`")

    def spot(self, picture: Picture, scale: float | None) -> Sightings:
        finds = self._finder.find(picture, scale)
        odds = self._name(picture, finds)
        corners = [
            Corner(top, bottom, centre, float(score), chances[: len(DECK)])
            for (top, bottom, centre), score, chances in zip(
                finds.keypoints, finds.scores, odds, strict=True
            )
        ]
        forwards = float(odds[:, _ONE_WAY_CARDS].sum() - odds[:, MIRRORED].sum())
        return Sightings(corners, *finds.backs_and_jokers(), forwards)

    def _name(self, picture: Picture, finds: Finds) -> Vector:
        ends = finds.keypoints[:, :2]
        odds = self._odds(picture, ends)
        unsure = np.flatnonzero((odds.max(axis=1) < _SETTLED) & (odds[:, : len(DECK)].sum(1) > 0.1))
        down = ends[unsure, 1] - ends[unsure, 0]
        axes = np.stack([down[:, ::-1] * (1, -1), down], axis=1)
        moved = ends[unsure, None] + np.einsum("lea,nax->nlex", _SECOND_LOOKS, axes)
        again = self._odds(picture, moved.reshape(-1, 2, 2))
        again = again.reshape(len(unsure), len(_SECOND_LOOKS), len(READER_CLASSES))
        odds[unsure] = (odds[unsure] + again.sum(axis=1)) / (1 + len(_SECOND_LOOKS))
        return odds

    def _odds(self, picture: Picture, ends: Vector) -> Vector:
        """(n, classes) for n indices' (top, bottom)."""
        odds = np.empty((len(ends), len(READER_CLASSES)), np.float32)
        for first in range(0, len(ends), _BATCH):
            batch = slice(first, first + _BATCH)
            crops = np.array([cut_index(picture, top, bottom) for top, bottom in ends[batch]])
            odds[batch] = self._reader(levelled(crops))
        return odds
