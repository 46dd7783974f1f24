"""Say which cards are in each photo."""

import argparse
from typing import TYPE_CHECKING

from companion.commands import Answer
from companion.commands._photos import add_photo_arguments, answer_photos

if TYPE_CHECKING:
    from companion.vision.reading.piles import Reading


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_photo_arguments(parser)


def run(args: argparse.Namespace) -> int:
    return answer_photos(args, _describe)


def _describe(reading: "Reading") -> Answer:
    cards = [str(card) for card in reading.cards]
    parts = [" ".join(cards)] if cards else []
    for count, thing in ((reading.face_down, "face-down pile"), (reading.jokers, "joker")):
        if count:
            parts.append(f"{count} {thing}{'s' * (count > 1)}")
    text = ", ".join(parts) or "no cards found. Move closer, or add light."
    fields = {"cards": cards, "face_down": reading.face_down, "jokers": reading.jokers}
    return Answer(fields | {"doubles": [str(card) for card in reading.doubles]}, text)
