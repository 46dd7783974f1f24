"""What one frame shows the ledger: cards that lie together, and hands that could hide some."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from companion.game.cards import Card, Rank
from companion.game.ledger.tally import KnownPile, lies_on, radius
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point, SeenCard
from companion.game.seating.ownership import CORE_REACH, SeatedTable, possible_owners
from companion.game.table import TableView, TrackedPile

HIDING_SAMPLES = 3
"""A card covers six or more of a view's `covered` samples, so fewer than this hide no pile."""

EDGE_CLEARANCE = 0.05
"""Of a pile's radius. Any nearer to the picture's edge, a hand could hold it from outside."""

UNCOVERED_S = 0.6
"""A pile is found within this of being uncovered, and a hand's outline flickers for less."""


@dataclass(frozen=True)
class Group:
    """Cards that touch: a pile, or piles and strays pushed together. `seat` is where they lie."""

    tracked: TrackedPile
    seat: int | None
    astride: frozenset[Card] = frozenset()
    """Cards that may not be its seat's: outside it in a crowd, or alone by the middle."""

    @cached_property
    def cards(self) -> frozenset[Card]:
        """Those read beyond doubt in more than one look. The ledger believes no others."""
        read = frozenset(seen.card for seen in self.tracked.pile.cards)
        return read & self.tracked.confirmed

    @property
    def read(self) -> int:
        return len(self.tracked.pile.cards)

    def of_rank(self, rank: Rank | None) -> frozenset[Card]:
        return frozenset(card for card in self.cards if card.rank is rank)

    def whole(self) -> Pile:
        pile = self.tracked.pile
        doubt = Doubt.CROWDED if self.read > PILE_SIZE else pile.doubt
        return replace(
            pile,
            cards=tuple(seen for seen in pile.cards if seen.card in self.cards),
            jokers=pile.jokers if self.tracked.looks > 1 else 0,
            doubt=doubt or (Doubt.UNREAD if len(self.cards) < self.read else None),
        )

    def part(self, cards: frozenset[Card], doubt: Doubt | None) -> Pile:
        pile = self.tracked.pile
        own = tuple(seen for seen in pile.cards if seen.card in cards)
        return Pile(pile.centre, pile.outline, own, doubt=doubt)


def groups_in(table: SeatedTable) -> list[Group]:
    areas = [(None, table.middle), *enumerate(table.seats)]
    return [
        Group(tracked, seat, _astride(tracked.pile, seat, table))
        for seat, area in areas
        for tracked in area.piles
    ]


def _astride(pile: Pile, seat: int | None, table: SeatedTable) -> frozenset[Card]:
    if seat is not None and len(pile.cards) == 1:
        could_be_the_middles = None in possible_owners(table.chart.bearing(pile.centre))
        return frozenset(seen.card for seen in pile.cards if could_be_the_middles)
    crowd = pile.cards if pile.doubt is Doubt.CROWDED or len(pile.cards) > PILE_SIZE else ()
    return frozenset(
        seen.card
        for seen in crowd
        if seat not in possible_owners(table.chart.bearing(seen.index_at))
    )


def fans_in(view: TableView, known: Iterable[KnownPile]) -> list[Group]:
    """What is held up to the lens."""
    on_table = [seen for each in known if each.is_on_table for seen in each.pile.cards]
    return [Group(_in_the_air(tracked, on_table), None) for tracked in view.held if tracked.seen]


def is_out_of_hand(pile: Pile, view: TableView) -> bool:
    """Whether the picture shows all of it, and no hand on it."""
    width, height = view.size_wh
    clear = EDGE_CLEARANCE * radius(pile)
    is_whole = all(
        clear < x < width - clear and clear < y < height - clear for x, y in pile.outline
    )
    return is_whole and not any(lies_on(point, pile) for point in view.covered)


def is_hand_in_middle(table: SeatedTable) -> bool:
    middle = table.middle
    if middle.piles and all(tracked.seen for tracked in middle.piles):
        return False
    reaches = (table.chart.bearing(point).reach for point in middle.covered)
    return sum(reach <= CORE_REACH for reach in reaches) >= HIDING_SAMPLES


def _in_the_air(tracked: TrackedPile, on_table: list[SeenCard]) -> TrackedPile:
    """Less the cards that show past the fan, just where they were lying."""
    pile = tracked.pile
    cards = tuple(
        seen
        for seen in pile.cards
        if not any(
            old.card == seen.card and math.dist(old.index_at, seen.index_at) < old.index_height_px
            for old in on_table
        )
    )
    if cards == pile.cards:
        return tracked
    doubt = None if pile.doubt is Doubt.CROWDED else pile.doubt
    return replace(tracked, pile=replace(pile, cards=cards, doubt=doubt))


class Hiding:
    """A pile that nobody has seen can only lie where a hand has been ever since it was laid."""

    def __init__(self) -> None:
        self._covered: dict[Point, tuple[float, float]] = {}
        """Each sample that a hand has lately covered: from when, and until when."""

    def observe(self, table: SeatedTable) -> tuple[float | None, ...]:
        """For each side, since when room for a pile has been hidden, away from the known ones."""
        at, before = table.at, self._covered
        self._covered = {
            point: span for point, span in before.items() if at - span[1] <= UNCOVERED_S
        }
        for point in table.view.covered:
            self._covered[point] = self._covered.get(point, (at, at))[0], at
        return tuple(
            self._since(p for p in seat.covered if not any(lies_on(p, t.pile) for t in seat.piles))
            for seat in table.seats
        )

    def over(self, pile: Pile) -> float | None:
        """Since when this pile's place was hidden, if it has only just been uncovered.

        It is the middle that counts: a hand at the edge of a place hides no pile there.
        """
        on_it = [point for point in self._covered if lies_on(point, pile)]
        on_it.sort(key=lambda point: math.dist(point, pile.centre))
        return self._since(on_it[: HIDING_SAMPLES + 1])

    def _since(self, points: Iterable[Point]) -> float | None:
        times = sorted(self._covered[point][0] for point in points)
        return times[HIDING_SAMPLES - 1] if len(times) >= HIDING_SAMPLES else None
