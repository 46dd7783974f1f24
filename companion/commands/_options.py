"""Options that several commands take."""

import argparse
from pathlib import Path


def add_model_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        type=_runnable_model,
        metavar="PATH",
        help="your own 52-class detector (.onnx or .pt), or a folder from `companion train`",
    )


def whole_number(text: str) -> int:
    if not text.strip().isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def positive_number(text: str) -> int:
    if (number := whole_number(text)) == 0:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return number


def _runnable_model(text: str) -> Path:
    if Path(text).suffix.lower() != ".pt":
        return Path(text)
    from companion.training import yolo

    return yolo.as_onnx(Path(text))


def add_scene_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--art", type=Path, metavar="DIR", help="card art (default: draw it all)")
    parser.add_argument("--seed", type=whole_number, default=0)
    parser.add_argument("--recipe", type=Path, metavar="FILE", help="like datasets/recipe.toml")
    parser.add_argument("--scenes", type=positive_number, metavar="N", help="how many to draw")
