"""Scores the reader on folders of labelled photos."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from companion.errors import InputError
from companion.game.cards import Card
from companion.media.pictures import load_picture
from companion.vision.reading.recogniser import Recogniser


@dataclass(frozen=True)
class PhotoResult:
    """`false_things` counts face-down piles and jokers found in a photo tagged `no-cards`."""

    source: str
    name: str
    labelled: frozenset[Card]
    read: frozenset[Card]
    false_things: int = 0

    @property
    def right(self) -> bool:
        return self.labelled == self.read and not self.false_things


@dataclass(frozen=True)
class Score:
    """Recall and precision are None where there is nothing to count."""

    photos: int
    cards: int
    recall: float | None
    precision: float | None
    wholly_right: float

    @classmethod
    def of(cls, results: Iterable[PhotoResult]) -> "Score":
        results = list(results)
        hits = sum(len(result.labelled & result.read) for result in results)
        cards = sum(len(result.labelled) for result in results)
        read = sum(len(result.read) for result in results)
        right = sum(result.right for result in results) / len(results)
        return cls(
            len(results),
            cards,
            hits / cards if cards else None,
            hits / read if read else None,
            right,
        )


@dataclass(frozen=True)
class LabelledPhoto:
    source: str
    file: Path
    cards: frozenset[Card]
    empty: bool


def labelled_photos(folder: Path) -> list[LabelledPhoto]:
    """Every photo whose cards are named in a labels.json, in the folder or below it."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder")
    photos = [photo for file in sorted(folder.rglob("labels.json")) for photo in _listed(file)]
    if not photos:
        raise InputError(f"{folder} has no labels.json that lists the cards of a photo")
    return photos


def read_photos(recogniser: Recogniser, photos: list[LabelledPhoto]) -> list[PhotoResult]:
    results = []
    for photo in tqdm(photos, "Reading photos", leave=False, disable=None):
        reading = recogniser.read(load_picture(photo.file))
        things = reading.face_down + reading.jokers if photo.empty else 0
        read = frozenset(reading.cards)
        results.append(PhotoResult(photo.source, photo.file.name, photo.cards, read, things))
    return results


def _listed(file: Path) -> Iterator[LabelledPhoto]:
    try:
        for name, labels in json.loads(file.read_bytes())["images"].items():
            if "cards" in labels:
                cards = frozenset(map(Card.parse, labels["cards"]))
                empty = "no-cards" in labels.get("tags", ())
                yield LabelledPhoto(file.resolve().parent.name, file.parent / name, cards, empty)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{file} is not a list of images and their cards: {error}") from None
