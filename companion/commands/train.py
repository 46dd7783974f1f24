"""Rebuild the models from one seed (needs the train extra)."""

import argparse
from pathlib import Path

from companion.commands._options import add_scene_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_scene_arguments(parser)
    parser.add_argument(
        "--runs",
        type=Path,
        default=Path("runs"),
        help="for checkpoints and the new models; a stopped run goes on (default: runs)",
    )
    parser.add_argument(
        "--start", type=Path, metavar="DIR", help="go on from these models (default: from nothing)"
    )
    parser.add_argument("--photos", type=Path, metavar="DIR", help="real photos of boxed cards")
    parser.add_argument(
        "--device", help="cpu, mps, or a GPU such as 0 (default: a GPU if there is one)"
    )


def run(args: argparse.Namespace) -> int:
    from companion.training import yolo

    yolo.prepare("Training")
    from companion.training.export import export
    from companion.training.fit import chosen_device, fit_each, loss_on
    from companion.training.lessons import Course, Lesson
    from companion.training.recipe import Recipe
    from companion.training.warm_start import keep_start

    device, models = chosen_device(args.device), args.runs / "models"
    recipe = Recipe.load(args.recipe, continued=keep_start(args.start, args.runs))
    courses = [
        Course(each, recipe, args.art, args.photos, args.seed, args.scenes) for each in Lesson
    ]
    courses[0].check()
    for course, pupils in zip(courses, fit_each(courses, args.runs, device), strict=True):
        unseen = course.validation() if course.lesson.finishes else {}
        for name in course.lesson.finishes:
            pupil = pupils[name]
            print(f"The {name} model's loss on new scenes is {loss_on(pupil, unseen[name]):.3f}")
            export(name, pupil.network, unseen[name], models)
    print(f"The new models are in {models}. Use them with --model {models}")
    return 0
