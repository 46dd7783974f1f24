"""Decides which card each index belongs to, knowing that a deck holds each card once."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, permutations
from statistics import median

import numpy as np

from companion.game.cards import DECK, Card
from companion.vision.models.detections import Corner, Vector

# The chance at which a card counts as read.
_SURE = 0.75
# What it takes instead for a faint find, since print and court art can look like an index. It also
# takes this to believe in a second copy of a card, or in a card where another's corner should be.
_CERTAIN = 0.98
_FAINT_SCORE = 0.35
# A card that lies elsewhere is this much less likely to be here too.
_SECOND_COPY = 0.03
# An index that the finder and the reader both believe in, but that has no name, is an unread card.
_UNREAD_SCORE = 0.45
_UNREAD_CHANCE = 0.5
# Two indices that point to centres this near, in card lengths, may be corners of one card.
_SAME_CENTRE = 0.24
# How far down a card its other end may lie, in the lengths that its indices suggest.
_CARD = 1.3
_LONG_CARD = 1.8
# Indices this near, in card lengths, cannot be two corners of one card.
_SAME_CORNER = 0.35
# One deck's indices are alike. Even in a slanting view, neighbours differ by less than this factor.
_SIZE_FACTOR = 1.65
_UNIT_CARD = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (0.7, 1)


@dataclass(frozen=True, eq=False)
class LocatedCard:
    """One piece of cardboard, and its corners, the clearest first. `card` is None if unread."""

    card: Card | None
    confidence: float
    corners: list[Corner]

    @cached_property
    def diagonal(self) -> tuple[Corner, Corner] | None:
        """Two opposite corners, if both show: then the card's place is known exactly."""
        for number, first in enumerate(self.corners):
            for second in self.corners[number + 1 :]:
                across, along = first.offset_of(second)
                if first.down @ second.down < 0 and abs(across) > 0.33 * along:
                    return first, second
        return None

    @cached_property
    def centre(self) -> Vector:
        if self.diagonal:
            return np.asarray((self.diagonal[0].middle + self.diagonal[1].middle) / 2)
        first, *others = self.corners
        for other in others:
            if first.down @ other.down > 0 and abs(first.offset_of(other)[0]) > 0.3:
                along = (first.card_centre - first.middle) @ first.down
                return np.asarray((first.middle + other.middle) / 2 + along * first.down)
        # With indices in four corners, the finder can take a right-hand one for a left-hand one.
        agreeing = [c.card_centre for c in self.corners if first.centre_gap(c) < 2 * _SAME_CENTRE]
        return np.asarray(sum(agreeing) / len(agreeing))

    @cached_property
    def length(self) -> float:
        return self.corners[0].length_from(self.centre)

    @cached_property
    def outline(self) -> Vector:
        """(4, 2), around the card."""
        down = self.corners[0].down
        if self.diagonal:
            down = (self.diagonal[0].down - self.diagonal[1].down) / 2
        axes = np.array([(down[1], -down[0]), down]) * self.length / 2
        return np.asarray(self.centre + _UNIT_CARD @ axes)


def settle(corners: list[Corner]) -> list[LocatedCard]:
    """The surest indices are settled first, and help with the doubtful ones."""
    known: dict[int, list[LocatedCard]] = {}
    unread = []
    four_index = False
    corners = _without_borrowed_suits(_seconded(_of_one_size(corners)))
    for corner in sorted(corners, key=lambda corner: -corner.confidence):
        likeliest, faint = int(corner.odds.argmax()), corner.score < _FAINT_SCORE
        if owner := next(
            (c for c in known.get(likeliest, ()) if _fits(c, corner, four_index)), None
        ):
            if not faint:
                four_index |= bool(owner.corners[0].down @ corner.down > 0)
                owner.corners.append(corner)
            continue
        odds = corner.odds
        if corner.confidence < _CERTAIN or faint:
            if any(_is_spare_corner(c, corner, corners) for c in chain(*known.values())):
                continue
            rivals = [n for n in known if odds[n] > 1e-4]
            fitting = [n for n in rivals if any(_fits(c, corner, four_index) for c in known[n])]
            odds = _given(corner, elsewhere=[n for n in rivals if n not in fitting])
        best = int(odds.argmax())
        new = best not in known or (corner.odds[best] >= _CERTAIN and not faint)
        if new and odds[best] >= (_CERTAIN if faint else _SURE):
            known.setdefault(best, []).append(LocatedCard(DECK[best], float(odds[best]), [corner]))
        elif corner.score > _UNREAD_SCORE and corner.index_chance > _UNREAD_CHANCE:
            unread.append(corner)
    read = [lying for copies in known.values() for lying in copies]
    unread = [one for one in unread if not any(_is_spare_corner(c, one, corners) for c in read)]
    disputed = _disputed(read)
    read = [lying for lying in read if lying not in disputed]
    unread += [lying.corners[0] for lying in disputed]
    return read + [LocatedCard(None, corner.confidence, [corner]) for corner in unread]


