"""Write generated scenes as a standard 52-class YOLO data set."""

import argparse
from pathlib import Path

from companion.commands._scenes import add_scene_arguments, write_scenes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty folder")
    add_scene_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from companion.training.dataset import Lesson

    data = write_scenes(args, args.folder, Lesson.CARDS)
    print(f"Train on it with: yolo detect train data={data.description} fliplr=0")
    return 0
