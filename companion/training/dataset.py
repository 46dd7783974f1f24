"""Writes generated tiles as a standard 52-class YOLO data set."""

import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from companion.errors import InputError
from companion.game.cards import DECK
from companion.simulation.scenes.tiles import tile_shots
from companion.training.examples import card_labels
from companion.training.lessons import art_of
from companion.training.recipe import Recipe, TileSettings

_TILES_PER_SHARD = 250
_SPLITS = ("train", "val")


@dataclass(frozen=True)
class DataSet:
    folder: Path
    recipe: Recipe
    tiles: TileSettings
    art_folder: Path | None
    seed: int

    @property
    def description(self) -> Path:
        return self.folder / "data.yaml"

    def write(self) -> None:
        """Make whatever is not there yet. Each shard depends on the seed and its number alone."""
        art_of(self.recipe, self.art_folder)
        self._claim_folder()
        counts = self.tiles.count, self.tiles.validation_count
        shards = [
            (split, first, min(_TILES_PER_SHARD, count - first))
            for split, count in zip(_SPLITS, counts, strict=True)
            for first in range(0, count, _TILES_PER_SHARD)
        ]
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            written = pool.map(self._write_shard, *zip(*shards, strict=True))
            list(tqdm(written, "Drawing scenes", len(shards), unit="shard"))
        layout = {split: f"images/{split}" for split in _SPLITS}
        self.description.write_text(json.dumps({**layout, "names": [*map(str, DECK)]}, indent=2))

    def _claim_folder(self) -> None:
        """Refuse a folder that holds anything but an earlier start on these same scenes."""
        note = self.folder / "scenes.txt"
        art = self.art_folder and self.art_folder.resolve().name
        made_from = repr((self.tiles, self.recipe.held_out_decks, art, self.seed))
        self.folder.mkdir(parents=True, exist_ok=True)
        if any(self.folder.iterdir()) and not (
            note.exists() and note.read_text("utf-8") == made_from
        ):
            raise InputError(f"{self.folder} holds other files or other scenes: name a new folder")
        note.write_text(made_from, "utf-8")

    def _write_shard(self, split: str, first: int, count: int) -> None:
        images, labels = (self.folder / kind / split for kind in ("images", "labels"))
        if (labels / f"{first + count - 1:07}.txt").exists():
            return
        images.mkdir(parents=True, exist_ok=True)
        labels.mkdir(parents=True, exist_ok=True)
        art = art_of(self.recipe, self.art_folder)
        rng = np.random.default_rng([self.seed, _SPLITS.index(split), first])
        for number in range(first, first + count):
            tile = next(tile_shots(art, rng, self.tiles.side_px, self.tiles.subject_px))
            cv2.imencode(".jpg", tile.picture)[1].tofile(images / f"{number:07}.jpg")
            lines = (" ".join(f"{value:.5g}" for value in row) + "\n" for row in card_labels(tile))
            (labels / f"{number:07}.txt").write_text("".join(lines))
