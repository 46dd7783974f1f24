"""The second YOLO stage: what each corner index says, by itself or with its card."""

from ast import literal_eval
from pathlib import Path

import numpy as np

from companion.errors import InputError
from companion.vision.models.classes import READER_CLASSES
from companion.vision.models.crops import card_ends, cut_card, cut_index, hidden_shares, levelled
from companion.vision.models.detections import Vector
from companion.vision.models.runtime import Network
from companion.vision.models.windows import Window

# Bounds the memory that one run takes.
_BATCH = 128


class _Classifier:
    def __init__(self, file: Path) -> None:
        self._network = Network(file)
        try:
            fits = tuple(literal_eval(self._network.metadata["names"]).values()) == READER_CLASSES
        except (KeyError, ValueError, SyntaxError, AttributeError):
            fits = False
        if not fits:
            raise InputError(
                f"{file.parent} has the wrong {file.name}: rebuild with `companion train`"
            )


class Reader(_Classifier):
    def read(self, window: Window, ends: Vector) -> tuple[Vector, Vector]:
        """Chances (n, classes) and hidden shares (n,), for n indices' (top, bottom)."""
        hidden = np.empty(len(ends))
        chances = np.zeros((len(ends), len(READER_CLASSES)), np.float32)
        for first in range(0, len(ends), _BATCH):
            batch = slice(first, first + _BATCH)
            frames = window.index_frames(ends[batch])
            crops = np.array([cut_index(window.picture, *frame) for frame in frames])
            chances[batch] = self._network(levelled(crops))
            hidden[batch] = hidden_shares(crops)
        return chances, hidden


class PipReader(_Classifier):
    """Slower, and surer: from far off, a card's pips are plain long after its index has blurred."""

    def read(self, window: Window, keypoints: Vector) -> Vector:
        """Chances (n, classes), for n indices' (top, bottom, card's centre)."""
        indices, cards = map(window.index_frames, (keypoints[:, :2], card_ends(keypoints)))
        crops = [
            np.hstack([cut_index(window.picture, *index), cut_card(window.picture, *card)])
            for index, card in zip(indices, cards, strict=True)
        ]
        return self._network(levelled(np.array(crops)))
