"""The reader's lessons from real photos, whose indices the shipped finder marks."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from companion.game.alphabets import ENGLISH_LETTERS, glyph_of
from companion.media.pictures import load_picture
from companion.simulation.art.paint import Pixels, Rng, log_uniform, resized
from companion.simulation.art.photos import LabelledPhoto
from companion.simulation.scenes.canvas import Index
from companion.simulation.scenes.tiles import LabelledIndex, Tile, shots_of
from companion.vision.models.finder import Finder, Finds
from companion.vision.models.windows import Window

# A sure find is a labelled card's index if it points this near to the middle of that card's box,
# as a share of the box's diagonal.
_SURE_SCORE, _SAME_CENTRE = 0.5, 0.1
_SHOTS = 4


def real_shots(
    photo: LabelledPhoto, finder: Finder, index_px: tuple[float, float], rng: Rng
) -> Iterator[Tile]:
    """As it is, and then at another size in other light."""
    picture = load_picture(photo.file)
    finds = finder.find(Window.on(picture), None)
    if not len(finds.sure_heights):
        return
    tile = _labelled(picture, photo, finds)
    yield tile
    scale = min(1.0, log_uniform(rng, *index_px) / tile.index_px)
    picture = resized(picture, picture.shape[1] * scale, picture.shape[0] * scale)
    finds = replace(finds, keypoints=finds.keypoints * scale)
    smaller = _labelled(picture, replace(photo, boxes=photo.boxes * scale), finds)
    yield from islice(shots_of(smaller, rng), _SHOTS)


def _labelled(picture: Pixels, photo: LabelledPhoto, finds: Finds) -> Tile:
    tile = Tile(picture, False, float(np.median(finds.sure_heights)))
    low, high = photo.boxes.transpose(1, 0, 2)
    for (top, bottom, centre), score in zip(finds.keypoints, finds.scores, strict=True):
        index, middle = Index(top, bottom, (1, 1)), (top + bottom) / 2
        inside = ((low <= middle) & (middle <= high)).all(axis=1)
        is_near = np.hypot(*((low + high) / 2 - centre).T) < _SAME_CENTRE * np.hypot(
            *(high - low).T
        )
        cards = [photo.cards[n] for n in np.flatnonzero(inside & is_near)]
        if not inside.any():
            tile.false_indices.append(index)
        elif score > _SURE_SCORE and len(cards) == 1 and (card := cards[0]):
            glyph = glyph_of(card.rank, ENGLISH_LETTERS)
            tile.indices.append(LabelledIndex(card, glyph, index, centre))
    return tile
