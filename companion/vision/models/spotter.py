"""The models together: the finder's indices, each named by the reader, and the backs."""

from pathlib import Path
from typing import Protocol

import numpy as np

from companion.errors import InputError
from companion.game.cards import DECK
from companion.vision.models.backs import BackFinder
from companion.vision.models.crops import (
    CROP_WH,
    MIRRORED,
    READER_CLASSES,
    SYMMETRIC_RANKS,
    cut_index,
    hidden_shares,
    levelled,
)
from companion.vision.models.detections import Corner, Detections, Vector, Zoom
from companion.vision.models.finder import Finder, Finds
from companion.vision.models.refitting import refit
from companion.vision.models.runtime import Network
from companion.vision.models.windows import Window

# A first look this sure is not improved by more.
_SETTLED = 0.985
# A find gets second looks if the reader gives it this chance of being a card, or the finder this
# score. So many at most, which bounds the work on a picture that is all print.
_WORTH_CHANCE = 0.1
_WORTH_SCORE = 0.4
_MAX_DOUBTFUL = 48
# Finds nearer than this, in index heights, cannot both be indices.
_NO_ROOM = 0.3
_ONE_WAY_CARDS = [n for n, card in enumerate(DECK) if card.rank not in SYMMETRIC_RANKS]
# Bounds the memory that one run of the reader takes.
_BATCH = 128


class Spotter(Protocol):
    def spot(self, window: Window, zoom: Zoom | None) -> Detections:
        """Everything in a picture. Without a zoom that suits them, its cards may be any size."""


class ShippedSpotter:
    def __init__(self, folder: Path) -> None:
        self._finder = Finder(folder / "finder.onnx")
        self._backs = BackFinder(folder / "backs.onnx")
        self._reader = Network(folder / "reader.onnx")
        blank = np.zeros((1, 3, *CROP_WH[::-1]), np.float32)
        if self._reader(blank).shape != (1, len(READER_CLASSES)):
            raise InputError(f"{folder} has the wrong reader.onnx: rebuild with `companion train`")

    def spot(self, window: Window, zoom: Zoom | None) -> Detections:
        finds = self._finder.find(window, zoom)
        odds, hidden_share = self._read(window, finds.keypoints[:, :2])
        self._look_again(window, finds, odds)
        corners = [
            Corner(
                top, bottom, centre, float(finds.scores[n]), odds[n, : len(DECK)], hidden_share[n]
            )
            for n in _with_room(finds, odds)
            for top, bottom, centre in [finds.keypoints[n]]
        ]
        forwards = float(odds[:, _ONE_WAY_CARDS].sum() - odds[:, MIRRORED].sum())
        return Detections(corners, *self._backs.find(window, zoom, corners), forwards)

    def _look_again(self, window: Window, finds: Finds, odds: Vector) -> None:
        """Improve the doubtful finds and their odds, in place."""
        cards = odds[:, : len(DECK)]
        settled = (cards.max(axis=1) >= _SETTLED) & (finds.scores > _WORTH_SCORE)
        worth = (cards.sum(axis=1) > _WORTH_CHANCE) | (finds.scores > _WORTH_SCORE)
        doubtful = np.flatnonzero(worth & ~settled & (odds[:, MIRRORED] < _SETTLED))[:_MAX_DOUBTFUL]
        if not len(doubtful):
            return
        keypoints, scores = refit(self._finder, window, finds.keypoints[doubtful])
        again, _ = self._read(window, keypoints[:, :, :2].reshape(-1, 2, 2))
        again = again.reshape(*scores.shape, -1)
        keypoints, scores, again = (
            np.concatenate([first[doubtful, None], later], axis=1)
            for first, later in (
                (finds.keypoints, keypoints),
                (finds.scores, scores),
                (odds, again),
            )
        )
        weights = (scores + 0.05) * (again[..., : len(DECK)].sum(axis=2) + 0.2)
        weights /= weights.sum(axis=1, keepdims=True)
        odds[doubtful] = np.einsum("nl,nlc->nc", weights, again)
        finds.scores[doubtful] = scores.mean(axis=1)
        # The first fit saw more of the card, so it keeps its say on the centre unless outweighed.
        weights[:, 0] *= 2
        finds.keypoints[doubtful] = keypoints[np.arange(len(doubtful)), weights.argmax(axis=1)]

    def _read(self, window: Window, ends: Vector) -> tuple[Vector, Vector]:
        """Odds (n, classes) and hidden_shares (n,), for n indices' (top, bottom)."""
        hidden_share = np.empty(len(ends))
        odds = np.empty((len(ends), len(READER_CLASSES)), np.float32)
        for first in range(0, len(ends), _BATCH):
            batch = slice(first, first + _BATCH)
            frames = window.index_frames(ends[batch])
            crops = np.array([cut_index(window.picture, *frame) for frame in frames])
            odds[batch], hidden_share[batch] = self._reader(levelled(crops)), hidden_shares(crops)
        return odds, hidden_share


def _with_room(finds: Finds, odds: Vector) -> list[int]:
    """The finds that might be cards, less those that overlap a surer one."""
    chances = odds[:, : len(DECK)]
    order = np.argsort(-chances.max(axis=1) * finds.scores)
    order = order[chances.sum(axis=1)[order] > _WORTH_CHANCE]
    middles, heights = finds.keypoints[order, :2].mean(axis=1) @ (1, 1j), finds.heights[order]
    crowding = np.abs(middles[:, None] - middles) < _NO_ROOM * np.minimum.outer(heights, heights)
    return [int(n) for n in order[~np.tril(crowding, -1).any(axis=1)]]
