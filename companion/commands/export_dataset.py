"""Write generated scenes as a standard 52-class YOLO data set."""

import argparse
from pathlib import Path

from companion.commands._options import add_scene_arguments
from companion.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
    add_scene_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from companion.training.dataset import DataSet
    from companion.training.recipe import Recipe

    recipe = Recipe.load(args.recipe)
    tiles = recipe.tiles["tiles"].only(args.scenes)
    data = DataSet(args.folder, recipe, tiles, args.art, args.seed)
    try:
        data.write()
    except OSError as error:
        raise InputError(f"cannot write to {args.folder}: {error.strerror or error}") from None
    print(f"Train on it with: yolo detect train data={data.description} fliplr=0")
    return 0
