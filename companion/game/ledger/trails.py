"""A side's pile, followed back through the places where it has lain."""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

from companion.game.cards import Card, Rank
from companion.game.piles import PILE_SIZE, Pile, Point, SeenCard
from companion.game.table import BEYOND_DOUBT, Lies, Sighting, TrackedPile

RAISING_S = 3.0
"""A pile is lifted, fanned and held up to the lens within this."""

PASSING_S = 0.5
"""A card that is carried past other cards can seem to lie among them for this long."""

SETTLES_S = 1.0
"""A card that is tossed down is taken up again, or seen to be the middle's, within this."""

# A fan goes from the table to the lens within this.
_LIFTING_S = 1.5


@dataclass(frozen=True)
class Whereabouts:
    """Where cards lay. `owner` is a side's index, or None for the middle.

    `by_the_middle` is for cards that lie where the middle's may. Piles that touch are one heap,
    some of whose cards may lie `beyond` its owner's part of the table. Cards are `astray` where
    the side was dealt none, and `on_a_place` right where it was dealt a pile. They
    `may_be_a_rivals` if a face left such a place of another side as they came.
    """

    owner: int | None
    by_the_middle: bool
    across: float
    beyond: frozenset[Card] = frozenset()
    astray: bool = False
    on_a_place: bool = False
    may_be_a_rivals: bool = False

    def may_be_the_middles_to(self, side: int) -> bool:
        """A middle that seems full leaves its outer cards to the nearest side."""
        return self.owner is None or (self.by_the_middle and self.owner != side)

    def has_strays(self, cards: Set[Card]) -> bool:
        """Whether these are single cards here, which may be the middle's."""
        return self.by_the_middle and len(cards) == len({card.rank for card in cards}) > 0


@dataclass(frozen=True, eq=False)
class Trail:
    """`stays` go from the first at its side to the latest. `before` is what it was made of.

    If it `slid` there, nobody knows from where.
    """

    id: int
    stays: tuple[TrackedPile, ...]
    owner: int
    place: Whereabouts
    before: TrackedPile | None
    slid: bool

    @property
    def first(self) -> TrackedPile:
        return self.stays[0]

    @property
    def now(self) -> TrackedPile:
        return self.stays[-1]

    @cached_property
    def rank(self) -> Rank | None:
        ranks = [stay.rank for stay in self.stays if stay.rank]
        return ranks[-1] if ranks and not self.now.mixed else None

    @cached_property
    def cards(self) -> frozenset[Card]:
        return frozenset(card for stay in self.stays for card in stay.sighted)

    @property
    def is_of_one_rank(self) -> bool:
        """Whether most that was read in it is of its rank, as is not so where piles touch."""
        return 2 * sum(card.rank is self.rank for card in self.cards) > len(self.cards)

    @cached_property
    def is_surely_read(self) -> bool:
        """Whether any card in it was read beyond doubt."""
        return any(s.seen.confidence >= BEYOND_DOUBT for stay in self.stays for s in stay.sightings)

    @property
    def is_face_up(self) -> bool:
        return not self.now.pile.face_down

    @property
    def could_be_finished(self) -> bool:
        return self.is_face_up and not (self.now.mixed or self.is_a_joker)

    @property
    def is_a_joker(self) -> bool:
        return bool(self.now.pile.jokers) and not self.cards

    @property
    def has_lain(self) -> bool:
        """Whether it was seen for longer than a patch of light or a passing card is."""
        return self.now.seen_at - self.first.since >= SETTLES_S

    @property
    def is_stray(self) -> bool:
        return self.place.has_strays(self.cards)

    @property
    def may_be_a_rivals(self) -> bool:
        """It slid from nobody knows where, or lies with a rival and no card says that it went."""
        is_with_a_rival = self.place.owner not in (None, self.owner)
        return self.slid or (is_with_a_rival and not self.first.sightings)

    @property
    def could_be_a_stack(self) -> bool:
        """Whether it has lain squared or unread, and so may have hidden another under it."""
        was_squared = any(len(stay.pile.cards) <= 1 for stay in self.stays)
        return self.is_face_up and was_squared and not self.is_a_joker

    def has(self, other: "Elsewhere", fans: Sequence[TrackedPile]) -> bool:
        """Whether that card was in this pile, whose four have been seen in these `fans`."""
        seen, among, ids = other.sighting, other.among, [stay.id for stay in self.stays]
        if among.id in ids:
            # It was not, if it stayed when the pile moved on.
            return not other.lay_apart_from(self.stays[ids.index(among.id) + 1 :], self.rank)
        if other.is_its_pile_in_a_hand:
            return True
        if other.place and (
            other.place.owner != self.owner or other.place.has_strays(among.sighted)
        ):
            return self._has_shown_there(seen.seen)
        # One card is all that shows of a squared pile, which may lie on another or under it.
        may_be_stacked = among.together or (other.place and seen.seen.card in self.cards)
        if among.rank is not self.rank and not may_be_stacked:
            return False
        if not other.lay_apart_from(self.stays, self.rank):
            return True
        own = (each for stay in (*self.stays, *fans) for each in stay.sightings)
        return other.place is None and any(
            each.seen.card == seen.seen.card and each.since <= seen.since for each in own
        )

    def _has_shown_there(self, seen: SeenCard) -> bool:
        """A card stays the pile's, though others come to touch it and all pass for one heap."""
        own = (s.seen for stay in self.stays for s in stay.sightings if s.seen.card == seen.card)
        return any(math.dist(each.index_at, seen.index_at) < seen.index_height_px for each in own)

    def has_become(self, other: "Trail") -> bool:
        """Whether all that was read in it has since been laid in that pile of the same side."""
        is_later = other.owner == self.owner and other.first.since > self.now.seen_at
        return is_later and bool(self.cards) and self.cards <= other.cards

    def was_lifted_for(self, fan: TrackedPile) -> bool:
        """Whether it left its place just before these cards showed in a hand."""
        gone = (stay for stay in self.stays if stay.lies is Lies.AWAY and stay.id in fan.lifted)
        return any(stay.seen_at > fan.since - RAISING_S for stay in gone)

    def is_settled(self, at: float) -> bool:
        return self.first.not_up_at is None or at - self.first.since >= SETTLES_S


