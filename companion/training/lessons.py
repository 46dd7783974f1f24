"""What each model learns from, drawn a round at a time. A round depends on its number alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache
from itertools import chain, islice
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from companion.resources import MODELS
from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Rng, pick, resized
from companion.simulation.art.photos import LabelledPhoto, boxed, photos_with_boxes
from companion.simulation.games.mask_films import mask_films
from companion.simulation.scenes.mask_scenes import Props, mask_scenes
from companion.simulation.scenes.tiles import Tile, draw_tile, far_shot, shots_of
from companion.simulation.scenes.wide_tiles import make_wide_tile
from companion.training.examples import finder_labels, pile_labels, pip_examples, reader_examples
from companion.training.real_crops import real_shots
from companion.training.recipe import Recipe, Schedule, TileSettings
from companion.vision.models.crops import MAX_CONTRAST, inverted, levelled
from companion.vision.models.finder import Finder
from companion.vision.models.mask import CELL_PX

Examples = tuple[NDArray[Any], ...]
"""Arrays of one length: a model's inputs, and then what it should answer."""

Round = dict[str, Examples]
"""By the name of the model."""

NO_LABEL = -1
"""Fills the rest of a tile's rows of labels."""

CROP_STEP = np.float32(MAX_CONTRAST / 127)
"""Levelled crops are kept as whole numbers of this, which is as finely as an int8 model sees."""

_MOST_LABELS = 192
_CROPS_IN_A_CACHE = 16
# So many real photos go into a round.
_READERS_PHOTOS, _MASKS_PHOTOS = 3, 8
_FAR_SHOTS = 2
_FILMED_SHARE = 0.4
# From one pile in a large tile to about as many as on a table.
_FULLNESS = (0.025, 0.5)
# Each pile is pasted into the mask's scenes again and again, so one is drawn for so many.
_SCENES_FOR_A_PROP = 4


class Lesson(Enum):
    """Its tiles in the recipe, how many of them make a round, and the models that they teach.

    Two lessons follow others, to undo a bad habit. The readers learn their first crops by heart,
    so `REVISION` has new ones. Small tiles are crowded, so the backs model learns that a thing
    that lies by itself is no pile, until it is shown `SPARSE` ones.
    """

    INDICES = "tiles", 100, ("finder", "reader", "pips")
    PILES = "wide_tiles", 400, ("backs",)
    SURFACES = "mask_tiles", 320, ("mask",)
    REVISION = "revision_tiles", 100, ("reader", "pips")
    SPARSE = "sparse_tiles", 100, ("backs",)

    def __init__(self, tiles: str, round_size: int, models: tuple[str, ...]) -> None:
        self.tiles, self.round_size, self.models = tiles, round_size, models

    @property
    def follows(self) -> "Lesson | None":
        return {Lesson.REVISION: Lesson.INDICES, Lesson.SPARSE: Lesson.PILES}.get(self)

    @property
    def finishes(self) -> list[str]:
        """Those of its models that no lesson after it teaches."""
        later = {model for each in Lesson if each.follows is self for model in each.models}
        return [model for model in self.models if model not in later]


@dataclass(frozen=True)
class Course:
    """`scenes` replaces the recipe's count."""

    lesson: Lesson
    recipe: Recipe
    art_folder: Path | None
    photo_folder: Path | None
    seed: int
    scenes: int | None = None

    @property
    def tiles(self) -> TileSettings:
        return self.recipe.tiles[self.lesson.tiles].only(self.scenes)

    @property
    def rounds(self) -> int:
        return ceil(self.tiles.count / self.lesson.round_size)

    def schedule(self, model: str) -> Schedule:
        return self.recipe.schedules[self.lesson.name.lower() if self.lesson.follows else model]

    def check(self) -> None:
        """Raises now what drawing would, if a folder is not what it should be."""
        art_of(self.recipe, self.art_folder)
        _photos(self.photo_folder)

    def round(self, number: int) -> Round:
        size = self.lesson.round_size
        count = min(size, self.tiles.count - number * size)
        series = 2 if self.lesson.follows else 0
        return self._draw(count, np.random.default_rng([self.seed, series, number]))

    def validation(self) -> Round:
        return self._draw(self.tiles.validation_count, np.random.default_rng([self.seed, 1]))

    def _draw(self, count: int, rng: Rng) -> Round:
        art, photos = art_of(self.recipe, self.art_folder), _photos(self.photo_folder)
        match self.lesson:
            case Lesson.INDICES | Lesson.REVISION:
                examples = _indices(art, photos, self.tiles, count, rng)
                return {name: examples[name]() for name in self.lesson.models}
            case Lesson.PILES:
                return _piles(art, self.tiles, [1.0] * count, rng)
            case Lesson.SPARSE:
                return _piles(art, self.tiles, np.geomspace(*_FULLNESS, count).tolist(), rng)
            case Lesson.SURFACES:
                return _surfaces(art, photos, self.tiles, count, rng)


