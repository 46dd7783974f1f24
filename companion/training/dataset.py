"""Writes generated tiles as a standard YOLO data set."""

import json
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from companion.errors import InputError
from companion.game.cards import DECK
from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Rng
from companion.simulation.scenes.tiles import Tile, tile_shots
from companion.simulation.scenes.wide_tiles import make_wide_tile
from companion.training.examples import card_labels, finder_labels, pile_labels, reader_examples
from companion.training.recipe import Recipe, TileSettings
from companion.vision.models.crops import inverted

_TILES_PER_SHARD = 250
_SPLITS = ("train", "val")


class Lesson(Enum):
    """What a data set is for."""

    INDICES = "the finder and the reader"
    BACKS = "the finder of piles and jokers"
    CARDS = "any 52-class detector"


_LABELS = {Lesson.INDICES: finder_labels, Lesson.BACKS: pile_labels, Lesson.CARDS: card_labels}
_CLASSES: dict[Lesson, dict[str, object]] = {
    Lesson.INDICES: {"names": ["index", "face-down", "joker"], "kpt_shape": [3, 3]},
    Lesson.BACKS: {"names": ["face-down", "joker", "face-up"]},
    Lesson.CARDS: {"names": [str(card) for card in DECK]},
}


@dataclass(frozen=True)
class DataSet:
    folder: Path
    recipe: Recipe
    art_folder: Path | None
    seed: int
    lesson: Lesson = Lesson.INDICES

    @property
    def tiles(self) -> TileSettings:
        return self.recipe.wide_tiles if self.lesson is Lesson.BACKS else self.recipe.tiles

    @property
    def description(self) -> Path:
        return self.folder / "data.yaml"

    def write(self) -> None:
        """Make whatever is not there yet. Each shard depends on the seed and its number alone."""
        self.recipe.art(self.art_folder)
        self._claim_folder()
        tiles = self.tiles
        shards = [
            (split, first, min(_TILES_PER_SHARD, count - first))
            for split, count in zip(_SPLITS, (tiles.count, tiles.validation_count), strict=True)
            for first in range(0, count, _TILES_PER_SHARD)
        ]
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            written = pool.map(self._write_shard, *zip(*shards, strict=True))
            list(tqdm(written, "Drawing scenes", len(shards), unit="shard"))
        layout: dict[str, object] = {split: f"images/{split}" for split in _SPLITS}
        self.description.write_text(json.dumps(layout | _CLASSES[self.lesson], indent=2))

    def _claim_folder(self) -> None:
        """Refuse a folder that holds anything but an earlier start on these same scenes."""
        note = self.folder / "scenes.txt"
        art = self.art_folder and self.art_folder.resolve().name
        made_from = repr((self.tiles, self.recipe.held_out_decks, art, self.seed, self.lesson))
        self.folder.mkdir(parents=True, exist_ok=True)
        if any(self.folder.iterdir()) and not (
            note.exists() and note.read_text("utf-8") == made_from
        ):
            raise InputError(f"{self.folder} holds other files or other scenes: name a new folder")
        note.write_text(made_from, "utf-8")

    def _write_shard(self, split: str, first: int, count: int) -> None:
        images, labels, crops = (
            self.folder / kind / split for kind in ("images", "labels", "crops")
        )
        crops_file = crops / f"{first:07}.npz"
        written_last = (
            crops_file if self.lesson is Lesson.INDICES else labels / f"{first + count - 1:07}.txt"
        )
        if written_last.exists():
            return
        images.mkdir(parents=True, exist_ok=True)
        labels.mkdir(parents=True, exist_ok=True)
        art = _art(self.recipe, self.art_folder)
        rng = np.random.default_rng([self.seed, _SPLITS.index(split), first])
        examples = []
        for number in range(first, first + count):
            tile, *other_shots = self._shots(art, rng)
            cv2.imencode(".jpg", tile.picture)[1].tofile(images / f"{number:07}.jpg")
            rows = _LABELS[self.lesson](tile)
            lines = (" ".join(f"{value:.5g}" for value in row) + "\n" for row in rows)
            (labels / f"{number:07}.txt").write_text("".join(lines))
            if self.lesson is Lesson.INDICES:
                examples += [x for shot in (tile, *other_shots) for x in reader_examples(shot, rng)]
        save_crops(examples, crops_file)

    def _shots(self, art: Art, rng: Rng) -> list[Tile]:
        """Of one new scene. The first is kept whole, and the rest give the reader more crops."""
        drawing = art, rng, self.tiles.side_px, self.tiles.subject_px
        if self.lesson is Lesson.BACKS:
            return [make_wide_tile(*drawing)]
        shots = tile_shots(*drawing)
        first = next(shots)
        if self.lesson is Lesson.CARDS:
            return [first]
        taken = [first, *islice(shots, self.tiles.shots - 1 if first.indices else 0)]
        # The finder and the reader are shown a black deck inverted, in play too.
        return [replace(t, picture=inverted(t.picture)) if t.black else t for t in taken]


def save_crops(examples: Sequence[tuple[Pixels, int]], file: Path) -> None:
    """Whole, or not at all."""
    if examples:
        file.parent.mkdir(parents=True, exist_ok=True)
        pictures, classes = zip(*examples, strict=True)
        with (unfinished := file.with_suffix(".part")).open("wb") as part:
            np.savez(part, crops=np.array(pictures), classes=np.array(classes))
        unfinished.replace(file)


@cache
def _art(recipe: Recipe, folder: Path | None) -> Art:
    return recipe.art(folder)