@dataclass(frozen=True)
class Elsewhere:
    """A card that was seen in other cards than a pile's. `place` is None for a hand."""

    sighting: Sighting
    among: TrackedPile
    place: Whereabouts | None

    def lay_apart_from(self, stays: Sequence[TrackedPile], rank: Rank | None) -> bool:
        """Whether a pile of this rank had one of these stays in another place meanwhile.

        A wide fan can be read as two that touch, so cards of its rank are with it if they do.
        A card that has just gone with its pile may seem to be left behind, until a look says not.
        """
        cards = self.among.pile
        points = cards.centre, *(cards.outline if self.among.rank is rank else ())
        return any(
            stay.since < self.sighting.until - PASSING_S
            and self.sighting.since < stay.seen_at
            and not any(lies_on(point, stay.pile) for point in points)
            for stay in stays
        )

    def was_carried_past(self, fans: Sequence[TrackedPile]) -> bool:
        """Whether it showed for a moment over a finished pile, in which it had no place.

        Or over any cards, once its four were on their way to the lens in one of these `fans`.
        """
        seen, among = self.sighting, self.among
        is_extra = among.together is not None and among.rank is not seen.seen.card.rank
        is_raised = any(fan.since - _LIFTING_S < seen.since for fan in fans)
        return (is_extra or is_raised) and self._is_brief

    @property
    def is_a_flicker(self) -> bool:
        """Whether it was read in doubt, and only for a moment, where no card is free to take."""
        seen, place = self.sighting, self.place
        is_kept = place is not None and place.owner is not None and not place.by_the_middle
        return is_kept and self._is_brief and seen.seen.confidence < BEYOND_DOUBT

    @property
    def is_its_pile_in_a_hand(self) -> bool:
        """Whether it was held with most of its rank."""
        return self.place is None and self._alike >= PILE_SIZE - 1

    @property
    def is_alone_of_its_rank(self) -> bool:
        return self._alike == 1

    @property
    def _is_brief(self) -> bool:
        return self.sighting.until - self.sighting.since < PASSING_S

    @property
    def _alike(self) -> int:
        rank = self.sighting.seen.card.rank
        return sum(each.seen.card.rank is rank for each in self.among.sightings)


def trails_in(
    stays: Mapping[int, TrackedPile], places: Mapping[int, Whereabouts]
) -> Iterator[Trail]:
    """A pile keeps its owner wherever it slides, but one card in the middle is nobody's."""
    sources = {stay.came_from for stay in stays.values() if stay.id in places}
    taken: set[int] = set()
    for stay in stays.values():
        has_gone_on = stay.lies is Lies.AWAY and stay.id in sources
        if stay.id not in places or has_gone_on:
            continue
        trail, earlier = [stay], stays.get(stay.came_from or 0)
        while earlier and _is_same_pile(earlier, trail[0], places):
            trail.insert(0, earlier)
            earlier = stays.get(earlier.came_from or 0)
        place, owner = places[stay.id], places[trail[0].id].owner
        is_the_middles = place.owner is None and (len(stay.sightings) < 2 or not stay.rank)
        if owner is not None and not is_the_middles:
            # Several piles may have come out of one heap.
            taken.add(number := next(each.id for each in trail if each.id not in taken))
            yield Trail(number, tuple(trail), owner, place, earlier, _has_slid_in(trail, places))


def _has_slid_in(trail: Sequence[TrackedPile], places: Mapping[int, Whereabouts]) -> bool:
    """It takes a card to say where a slide began. Any other link between places is a guess."""
    guessed = (
        later
        for stay, later in pairwise(trail)
        if later.sighted.isdisjoint(stay.sighted) and not lies_on(later.pile.centre, stay.pile)
    )
    return any(stay.slid or places[stay.id].may_be_a_rivals for stay in (trail[0], *guessed))


def _is_same_pile(
    earlier: TrackedPile, later: TrackedPile, places: Mapping[int, Whereabouts]
) -> bool:
    place = places.get(earlier.id)
    if place is None or place.owner is None or earlier.mixed:
        return False
    # What was never read may have been a patch in the room, or cards on their way past.
    is_fleeting = earlier.seen_at - max(earlier.since, earlier.down_by) < PASSING_S
    is_nothing = not earlier.sightings and (place.astray or is_fleeting)
    is_a_pile = not (is_nothing or place.has_strays(earlier.sighted))
    return is_a_pile or lies_on(later.pile.centre, earlier.pile)


def radius(pile: Pile) -> float:
    return max(map(partial(math.dist, pile.centre), pile.outline), default=0.0)


def lies_on(point: Point, pile: Pile) -> bool:
    """Within its radius, which a low camera foreshortens."""
    (x, y), reach = pile.centre, radius(pile)
    if math.dist(point, pile.centre) >= reach:
        return False
    depth = min(reach, math.sqrt(2) * max(abs(corner[1] - y) for corner in pile.outline))
    return math.hypot((point[0] - x) * depth, (point[1] - y) * reach) <= depth * reach
