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
    parser.add_argument(
        "--start", type=Path, metavar="DIR", help="go on from these models (default: from nothing)"
    )
    parser.add_argument("--photos", type=Path, metavar="DIR", help="real photos of boxed cards")
    parser.add_argument("--device", help="cpu, mps, 0 or 0,1 (default: a GPU if there is one)")


def run(args: argparse.Namespace) -> int:
    from companion.training import yolo

    yolo.prepare("Training")
    from companion.simulation.art.photos import boxed, photos_with_boxes
    from companion.training.dataset import Lesson
    from companion.training.export import export_finder, export_reader
    from companion.training.fit import chosen_device, fit_backs, fit_finder, fit_reader
    from companion.training.mask import export_mask, fit_mask
    from companion.training.real_crops import write_real_crops
    from companion.training.warm_start import keep_start

    device, torch_device = chosen_device(args.device)
    photos = photos_with_boxes(args.photos) if args.photos else []
    continued = keep_start(args.start, args.runs)
    close = write_scenes(args, args.runs / "data", Lesson.INDICES, continued=continued)
    wide = write_scenes(args, args.runs / "wide-data", Lesson.BACKS, continued=continued)
    models = args.runs / "models"
    export_finder(fit_finder(close, args.runs, device), close, models / "finder.onnx")
    write_real_crops(photos, models / "finder.onnx", close)
    export_reader(fit_reader(close, args.runs, device), close, models / "reader.onnx")
    export_finder(fit_backs(wide, args.runs, device), wide, models / "backs.onnx")
    art, settings = close.recipe.art(args.art), close.recipe.mask
    tables = list(map(boxed, photos))
    mask = fit_mask(art, tables, settings, args.seed, args.runs / "mask", torch_device)
    in_rooms, folder = close.recipe.mask_in_rooms, args.runs / "mask-in-rooms"
    mask = fit_mask(art, tables, in_rooms, args.seed + 1, folder, torch_device, after=mask)
    export_mask(mask, settings, models / "mask.onnx")
    print(f"The new models are in {models}. Use them with --model {models}")
    return 0
