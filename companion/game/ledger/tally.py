"""The ledger as it stands after one frame."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from companion.game.cards import Card, Rank
from companion.game.piles import PILE_SIZE, Pile, Point


class Lies(Enum):
    IN_VIEW = "in view"
    HELD = "held up to the lens"
    HIDDEN = "hidden"
    STACKED = "under another pile"
    AWAY = "away"
    """Its place is bare: it has been lifted, or slid out of sight."""


@dataclass(frozen=True)
class KnownPile:
    """One pile, or one loose card, for as long as it can be followed. Its `id` is never reused.

    `owner` is a side's index, or None for the middle and for cards held up by nobody known.
    `pile` is how it last looked, with only the cards that were read beyond doubt in two looks.
    `shown` has every such card that it has shown since it was last of mixed ranks.
    It came to its place after `not_up_at`, and by `first_seen`. Until then a hand had covered
    the place since `hidden_from`, if one had.
    """

    id: int
    owner: int | None
    lies: Lies
    pile: Pile
    first_seen: float
    not_up_at: float | None = None
    hidden_from: float | None = None
    shown: frozenset[Card] = frozenset()
    proven: Rank | None = None
    laid: bool = False
    """It has been seen at this place out of any hand."""
    settled: bool = False
    """It has been laid, and has lain long enough to be more than a discard."""
    stray: bool = False
    """A single card that came to lie against another pile."""
    doubled: frozenset[Card] = frozenset()
    """Its cards that were seen in two places at once, so that one reading is wrong."""
    covers: tuple[int, float] | None = None
    """The pile whose place it took, and when that was last seen there."""
    across: float = 0.0
    """Puts a side's piles in order, from its players' left."""
    astride: frozenset[Card] = frozenset()
    """Its cards that lie where they may be a neighbour's, or the middle's."""
    rival_lost: Pile | None = None
    """Another side's unread pile that went as this one came, and whose place is still bare."""

    @cached_property
    def cards(self) -> frozenset[Card]:
        return frozenset(seen.card for seen in self.pile.cards)

    @cached_property
    def rank(self) -> Rank | None:
        """None unless it shows one rank and no other."""
        ranks = {seen.card.rank for seen in self.pile.cards}
        return ranks.pop() if len(ranks) == 1 else None

    @property
    def is_seen(self) -> bool:
        return self.lies in (Lies.IN_VIEW, Lies.HELD)

    @property
    def is_on_table(self) -> bool:
        """Where it was last seen lying, as far as anyone knows."""
        return self.lies in (Lies.IN_VIEW, Lies.HIDDEN)

    @cached_property
    def could_be_finished(self) -> bool:
        """Face up, with nothing read in it that four of a kind would not have."""
        cards = len(self.pile.cards)
        is_glimpse = cards == 2 and self.pile.doubt is not None
        is_mixed = self.rank is None and 0 < cards <= PILE_SIZE and not is_glimpse
        return self.pile.shows_a_face and not (self.pile.jokers or self.stray or is_mixed)

    @property
    def is_finished(self) -> bool:
        """Proven, or laid squared like a finished pile."""
        is_laid = self.settled and self.rank is not None and self.lies is not Lies.AWAY
        return self.proven is not None or (is_laid and self.could_be_finished)


@dataclass(frozen=True)
class Tally:
    """A `blind` frame showed no table.

    `hiding_since` has, for each side, since when a hand has hidden room for a pile without a break.
    """

    at: float
    piles: tuple[KnownPile, ...]
    hiding_since: tuple[float | None, ...]
    blind: bool = False
    hand_in_middle: bool = False
    fan_held: bool = False

    def of(self, owner: int | None) -> list[KnownPile]:
        own = (known for known in self.piles if known.owner == owner)
        return sorted(own, key=lambda known: known.across)

    def finished(self, side: int) -> int:
        return sum(known.is_finished for known in self.piles if known.owner == side)

    def proven(self, side: int) -> int:
        return sum(known.proven is not None for known in self.piles if known.owner == side)

    @property
    def cards_in_middle(self) -> int:
        lying = (known for known in self.of(None) if known.lies is not Lies.HELD)
        return sum(len(known.pile.cards) for known in lying)


def radius(pile: Pile) -> float:
    return max((math.dist(pile.centre, corner) for corner in pile.outline), default=0.0)


def lies_on(point: Point, pile: Pile) -> bool:
    """Within its radius, which a low camera foreshortens."""
    (x, y), reach = pile.centre, radius(pile)
    if math.dist(point, pile.centre) >= reach:
        return False
    depth = min(reach, math.sqrt(2) * max(abs(corner[1] - y) for corner in pile.outline))
    return math.hypot((point[0] - x) * depth, (point[1] - y) * reach) <= depth * reach
