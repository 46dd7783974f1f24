"""Turns a tile's truth into what each model is taught."""

from collections.abc import Iterator

import cv2
import numpy as np

from companion.game.alphabets import GLYPHS
from companion.game.cards import DECK
from companion.simulation.art.paint import Pixels, Points, Rng, log_uniform
from companion.simulation.scenes.layouts import Pose
from companion.simulation.scenes.tiles import LabelledIndex, Tile
from companion.vision.models.classes import (
    MIRRORED,
    NOT_AN_INDEX,
    PRINTS,
    SYMMETRIC_GLYPHS,
    UNKNOWN,
)
from companion.vision.models.crops import card_ends, cut_card, cut_index

# Shares of an index's rank and suit that show. Half-hidden indices keep their true card, so that
# the reader learns how unsure to be; those with a part all but gone are not indices.
_FOUND_SHOWN = 0.5
_SLIVER_SHOWN = 0.33
_HIDDEN_SHOWN = 0.2
# An index is boxed by a small square at its middle: true boxes overlap in a slanting fan.
_BOX_PER_INDEX_HEIGHT = 0.6
_MIN_BOX_PX = 12
_MIN_READABLE_PX = 13


def finder_labels(tile: Tile) -> Iterator[list[float]]:
    """Rows of a YOLO pose label file: class, box, then x, y and visibility of three keypoints."""
    side = tile.picture.shape[0]
    for labelled in _found(tile):
        top, bottom = labelled.index.top, labelled.index.bottom
        box = max(_MIN_BOX_PX, _BOX_PER_INDEX_HEIGHT * float(np.hypot(*(bottom - top)))) / side
        row = [0, *((top + bottom) / 2 / side).clip(0, 1), box, box]
        for point in np.array([top, bottom, labelled.card_centre]) / side:
            row += [*point, 2] if point.min() >= 0 and point.max() <= 1 else [0, 0, 0]
        yield row
    for kind, *box in pile_labels(tile):
        yield [kind + 1, *box, *[0] * 9]


def pile_labels(tile: Tile) -> Iterator[list[float]]:
    """Rows of a YOLO detection label file, for face-down piles, jokers and face-up piles."""
    side = tile.picture.shape[0]
    for kind, things in enumerate((tile.backs, tile.jokers, tile.faces)):
        for points in things:
            low, high = points.min(axis=0) / side, points.max(axis=0) / side
            yield [kind, *(low + high) / 2, *(high - low)]


def card_labels(tile: Tile) -> Iterator[list[float]]:
    """Rows of a 52-class YOLO detection label file, with a box around each corner index."""
    side = tile.picture.shape[0]
    for labelled in _found(tile):
        if labelled.glyph not in GLYPHS:
            continue
        top, bottom = labelled.index.top, labelled.index.bottom
        across = (bottom - top)[::-1] * (0.24, -0.24)
        corners = np.array([top + across, top - across, bottom + across, bottom - across]) / side
        low, high = corners.min(axis=0).clip(0, 1), corners.max(axis=0).clip(0, 1)
        yield [DECK.index(labelled.card), *(low + high) / 2, *(high - low)]


def reader_examples(tile: Tile, rng: Rng) -> Iterator[tuple[Pixels, int]]:
    """Crops, as loosely fitted as the finder's, each with its class."""
    for (top, bottom, _), taught in _places(tile, rng):
        yield cut_index(tile.picture, top, bottom), taught


def pip_examples(tile: Tile, rng: Rng) -> Iterator[tuple[Pixels, int]]:
    """The same, each with its card beside it."""
    for keypoints, taught in _places(tile, rng):
        index, [ends] = cut_index(tile.picture, *keypoints[:2]), card_ends(keypoints[None])
        yield np.hstack([index, cut_card(tile.picture, *ends)]), taught


def _places(tile: Tile, rng: Rng) -> Iterator[tuple[Points, int]]:
    for labelled in _found(tile, _SLIVER_SHOWN):
        top, bottom = labelled.index.top, labelled.index.bottom
        if np.hypot(*(bottom - top)) < _MIN_READABLE_PX:
            continue
        yield _loose(top, bottom, labelled.card_centre, rng), _class_of(labelled, tile.mirrored)
        if rng.random() < 0.05:
            yield _loose(bottom, top, None, rng), NOT_AN_INDEX
    real = [(x.index.top + x.index.bottom) / 2 for x in tile.indices if min(x.index.shown) > 0.2]
    for top, bottom, centre in _decoys(tile, rng):
        middle = (top + bottom) / 2
        if all(np.hypot(*(middle - other)) > 0.42 * tile.index_px for other in real):
            yield _loose(top, bottom, centre, rng), NOT_AN_INDEX


def _class_of(labelled: LabelledIndex, mirrored: bool) -> int:
    if labelled.glyph is None or labelled.glyph not in GLYPHS:
        return UNKNOWN
    if mirrored and labelled.glyph not in SYMMETRIC_GLYPHS:
        return MIRRORED
    return PRINTS.index(labelled.glyph + labelled.card.suit.value)


def _found(tile: Tile, shown: float = _FOUND_SHOWN) -> list[LabelledIndex]:
    return [labelled for labelled in tile.indices if min(labelled.index.shown) >= shown]


def _decoys(tile: Tile, rng: Rng) -> Iterator[tuple[Points, Points, Points | None]]:
    """Places that could be mistaken for an index: pips, court art, print, a rank with no suit."""
    for labelled in tile.indices:
        index = labelled.index
        if min(index.shown) <= _HIDDEN_SHOWN < 0.5 <= max(index.shown) and rng.random() < 0.4:
            yield index.top, index.bottom, labelled.card_centre
        elif min(index.shown) == 1 and rng.random() < 0.16:
            on_card = index.top + (labelled.card_centre - index.top) * rng.uniform(0.25, 1.2)
            on_card += rng.normal(0, 0.3 * tile.index_px, 2)
            yield on_card, on_card + (index.bottom - index.top) * log_uniform(rng, 0.7, 1.8), None
    yield from ((x.top, x.bottom, None) for x in tile.false_indices if min(x.shown) > 0.5)
    on_cards = np.vstack([*tile.elsewhere, *tile.backs, np.empty((0, 2))])
    edges = np.argwhere(cv2.Canny(tile.picture[::4, ::4], 60, 160))[:, ::-1] * 4
    for x, y in (*rng.permutation(edges)[:1], *rng.permutation(on_cards)[:1]):
        half = tile.index_px * log_uniform(rng, 0.35, 0.9)
        top, bottom = Pose(x, y, rng.uniform(0, 6.3)).place(np.array([(0, -half), (0, half)]))
        yield top, bottom, None


def _loose(top: Points, bottom: Points, centre: Points | None, rng: Rng) -> Points:
    """As the finder might give them. It takes any find to be in the corner of a card."""
    down, height = bottom - top, float(np.hypot(*(bottom - top)))
    if centre is None:
        centre = (top + bottom) / 2 + (1.8 * down + down[::-1] * (1.4, -1.4)) * rng.uniform(
            0.6, 1.3
        )
    slip = height * rng.uniform(0.015, 0.06)
    ends = np.array([top, bottom]) + rng.normal(0, slip / 2, 2) + rng.normal(0, slip, (2, 2))
    return np.vstack([ends, centre + rng.normal(0, height * log_uniform(rng, 0.03, 0.4), 2)])