def _of_one_size(corners: list[Corner]) -> list[Corner]:
    """Drops what is plainly no index, and doubtful finds unlike their sure neighbours in size."""
    corners = [corner for corner in corners if corner.index_chance > _UNREAD_CHANCE / 2]
    sure = [c for c in corners if c.confidence >= _CERTAIN and c.score > _UNREAD_SCORE]
    if not sure:
        return corners
    middles, heights = np.array([c.middle for c in sure]), np.array([c.height for c in sure])

    def usual(corner: Corner) -> bool:
        nearest = np.argsort(np.hypot(*(middles - corner.middle).T))[:5]
        return bool(1 / _SIZE_FACTOR < corner.height / median(heights[nearest]) < _SIZE_FACTOR)

    return [corner for corner in corners if corner in sure or usual(corner)]


def _seconded(corners: list[Corner]) -> list[Corner]:
    """Where a card's two ends are each in doubt but agree, they are two witnesses."""
    doubtful = [corner for corner in corners if _UNREAD_CHANCE < corner.confidence < _CERTAIN]
    better = {}
    for one, other in permutations(doubtful, 2):
        if one.card == other.card and _are_ends_of_a_card(one, other):
            both = one.odds * other.odds
            neither = (1 - one.odds.sum()) * (1 - other.odds.sum())
            better[one] = replace(one, odds=both / (both.sum() + neither), nameless=0.0)
    return [better.get(corner, corner) for corner in corners]


def _without_borrowed_suits(corners: list[Corner]) -> list[Corner]:
    """The tip of a club reads as a spade. If that spade lies elsewhere, the other end decides."""
    sure = [corner for corner in corners if corner.confidence >= _SURE]
    borrowed: list[Corner] = []
    alike = defaultdict(list)
    for corner in sure:
        alike[corner.card.rank, corner.card.suit.is_red].append(corner)
    for same in alike.values():
        for whole, end in permutations(same, 2):
            if whole not in borrowed and end.card != whole.card and _are_ends_of_a_card(end, whole):
                twins = [c for c in same if c.card == end.card and c not in (end, *borrowed)]
                if twins and not any(_are_ends_of_a_card(end, twin) for twin in twins):
                    borrowed.append(end)
    return [corner for corner in corners if corner not in borrowed]


def _disputed(read: list[LocatedCard]) -> list[LocatedCard]:
    """Two ends of one card that agree on its suit alone: a rank is half hidden, but which?"""
    lone = {lying: lying.corners[0] for lying in read if len(lying.corners) == 1}
    return [
        lying
        for lying, end in lone.items()
        if any(end.card.suit is c.card.suit and _are_ends_of_a_card(end, c) for c in lone.values())
    ]


def _are_ends_of_a_card(one: Corner, other: Corner) -> bool:
    return bool(one.down @ other.down < -0.9 and one.centre_gap(other) < _SAME_CENTRE)


def _given(corner: Corner, elsewhere: list[int]) -> Vector:
    fewer = corner.odds.copy()
    fewer[elsewhere] *= _SECOND_COPY
    return np.asarray(fewer / (fewer.sum() + 1 - corner.odds.sum()))


def _fits(lying: LocatedCard, corner: Corner, four_index: bool) -> bool:
    """Whether an index lies where one of this card's could, with room for a slanting view."""
    first = lying.corners[0]
    (across, along), turn = first.offset_of(corner), first.down @ corner.down
    if turn < 0:
        # One card is likelier to be long, bent or propped up than to have a twin just beyond it.
        lone = all(first.down @ own.down > 0 for own in lying.corners)
        reach = _LONG_CARD if lone and corner.confidence >= _CERTAIN else _CARD
        return bool(turn < -0.7 and 0.25 < along < reach and abs(across) < 1.1)
    # Side by side, it is either the far corner of a four-index card or a neighbour in a fan.
    believed = corner.confidence >= _CERTAIN or four_index
    return bool(believed and turn > 0.7 and abs(along) < 0.35 and 0.25 < abs(across) < 0.9)


def _is_spare_corner(lying: LocatedCard, corner: Corner, corners: list[Corner]) -> bool:
    """Whether an index lies just where this card has a corner that is not accounted for.

    The far ends of a fan's lower cards peep out half hidden, and half an 8 reads as a 3.
    """
    first = lying.corners[0]
    if first.centre_gap(corner) >= _SAME_CENTRE:
        return False
    turn = first.down @ corner.down
    could_be = lying.card and corner.odds[DECK.index(lying.card)] > 1 - _CERTAIN
    # The card's own index may be there too, and less sure, so that it has not been settled yet.
    own = [
        *lying.corners,
        *(
            c
            for c in corners
            if c is not corner and c.card == lying.card and c.confidence > _UNREAD_CHANCE
        ),
    ]
    taken = any(math.hypot(*each.offset_of(corner)) < _SAME_CORNER for each in own)
    return bool((turn < -0.9 or (turn > 0.9 and could_be)) and not taken)
