"""What `read` and `check` share."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from companion.commands import Answer, add_json_option, answer_each
from companion.commands._options import add_model_option
from companion.errors import InputError

if TYPE_CHECKING:
    from companion.vision.reading.piles import Reading

_PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp")
_VIDEO_SUFFIXES = (".mp4", ".mov", ".mkv", ".webm", ".avi", ".m4v")


def add_photo_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", metavar="PHOTO")
    parser.add_argument(
        "--draw",
        type=Path,
        metavar="PATH",
        help="write the picture with the findings on it: a file for one photo, or a folder",
    )
    add_model_option(parser)
    add_json_option(parser)


def answer_photos(args: argparse.Namespace, describe: Callable[["Reading"], Answer]) -> int:
    from companion.media.pictures import load_picture, save_picture
    from companion.vision.reading.drawing import draw_piles
    from companion.vision.reading.recogniser import Recogniser

    targets = _drawing_targets(args.photos, args.draw) if args.draw else {}
    recogniser = Recogniser.load(args.model)

    def answer(photo: str) -> Answer:
        try:
            picture = load_picture(photo)
        except InputError as error:
            if Path(photo).suffix.lower() in _VIDEO_SUFFIXES and Path(photo).is_file():
                raise InputError(f"{error}. For a video, use `check VIDEO --at SECONDS`") from None
            raise
        reading = recogniser.read(picture)
        if photo in targets:
            save_picture(targets[photo], draw_piles(picture, reading.piles))
        return describe(reading)

    return answer_each(args.photos, answer, as_json=args.json)


def _drawing_targets(photos: list[str], place: Path) -> dict[str, Path]:
    """A file for each photo's drawing, which is never a photo's own or another drawing's."""
    originals = {Path(photo).resolve() for photo in photos}
    if place.suffix.lower() in _PICTURE_SUFFIXES:
        if len(photos) > 1:
            raise InputError(f"--draw needs a folder for several photos, not the file {place}")
        if place.resolve() in originals:
            raise InputError(f"--draw would overwrite the photo {place}")
        return {photos[0]: place}
    try:
        place.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {place}: {error.strerror}") from None
    targets, taken = {}, originals
    for photo in photos:
        target = place / f"{Path(photo).stem}-cards.jpg"
        while target.resolve() in taken:
            target = target.with_stem(f"{target.stem}+")
        taken.add(target.resolve())
        targets[photo] = target
    return targets
