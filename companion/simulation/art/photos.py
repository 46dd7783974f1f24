"""Real photos of cards on real tables, each card with a box round it."""

import json
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.errors import InputError
from companion.game.cards import Card
from companion.media.pictures import load_picture
from companion.simulation.art.paint import Pixels, Points, Rng, ellipse_points, polygon, resized

# A box round a card that lies at an average angle is this many card lengths on a side.
_BOX_SIDE = 1.05
# Whatever its angle, the card fills the ellipse that is this share of its box.
_SURELY_CARD = 0.62
_KEPT_CARD_PX = 110


@dataclass(frozen=True, eq=False)
class LabelledPhoto:
    """`boxes` is (n, 2, 2), round whole cards. A card is None if its suit was not labelled."""

    file: Path
    boxes: Points
    cards: tuple[Card | None, ...]


@dataclass(frozen=True, eq=False)
class BoxedPhoto:
    """`cards` is 255 where there surely is one, and 128 in the rest of its box."""

    picture: Pixels
    cards: Pixels

    def piece(self, rng: Rng, side_px: int, card_px: float) -> "BoxedPhoto":
        """A square of it at any angle, mirrored as often as it takes, with cards this long."""
        scale = card_px / _KEPT_CARD_PX
        size = np.multiply(self.cards.shape[::-1], scale)
        picture, cards = (resized(each, *size) for each in (self.picture, self.cards))
        matrix = cv2.getRotationMatrix2D((size / 2).tolist(), rng.uniform(0, 360), 1)
        shift = side_px / 2 - size / 2 + rng.normal(0, 0.2, 2) * size
        matrix = np.column_stack([matrix[:, :2], matrix[:, 2] + shift])
        picture, cards = (
            cv2.warpAffine(each, matrix, (side_px, side_px), borderMode=cv2.BORDER_REFLECT)
            for each in (picture, cards)
        )
        return BoxedPhoto(picture, cards)


def photos_with_boxes(folder: Path) -> list[LabelledPhoto]:
    """Those in the labels.json files below a folder whose boxes are round whole cards."""
    photos = []
    for file in sorted(folder.rglob("labels.json")):
        try:
            for name, labels in json.loads(file.read_bytes())["images"].items():
                boxes = labels.get("boxes", ())
                if boxes and all(box["kind"] == "card" for box in boxes):
                    corners = np.array([box["xyxy"] for box in boxes], float).reshape(-1, 2, 2)
                    cards = (Card.parse(box["card"]) if "card" in box else None for box in boxes)
                    photos.append(LabelledPhoto(file.parent / name, corners, tuple(cards)))
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{file} is not a list of images and their boxes: {error}") from None
    if not photos:
        raise InputError(f"{folder} has no labels.json with boxes round whole cards")
    return photos


def boxed(photo: LabelledPhoto) -> BoxedPhoto:
    picture, boxes = load_picture(photo.file), photo.boxes
    sides = boxes[:, 1] - boxes[:, 0]
    scale = _KEPT_CARD_PX * _BOX_SIDE / np.sqrt(sides.prod(axis=1)).max()
    picture = resized(picture, picture.shape[1] * scale, picture.shape[0] * scale)
    cards = np.zeros(picture.shape[:2], np.uint8)
    for low, high in boxes * scale:
        cv2.rectangle(cards, (low - 3).astype(int), (high + 3).astype(int), (128,), -1)
    for (x, y), (wide, tall) in zip(boxes.mean(axis=1) * scale, sides * scale / 2, strict=True):
        polygon(cards, ellipse_points(x, y, wide * _SURELY_CARD, tall * _SURELY_CARD), (255,))
    return BoxedPhoto(picture, cards)
