"""From detections to piles: the end of the road for one picture."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress, pairwise
from statistics import fmean, median

import cv2
import numpy as np

from companion.game.cards import DECK, Card
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point, SeenCard
from companion.vision.models.detections import Corner, Detections, Patch, Vector, one_at_each_place
from companion.vision.reading.certainty import (
    is_readable,
    one_is_half_hidden,
    without_guesses,
    without_weak_accusers,
)
from companion.vision.reading.elimination import by_elimination
from companion.vision.reading.grouping import Group, group
from companion.vision.reading.plane import Plane
from companion.vision.reading.plane_fitting import size_of_back
from companion.vision.reading.settling import LocatedCard, settle
from companion.vision.reading.sight import Sight, carried_corners

# Chosen on composed tables, where clutter scores lower. A picture card can look like a joker.
_BACK_SCORE = 0.4
_JOKER_SCORE = 0.6
_FACE_SCORE = 0.4
# It takes this score to accuse a pile of holding a joker. A weaker one only puts it in doubt.
_ACCUSING_SCORE = 0.85
# A patch's side, in lengths of the nearest cards. Outside this it is a book, a coaster or a motif.
_PATCH_SIDES = (0.55, 1.9)
# Nothing lies on a card that shows both ends, within this many card lengths of its centre.
_ON_THE_CARD = 0.33
# A card that lay this near another's centre would hide its index.
_SQUARELY_ON = 0.08
# A card whose centre is this near a pile's outline, in card lengths, overlaps the pile.
_IN_THE_PILE = 0.3
# An unread index puts a pile in doubt if it has this chance of being a card not yet read there.
_ANOTHER_CARD = 0.6
# Cards that look this many times as large as those that they overlap are held above them.
_NEARER_THE_LENS = 1.15
_DECK_ORDER = {card: number for number, card in enumerate(DECK)}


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
    """`cards` has each face-up card once, even if it is not sure enough to count in its pile."""

    found: list[FoundPile]
    doubles: tuple[Card, ...]
    sight: Sight
    cards: list[Card] = field(default_factory=list)

    @property
    def piles(self) -> list[Pile]:
        return [found.pile for found in self.found]

    @property
    def face_down(self) -> int:
        return sum(pile.face_down for pile in self.piles)

    @property
    def jokers(self) -> int:
        return sum(pile.jokers for pile in self.piles)


@dataclass(frozen=True)
class _Spread:
    """Cards that lie together on the plane. `size` is their length there."""

    cards: list[LocatedCard]
    hull: Vector
    size: float
    crowded: bool
    loose: bool


def interpret(detections: Detections, sight: Sight) -> Reading:
    """The detections are on the sight's plane, and the reading is in the picture's pixels."""
    return arranged(replace(detections, corners=by_elimination(detections.corners)), sight)


def arranged(detections: Detections, sight: Sight, *, parted: bool = False) -> Reading:
    """The same for a part of a table, whose indices have been through elimination with the rest.

    If `parted`, cards that only touch and cannot be four of a kind are given as several piles.
    """
    settled = settle(detections.corners)
    named = [lying for lying in settled if lying.card]
    backs = _believed(detections.backs, _BACK_SCORE, named)
    jokers = _believed(detections.jokers, _JOKER_SCORE, named)
    spreads = _spreads(named, sight, parted)
    strangers = _join_nearest([lying for lying in settled if not lying.card], spreads)
    # One unread index may be print on anything. Several together are a pile that cannot be read.
    spreads += [
        each for each in _spreads(strangers, sight) if len(each.cards) > 1 and not each.loose
    ]
    found = []
    for spread in spreads:
        own_backs, backs = _split(backs, spread.hull, 0)
        own_jokers, jokers = _split(jokers, spread.hull, _IN_THE_PILE * spread.size)
        found.append(_face_up(spread, own_jokers, sight, has_back=bool(own_backs)))
    found += [_alone(patch, sight.plane, face_down=True) for patch in backs]
    found += [_alone(patch, sight.plane, jokers=1) for patch in jokers]
    faces = _too_far_to_read(detections.faces, found, sight)
    found += [_alone(patch, sight.plane, doubt=Doubt.TOO_FAR) for patch in faces]
    found.sort(key=lambda each: each.pile.centre)
    copies = Counter(lying.card for lying in named)
    cards, doubles = ([card for card in DECK if copies[card] > n] for n in (0, 1))
    return Reading(found, tuple(doubles), sight, cards)


def _spreads(cards: list[LocatedCard], sight: Sight, parted: bool = False) -> list[_Spread]:
    def grouped(some: list[LocatedCard]) -> list[tuple[list[LocatedCard], Group]]:
        groups = group(np.array([card.outline for card in some])) if some else []
        groups = list(_parts(groups, some)) if parted else groups
        return [([some[member] for member in each.members], each) for each in groups]

    groups = grouped(cards)
    if held := [card for members, _ in groups for card in _held_over_the_rest(members, sight)]:
        groups = grouped(held) + grouped([card for card in cards if card not in held])
    return [
        _Spread(
            members,
            cv2.convexHull(np.vstack([card.outline for card in members]).astype(np.float32)),
            fmean(card.length for card in members),
            each.crowded,
            each.loose,
        )
        for members, each in groups
    ]


def _parts(groups: Iterable[Group], cards: list[LocatedCard]) -> Iterator[Group]:
    for each in groups:
        ranks = {card.rank for member in each.members if (card := cards[member].card)}
        yield from _parts(each.parts, cards) if each.parts and len(ranks) > 1 else [each]


def _held_over_the_rest(cards: list[LocatedCard], sight: Sight) -> list[LocatedCard]:
    """Of cards that overlap in the picture, those that are plainly nearer the lens."""
    sizes = [math.sqrt(card.length * card.corners[0].height / sight.index_height) for card in cards]
    ordered = sorted(sizes)
    for smaller, larger in pairwise(ordered[:-1]):
        if larger > _NEARER_THE_LENS * max(smaller, 1):
            return [card for card, size in zip(cards, sizes, strict=True) if size >= larger]
    return []


def _join_nearest(unread: list[LocatedCard], spreads: list[_Spread]) -> list[LocatedCard]:
    """Add each unread card to the pile that it lies in, and give back those that lie in none."""
    strangers = []
    for lying in unread:
        centre = _point(lying.centre)
        depths = [cv2.pointPolygonTest(each.hull, centre, True) / each.size for each in spreads]
        if max(depths, default=-math.inf) < -_IN_THE_PILE:
            strangers.append(lying)
        elif _is_another_card(lying, cards := spreads[int(np.argmax(depths))].cards):
            cards.append(lying)
    return strangers


def _face_up(spread: _Spread, jokers: list[Patch], sight: Sight, *, has_back: bool) -> FoundPile:
    plane = sight.plane
    cards = without_weak_accusers(without_guesses(spread.cards, sight), sight)
    centre = _point(plane.to_picture(np.mean([card.centre for card in cards], axis=0)))
    outline = plane.to_picture(spread.hull[:, 0])
    sure = sum(joker.score >= _ACCUSING_SCORE for joker in jokers)
    read = {card.card for card in cards if card.card}
    doubt = None
    # Cards that merely lie side by side may be the tops of several squared piles.
    if spread.crowded or (spread.loose and len({card.rank for card in read}) > 1):
        doubt = Doubt.CROWDED
    elif has_back:
        doubt = Doubt.BACK_SHOWING
    elif len(read) < PILE_SIZE and ((outline < 0) | (outline > plane.size_wh)).any():
        doubt = Doubt.AT_EDGE
    elif len(read) < len(cards) or one_is_half_hidden(cards, sight) or sure < len(jokers):
        doubt = Doubt.UNREAD
    short = doubt is Doubt.UNREAD or (doubt is None and 1 < len(read) < PILE_SIZE)
    if short and not is_readable(sight, np.array(centre))[0]:
        doubt = Doubt.TOO_FAR
    card_px = _card_px(plane, centre)
    pile = Pile(centre, _points(outline), _seen(cards, plane, card_px), jokers=sure, doubt=doubt)
    corners = carried_corners([c for card in cards for c in card.corners], plane.inverse)
    return FoundPile(pile, corners, spread.size * card_px, spread.size)


def _is_another_card(unread: LocatedCard, cards: list[LocatedCard]) -> bool:
    """Or else it is a half-hidden corner of one of these, or a scrap of court art."""
    corner = unread.corners[0]
    one_of_these = sum(corner.odds[_DECK_ORDER[c.card]] for c in cards if c.card)
    return bool(corner.index_chance - one_of_these > _ANOTHER_CARD)


def _seen(cards: list[LocatedCard], plane: Plane, card_px: float) -> tuple[SeenCard, ...]:
    clearest = {c.card: c for c in sorted(cards, key=lambda lying: lying.confidence) if c.card}
    places = plane.to_picture(np.reshape([c.corners[0].middle for c in clearest.values()], (-1, 2)))
    seen = [
        SeenCard(card, _point(at), lying.corners[0].height * card_px, lying.confidence)
        for (card, lying), at in zip(clearest.items(), places, strict=True)
    ]
    return tuple(sorted(seen, key=lambda each: _DECK_ORDER[each.card]))


def _believed(patches: list[Patch], min_score: float, read: list[LocatedCard]) -> list[Patch]:
    """One at each place: sure enough, the size of a card, and not just a court card's art."""
    patches = one_at_each_place(patches, min_score)
    if not (read and patches):
        return patches
    centres, lengths = np.array([c.centre for c in read]), np.array([c.length for c in read])
    reaches = np.array([_ON_THE_CARD if card.diagonal else _SQUARELY_ON for card in read])
    believed = []
    for patch in patches:
        distances = np.hypot(*(centres - patch.centre).T)
        length = median(lengths[np.argsort(distances)[:5]])
        is_its_art = (distances < reaches * length).any()
        if _PATCH_SIDES[0] < patch.side / length < _PATCH_SIDES[1] and not is_its_art:
            believed.append(patch)
    return believed


