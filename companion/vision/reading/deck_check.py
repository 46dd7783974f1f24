"""Checks a deck that is spread face up. One missing card can make a game unwinnable."""

from dataclasses import dataclass

from companion.game.cards import DECK, Card
from companion.vision.models.detections import Picture
from companion.vision.reading.recogniser import Recogniser


@dataclass(frozen=True)
class DeckCheck:
    missing: tuple[Card, ...]
    doubles: tuple[Card, ...]
    jokers: int

    @property
    def complete(self) -> bool:
        return not (self.missing or self.doubles or self.jokers)


def check_deck(recogniser: Recogniser, picture: Picture) -> DeckCheck:
    reading = recogniser.read(picture)
    present = set(reading.cards)
    return DeckCheck(tuple(c for c in DECK if c not in present), reading.doubles, reading.jokers)
