"""Rebuild the models from one seed (needs the train extra)."""

import argparse
from pathlib import Path

from companion.commands._scenes import add_scene_arguments, write_scenes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scene_arguments(parser)
    parser.add_argument(
        "--runs",
        type=Path,
        default=Path("runs"),
        help="for scenes, checkpoints and the new models; a stopped run goes on (default: runs)",
    )
    parser.add_argument("--device", help="cpu, mps, 0 or 0,1 (default: a GPU if there is one)")


def run(args: argparse.Namespace) -> int:
    from companion.training import yolo

    yolo.prepare("Training")
    from companion.training.export import export_models
    from companion.training.fit import check_device, fit_finder, fit_reader

    check_device(args.device)
    data = write_scenes(args, args.runs / "data")
    finder = fit_finder(data, args.runs, args.device)
    reader = fit_reader(data, args.runs, args.device)
    export_models(finder, reader, data, models := args.runs / "models")
    print(f"The new models are in {models}. Use them with --model {models}")
    return 0
