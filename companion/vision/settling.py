"""Decides which card each index belongs to, knowing that a deck holds each card once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from companion.game.cards import DECK, Card
from companion.vision.sightings import Corner, Vector

# The chance at which a card counts as read.
_SURE = 0.7
# The chance that a faint find needs instead: print and court art can look like an index.
_SURE_OF_FAINT = 0.97
_FAINT_SCORE = 0.35
# Two readings of one card that are both this sure are a real double, from a second deck.
_CERTAIN = 0.98
# A card that lies elsewhere is this much less likely to be here too.
_SECOND_COPY = 0.03
# An index that the finder and the reader both believe in, but that has no name, is an unread card.
_UNREAD_SCORE = 0.45
_UNREAD_CHANCE = 0.5
# A doubtful index is another corner of a known card if it fits there and has this chance of it.
_COULD_BE = 0.02
_UNIT_CARD = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.7, 1)


@dataclass(eq=False)
class LyingCard:
    """One piece of cardboard, and its corners, the clearest first. `card` is None if unread."""

    card: Card | None
    confidence: float
    corners: list[Corner] = field(default_factory=list)

    @cached_property
    def diagonal(self) -> tuple[Corner, Corner] | None:
        """Two opposite corners, if both show: then the card's place is known exactly."""
        for first in self.corners:
            for second in self.corners:
                span = second.middle - first.middle
                aslant = abs(span @ first.down) < 0.95 * np.hypot(*span)
                if first.down @ second.down < 0 and aslant:
                    return first, second
        return None

    @cached_property
    def centre(self) -> Vector:
        if self.diagonal:
            return (self.diagonal[0].middle + self.diagonal[1].middle) / 2
        return np.asarray(np.mean([corner.card_centre for corner in self.corners], axis=0))

    @cached_property
    def length(self) -> float:
        first = self.corners[0]
        return (float(np.hypot(*(self.centre - first.middle))) + 0.65 * first.height) / 0.6

    @cached_property
    def outline(self) -> Vector:
        """(4, 2), around the card."""
        down = self.corners[0].down
        if self.diagonal:
            down = (self.diagonal[0].down - self.diagonal[1].down) / 2
        axes = np.array([(down[1], -down[0]), down]) * self.length / 2
        return np.asarray(self.centre + _UNIT_CARD @ axes)


def settle(corners: list[Corner]) -> list[LyingCard]:
    """The surest indices are settled first, and help with the doubtful ones."""
    known: dict[int, list[LyingCard]] = {}
    unread: list[Corner] = []
    for corner in sorted(corners, key=lambda corner: -float(corner.odds.max())):
        candidates = [int(n) for n in np.argsort(-corner.odds)[:4] if corner.odds[n] > _COULD_BE]
        if not candidates:
            continue
        odds = corner.odds.copy()
        owners = [
            lying
            for number in candidates
            for lying in known.get(number, ())
            if _one_card(lying, corner, strictly=number != candidates[0])
        ]
        likeliest = candidates[0]
        if owners and (owners[0].card == DECK[likeliest] or odds[likeliest] < _CERTAIN):
            if owners[0].card == DECK[likeliest] and corner.score > _FAINT_SCORE:
                owners[0].corners.append(corner)
            continue
        if odds[likeliest] < _CERTAIN or corner.score < _FAINT_SCORE:
            odds[list(known)] *= _SECOND_COPY
            odds /= odds.sum() + 1 - corner.odds.sum()
        best = int(odds.argmax())
        sure = odds[best] >= (_SURE if corner.score > _FAINT_SCORE else _SURE_OF_FAINT)
        if sure and (best not in known or corner.odds[best] >= _CERTAIN):
            known.setdefault(best, []).append(LyingCard(DECK[best], float(odds[best]), [corner]))
        elif corner.score > _UNREAD_SCORE and corner.odds.sum() > _UNREAD_CHANCE:
            unread.append(corner)
    read = [lying for copies in known.values() for lying in copies]
    return read + [LyingCard(None, float(corner.odds.max()), [corner]) for corner in unread]


def _one_card(lying: LyingCard, corner: Corner, *, strictly: bool) -> bool:
    """Whether an index could be on this card: lined up with it, and pointing to the same centre."""
    first = lying.corners[0]
    if np.hypot(*(first.middle - corner.middle)) < 0.6 * first.height:
        return not strictly
    length = (first.card_length + corner.card_length) / 2
    apart = float(np.hypot(*(first.card_centre - corner.card_centre))) / length
    return bool(abs(first.down @ corner.down) > 0.8 and apart < (0.14 if strictly else 0.7))
