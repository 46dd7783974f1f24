"""From detections to piles: the end of the road for one picture."""

from collections import Counter
from dataclasses import dataclass
from typing import TypeVar

import cv2
import numpy as np

from companion.game.cards import DECK, Card
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point, SeenCard
from companion.vision.models.detections import BACK_SIDE, Corner, Detections, Patch, Vector
from companion.vision.reading.grouping import Group, group
from companion.vision.reading.plane import Plane
from companion.vision.reading.settling import LocatedCard, settle
from companion.vision.reading.sight import Sight, carried_corners

# Chosen on composed tables, where clutter scores lower. A picture card can look like a joker.
_BACK_SCORE = 0.4
_JOKER_SCORE = 0.6
# It takes this score to accuse a pile of holding a joker. A weaker one only puts it in doubt.
_ACCUSING_SCORE = 0.85
# A patch's side, in lengths of the nearest cards. Outside this it is a book, a coaster or a motif.
_BACK_SIDES = (0.55, 1.9)
_JOKER_SIDES = (0.3, 1.5)
# A patch whose centre is this near a card's, in card lengths, is on that card.
_SAME_PLACE = 0.22
# On a face-up card, it takes this score to believe a patch over the card's own picture.
_OVER_A_FACE_SCORE = 0.75
# A card whose centre is this near a pile's outline, in card lengths, overlaps the pile.
_IN_THE_PILE = 0.3
# An unread index puts a pile in doubt if it has this chance of being a card not yet read there.
_ANOTHER_CARD = 0.6
# A rank is half hidden if this much more of it is blotted than of any other in its pile.
# Of 350 honest piles, on composed tables other than those measured, none reached 0.2.
_ODDLY_HIDDEN = 0.25

_Thing = TypeVar("_Thing", Patch, LocatedCard)


@dataclass(frozen=True, eq=False)
class FoundPile:
    """A pile, with the indices that it was read from, all in the picture's pixels.

    `size` is its cards' length on the plane, which is 1 unless they are held above the table.
    """

    pile: Pile
    corners: list[Corner]
    card_length_px: float
    size: float = 1.0


@dataclass(frozen=True)
class Reading:
    found: list[FoundPile]
    doubles: tuple[Card, ...]
    sight: Sight

    @property
    def piles(self) -> list[Pile]:
        return [found.pile for found in self.found]

    @property
    def cards(self) -> list[Card]:
        """Each face-up card once."""
        read = {seen.card for pile in self.piles for seen in pile.cards}
        return [card for card in DECK if card in read]

    @property
    def face_down(self) -> int:
        return sum(pile.face_down for pile in self.piles)

    @property
    def jokers(self) -> int:
        return sum(pile.jokers for pile in self.piles)


def interpret(detections: Detections, sight: Sight) -> Reading:
    """The detections are on the sight's plane, and the reading is in the picture's pixels."""
    plane = sight.plane
    settled = settle(detections.corners)
    read = [lying for lying in settled if lying.card]
    unread = [lying for lying in settled if not lying.card]
    backs = _believed(detections.backs, _BACK_SCORE, _BACK_SIDES, read)
    jokers = _believed(detections.jokers, _JOKER_SCORE, _JOKER_SIDES, read)
    found = []
    for grouped in group(np.array([card.outline for card in read]).reshape(-1, 4, 2)):
        cards = [read[member] for member in grouped.members]
        hull = cv2.convexHull(np.vstack([card.outline for card in cards]).astype(np.float32))
        length = float(np.mean([card.length for card in cards]))
        own_backs, backs = _split(backs, hull, 0)
        own_jokers, jokers = _split(jokers, hull, _IN_THE_PILE * length)
        nearby = _split(unread, hull, _IN_THE_PILE * length)[0]
        cards += [other for other in nearby if _is_another_card(other, cards)]
        outline = plane.to_picture(hull[:, 0])
        doubt = _doubt(cards, grouped, outline, plane.size_wh, has_back=bool(own_backs))
        centre = _point(plane.to_picture(np.mean([card.centre for card in cards], axis=0)))
        sure = sum(joker.score >= _ACCUSING_SCORE for joker in own_jokers)
        doubt = doubt or (Doubt.UNREAD if sure < len(own_jokers) else None)
        pile = Pile(centre, _points(outline), _seen(cards, plane, _card_px(plane, centre)), jokers=sure, doubt=doubt)
        found.append(_in_pixels(pile, [c for card in cards for c in card.corners], length, plane))
    found += [_alone(patch, plane, face_down=True) for patch in backs]
    found += [_alone(patch, plane, face_down=False) for patch in jokers]
    found.sort(key=lambda each: each.pile.centre)
    copies = Counter(lying.card for lying in read)
    return Reading(found, tuple(card for card in DECK if copies[card] > 1), sight)