@cache
def art_of(recipe: Recipe, folder: Path | None) -> Art:
    return recipe.art(folder)


@cache
def _photos(folder: Path | None) -> list[LabelledPhoto]:
    return photos_with_boxes(folder) if folder else []


def _some(photos: list[LabelledPhoto], count: int, rng: Rng) -> list[LabelledPhoto]:
    return [pick(rng, photos) for _ in range(count if photos else 0)]


def _indices(
    art: Art, photos: list[LabelledPhoto], tiles: TileSettings, count: int, rng: Rng
) -> dict[str, Callable[[], Examples]]:
    scenes = [draw_tile(art, rng, tiles.side_px, tiles.subject_px) for _ in range(count)]
    shots = [_as_shown(s) for tile in scenes for s in islice(shots_of(tile, rng), tiles.shots)]
    far = [_as_shown(far_shot(tile, rng)) for tile in scenes for _ in range(_FAR_SHOTS)]
    # A card with no suit would be taught as no card at all.
    named = _some([photo for photo in photos if all(photo.cards)], _READERS_PHOTOS, rng)
    finder = Finder(MODELS / "finder.onnx")
    real = (shot for each in named for shot in real_shots(each, finder, tiles.subject_px, rng))
    near, searched = list(chain(shots, real)), shots + far[::_FAR_SHOTS]
    return {
        "finder": lambda: _stacked((s.picture, _padded(finder_labels(s), 14)) for s in searched),
        "reader": lambda: _levelled(x for shot in near for x in reader_examples(shot, rng)),
        "pips": lambda: _levelled(x for shot in far + near[::2] for x in pip_examples(shot, rng)),
    }


def _levelled(examples: Iterable[tuple[Pixels, int]]) -> Examples:
    crops, classes = _stacked(examples)
    few_at_a_time = np.array_split(crops, ceil(len(crops) / _CROPS_IN_A_CACHE))
    steps = [np.rint(levelled(few) / CROP_STEP).astype(np.int8) for few in few_at_a_time]
    return np.concatenate(steps), classes


def _as_shown(tile: Tile) -> Tile:
    """The finder and the reader are shown a black deck inverted, in play too."""
    return replace(tile, picture=inverted(tile.picture)) if tile.black else tile


def _piles(art: Art, tiles: TileSettings, fullness: list[float], rng: Rng) -> Round:
    drawn = (make_wide_tile(art, rng, tiles.side_px, tiles.subject_px, each) for each in fullness)
    return {"backs": _stacked((tile.picture, _padded(pile_labels(tile), 5)) for tile in drawn)}


def _surfaces(
    art: Art, photos: list[LabelledPhoto], tiles: TileSettings, count: int, rng: Rng
) -> Round:
    """Pictures, the bare table in cells, and each cell's label."""
    filmed, cells = round(count * _FILMED_SHARE), tiles.side_px // CELL_PX
    props = Props.draw(art, rng, 1 + (count - filmed) // _SCENES_FOR_A_PROP)
    tables = list(map(boxed, _some(photos, _MASKS_PHOTOS, rng)))
    pasted = mask_scenes(art, props, tables, rng, tiles.side_px, tiles.subject_px)
    scenes = chain(islice(mask_films(art, rng, tiles.side_px), filmed), pasted)
    middles = np.s_[CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
    return {
        "mask": _stacked(
            (scene.picture, resized(scene.bare, cells, cells), scene.labels[middles])
            for scene in islice(scenes, count)
        )
    }


def _padded(labels: Iterable[list[float]], width: int) -> NDArray[np.float32]:
    rows = np.full((_MOST_LABELS, width), NO_LABEL, np.float32)
    for row, label in zip(rows, labels, strict=False):
        row[:] = label
    return rows


def _stacked(examples: Iterable[tuple[Any, ...]]) -> Examples:
    return tuple(map(np.stack, zip(*examples, strict=True)))