def _split(things: list[Patch], hull: Vector, margin: float) -> tuple[list[Patch], list[Patch]]:
    """Those in a pile, and the rest."""
    inside = [t for t in things if cv2.pointPolygonTest(hull, _point(t.centre), True) > -margin]
    return inside, [thing for thing in things if thing not in inside]


def _too_far_to_read(faces: list[Patch], found: list[FoundPile], sight: Sight) -> list[Patch]:
    """Face-up piles with no index found on them. Where one would have been, they are clutter."""
    plane = sight.plane
    faces = one_at_each_place(faces, _FACE_SCORE)
    pixels = plane.to_picture(np.reshape([patch.centre for patch in faces], (-1, 2)))
    if not (far := list(compress(faces, ~is_readable(sight, pixels)))):
        return []
    taken = [plane.to_table(each.pile.outline).astype(np.float32) for each in found]
    alone = []
    # The smallest first, since a larger one round it is the same cards, with their neighbours.
    for patch in sorted(far, key=lambda patch: patch.side):
        box = patch.corners.astype(np.float32)
        is_known = any(
            _split([patch], hull, 0)[0]
            or cv2.pointPolygonTest(box, _point(hull.mean(0)), False) > 0
            for hull in taken
        )
        if _PATCH_SIDES[0] < patch.side < _PATCH_SIDES[1] and not is_known:
            alone.append(patch)
            taken.append(box)
    return alone


def _alone(
    patch: Patch,
    plane: Plane,
    *,
    face_down: bool = False,
    jokers: int = 0,
    doubt: Doubt | None = None,
) -> FoundPile:
    centre, outline = plane.to_picture(patch.centre), plane.to_picture(patch.corners)
    pile = Pile(_point(centre), _points(outline), (), face_down, jokers, doubt)
    size = float(size_of_back(*(patch.xyxy[2:] - patch.xyxy[:2])))
    return FoundPile(pile, [], size * _card_px(plane, pile.centre), size)


def _card_px(plane: Plane, at: Point) -> float:
    """Midway between the coarsest way and the finest."""
    return float(np.sqrt(plane.card_px(at).prod()))


def _point(vector: Vector) -> Point:
    return float(vector[0]), float(vector[1])


def _points(vectors: Vector) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in vectors.tolist())
