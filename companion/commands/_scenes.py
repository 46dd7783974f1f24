"""What `train` and `export-dataset` share."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from companion.commands._options import positive_number, whole_number
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.training.dataset import DataSet, Lesson


def add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--art", type=Path, metavar="DIR", help="card art (default: draw it all)")
    parser.add_argument("--seed", type=whole_number, default=0)
    parser.add_argument("--recipe", type=Path, metavar="FILE", help="like datasets/recipe.toml")
    parser.add_argument("--scenes", type=positive_number, metavar="N", help="how many to draw")


def write_scenes(
    args: argparse.Namespace, folder: Path, lesson: "Lesson", *, continued: bool = False
) -> "DataSet":
    from companion.training.dataset import DataSet
    from companion.training.recipe import Recipe

    recipe = Recipe.load(args.recipe, continued=continued)
    if args.scenes is not None:
        tiles, wide = recipe.tiles.only(args.scenes), recipe.wide_tiles.only(args.scenes)
        stages = recipe.mask, recipe.mask_in_rooms
        mask, in_rooms = (replace(s, scenes=min(s.scenes, args.scenes)) for s in stages)
        recipe = replace(recipe, tiles=tiles, wide_tiles=wide, mask=mask, mask_in_rooms=in_rooms)
    data = DataSet(folder, recipe, args.art, args.seed, lesson)
    try:
        data.write()
    except OSError as error:
        raise InputError(f"cannot write scenes to {folder}: {error.strerror or error}") from None
    return data