def _is_another_card(unread: LocatedCard, cards: list[LocatedCard]) -> bool:
    """Or else it is a half-hidden corner of one of these, or a scrap of court art."""
    corner = unread.corners[0]
    one_of_these = sum(corner.odds[DECK.index(c.card)] for c in cards if c.card)
    return bool(corner.index_chance - one_of_these > _ANOTHER_CARD)


def _doubt(
    cards: list[LocatedCard], grouped: Group, hull: Vector, size_wh: tuple[int, int], has_back: bool
) -> Doubt | None:
    read = {card.card for card in cards if card.card}
    # Cards that merely lie side by side may be the tops of several squared piles.
    if grouped.crowded or (grouped.loose and len({card.rank for card in read}) > 1):
        return Doubt.CROWDED
    if has_back:
        return Doubt.BACK_SHOWING
    if len(read) < PILE_SIZE and (hull.min() < 0 or (hull.max(axis=0) > size_wh).any()):
        return Doubt.AT_EDGE
    return Doubt.UNREAD if len(read) < len(cards) or _one_is_half_hidden(cards) else None


def _one_is_half_hidden(cards: list[LocatedCard]) -> bool:
    """Half a Q under a fingertip reads as a sure 10. Four of a kind all print their rank alike."""
    *others, most = sorted(min(corner.hidden_share for corner in card.corners) for card in cards)
    return len(cards) == PILE_SIZE and most > others[-1] + _ODDLY_HIDDEN


def _seen(cards: list[LocatedCard], plane: Plane, card_px: float) -> tuple[SeenCard, ...]:
    clearest = {c.card: c for c in sorted(cards, key=lambda lying: lying.confidence) if c.card}
    places = plane.to_picture([lying.corners[0].middle for lying in clearest.values()])
    seen = [
        SeenCard(card, _point(at), lying.corners[0].height * card_px, lying.confidence)
        for (card, lying), at in zip(clearest.items(), places, strict=True)
    ]
    return tuple(sorted(seen, key=lambda each: DECK.index(each.card)))


def _believed(
    patches: list[Patch], min_score: float, sides: tuple[float, float], read: list[LocatedCard]
) -> list[Patch]:
    """Those that are sure enough, are the size of a card, and are not just a court card's art."""
    patches = [patch for patch in patches if patch.score >= min_score]
    if not read:
        return patches
    centres, lengths = np.array([c.centre for c in read]), np.array([c.length for c in read])
    believed = []
    for patch in patches:
        distances = np.hypot(*(centres - patch.centre).T)
        length = float(np.median(lengths[np.argsort(distances)[:5]]))
        beneath = [read[n] for n in np.flatnonzero(distances < _SAME_PLACE * length)]
        a_face = beneath and (patch.score < _OVER_A_FACE_SCORE or any(c.diagonal for c in beneath))
        if sides[0] < patch.side / length < sides[1] and not a_face:
            believed.append(patch)
    return believed


def _split(things: list[_Thing], hull: Vector, margin: float) -> tuple[list[_Thing], list[_Thing]]:
    """Those in a pile, and the rest."""
    inside = [t for t in things if cv2.pointPolygonTest(hull, _point(t.centre), True) > -margin]
    return inside, [thing for thing in things if thing not in inside]


def _alone(patch: Patch, plane: Plane, *, face_down: bool) -> FoundPile:
    centre, outline = plane.to_picture(patch.centre), plane.to_picture(patch.corners)
    pile = Pile(_point(centre), _points(outline), face_down=face_down, jokers=int(not face_down))
    return _in_pixels(pile, [], patch.side / BACK_SIDE, plane)


def _in_pixels(pile: Pile, corners: list[Corner], size: float, plane: Plane) -> FoundPile:
    length_px = size * _card_px(plane, pile.centre)
    return FoundPile(pile, carried_corners(corners, plane.inverse), length_px, size)


def _card_px(plane: Plane, at: Point) -> float:
    """Midway between the coarsest way and the finest."""
    return float(np.sqrt(plane.card_px(at).prod()))


def _point(vector: Vector) -> Point:
    return float(vector[0]), float(vector[1])


def _points(vectors: Vector) -> tuple[Point, ...]:
    return tuple(map(_point, vectors))
