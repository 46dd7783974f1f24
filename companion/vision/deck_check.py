"""Checks a deck that is spread face up. One missing card can make a game unwinnable."""

from dataclasses import dataclass

from companion.game.cards import DECK, Card
from companion.vision.reader import CardReader
from companion.vision.sightings import Picture


@dataclass(frozen=True)
class DeckCheck:
    missing: tuple[Card, ...]
    doubles: tuple[Card, ...]
    jokers: int

    @property
    def complete(self) -> bool:
        return not (self.missing or self.doubles or self.jokers)


def check_deck(reader: CardReader, picture: Picture) -> DeckCheck:
    reading = reader.read(picture)
    present = set(reading.cards)
    return DeckCheck(tuple(c for c in DECK if c not in present), reading.doubles, reading.jokers)
