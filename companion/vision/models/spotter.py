"""The models together: the finder's indices, each read by the reader, and the backs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

import numpy as np

from companion.game.cards import DECK
from companion.vision.models.backs import BackFinder, read_lengths
from companion.vision.models.classes import MIRRORED, NOT_AN_INDEX, PRINTS, SYMMETRIC_GLYPHS
from companion.vision.models.crops import inverted
from companion.vision.models.detections import Corner, Detections, Paper, Vector, Zoom
from companion.vision.models.finder import Finder, Finds
from companion.vision.models.reader import PipReader, Reader
from companion.vision.models.refitting import refit
from companion.vision.models.runtime import HELPERS
from companion.vision.models.windows import Window

# A first look this sure is not improved by more.
_SETTLED = 0.985
# An index that is less tall than this, turned the way that the camera sees worst, needs its pips.
_FAR_INDEX_PX = 13.0
# Both readers see the index, so their chances are multiplied at less than their full worth.
_INDEX_SAY, _CARD_SAY, _NEVER = 0.5, 0.8, 1e-9
# A find gets second looks if the reader gives it this chance of being an index, or the finder this
# score. So many at most, which bounds the work on a picture that is all print.
_WORTH_CHANCE = 0.1
_WORTH_SCORE = 0.4
_MAX_DOUBTFUL = 48
# Finds nearer than this, in index heights, cannot both be indices.
_NO_ROOM = 0.3
# So many indices, each read with this chance, show what the deck is printed on. One may be luck.
_TELLING_INDICES = 2
_TELLING_CHANCE = 0.9
_ONE_WAY_PRINTS = [n for n, name in enumerate(PRINTS) if name[:-1] not in SYMMETRIC_GLYPHS]


class Spotter(Protocol):
    def spot(self, window: Window, zoom: Zoom | None, papers: Sequence[Paper]) -> Detections:
        """Everything in a window. Without a zoom that suits them, its cards may be any size.

        `papers` are what the deck may be printed on, the likeliest first.
        """


class ShippedSpotter:
    def __init__(self, folder: Path) -> None:
        self._finder = Finder(folder / "finder.onnx")
        self._backs = BackFinder(folder / "backs.onnx")
        self._reader = Reader(folder / "reader.onnx")
        self._pips = PipReader(folder / "pips.onnx")

    def spot(self, window: Window, zoom: Zoom | None, papers: Sequence[Paper]) -> Detections:
        finds = self._finder.find(shown := _on_white(window, papers[0]), zoom)
        lengths = finds.card_lengths
        early = HELPERS.submit(self._backs.find, window, zoom, lengths) if zoom or lengths else None
        found = self._read(shown, finds, zoom, papers[0])
        for paper in () if found.paper else papers[1:]:
            finds = self._finder.find(shown := _on_white(window, paper), zoom)
            if (other := self._read(shown, finds, zoom, paper)).paper:
                found = other
        piles = (
            early.result() if early else self._backs.find(window, zoom, read_lengths(found.corners))
        )
        return replace(found, backs=piles.backs, jokers=piles.jokers, faces=piles.faces)

    def _read(self, window: Window, finds: Finds, zoom: Zoom | None, paper: Paper) -> Detections:
        chances, hidden = self._reader.read(window, finds.keypoints[:, :2])
        if len(doubtful := _doubtful(finds, chances)):
            chances[doubtful] = self._with_pips(
                window, finds.keypoints[doubtful], chances[doubtful]
            )
        if not (zoom and zoom.glance):
            self._fit_again(window, finds, chances, doubtful)
        prints = chances[:, :NOT_AN_INDEX]
        corners = [
            Corner(top, bottom, centre, score, prints[n, : len(DECK)], hidden[n], prints=prints[n])
            for n in _with_room(finds, prints)
            for (top, bottom, centre), score in [(finds.keypoints[n], float(finds.scores[n]))]
        ]
        forwards = float(chances[:, _ONE_WAY_PRINTS].sum() - chances[:, MIRRORED].sum())
        read = np.maximum(prints[:, : len(PRINTS)].max(axis=1), chances[:, MIRRORED])
        telling = ((read > _TELLING_CHANCE) & (finds.scores > _WORTH_SCORE)).sum()
        shown = paper if telling >= _TELLING_INDICES else None
        return Detections(corners, forwards=forwards, paper=shown)

    def _fit_again(self, window: Window, finds: Finds, chances: Vector, doubtful: Vector) -> None:
        """Improve in place, with their chances, those of these finds that are still in doubt."""
        if not len(doubtful := np.intersect1d(doubtful, _doubtful(finds, chances))):
            return
        keypoints, scores = refit(self._finder, window, finds.keypoints[doubtful])
        fits = keypoints.reshape(-1, 3, 2)
        again = self._with_pips(window, fits, self._reader.read(window, fits[:, :2])[0])
        again = again.reshape(*scores.shape, -1)
        keypoints, scores, again = (
            np.concatenate([first[doubtful, None], later], axis=1)
            for first, later in (
                (finds.keypoints, keypoints),
                (finds.scores, scores),
                (chances, again),
            )
        )
        weights = (scores + 0.05) * (again[..., : len(PRINTS)].sum(axis=2) + 0.2)
        weights /= weights.sum(axis=1, keepdims=True)
        chances[doubtful] = np.einsum("nl,nlc->nc", weights, again)
        finds.scores[doubtful] = scores.mean(axis=1)
        # The first fit saw more of the card, so it keeps its say unless it is outweighed.
        weights[:, 0] *= 2
        finds.keypoints[doubtful] = keypoints[np.arange(len(doubtful)), weights.argmax(axis=1)]

    def _with_pips(self, window: Window, keypoints: Vector, by_index: Vector) -> Vector:
        """The reader's chances, bettered where an index has too few pixels to speak for itself."""
        top, bottom, across = window.index_frames(keypoints[:, :2]).transpose(1, 0, 2)
        is_far = np.linalg.matrix_norm(np.dstack([bottom - top, across]), ord=-2) < _FAR_INDEX_PX
        if not is_far.any():
            return by_index
        by_card, chances = self._pips.read(window, keypoints[is_far]), by_index.copy()
        both = (by_index[is_far] + _NEVER) ** _INDEX_SAY * (by_card + _NEVER) ** _CARD_SAY
        chances[is_far] = both / both.sum(axis=1, keepdims=True)
        return chances


def _on_white(window: Window, paper: Paper) -> Window:
    return replace(window, picture=inverted(window.picture)) if paper is Paper.BLACK else window


def _doubtful(finds: Finds, chances: Vector) -> Vector:
    prints = chances[:, :NOT_AN_INDEX]
    settled = (prints.max(axis=1) >= _SETTLED) & (finds.scores > _WORTH_SCORE)
    settled |= chances[:, MIRRORED] >= _SETTLED
    worth = (prints.sum(axis=1) > _WORTH_CHANCE) | (finds.scores > _WORTH_SCORE)
    return np.flatnonzero(worth & ~settled)[:_MAX_DOUBTFUL]


def _with_room(finds: Finds, prints: Vector) -> list[int]:
    """The finds that might be indices, less those that overlap a surer one."""
    order = np.argsort(-prints.max(axis=1) * finds.scores)
    order = order[prints.sum(axis=1)[order] > _WORTH_CHANCE]
    middles, heights = finds.keypoints[order, :2].mean(axis=1) @ (1, 1j), finds.heights[order]
    crowding = np.abs(middles[:, None] - middles) < _NO_ROOM * np.minimum.outer(heights, heights)
    return [int(n) for n in order[~np.tril(crowding, -1).any(axis=1)]]
