"""What one frame shows the ledger: cards that lie together, and hands that could hide some."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from companion.game.cards import Card, Rank
from companion.game.ledger.tally import KnownPile, lies_on
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point, SeenCard
from companion.game.seating.ownership import SeatedTable
from companion.game.table import TableView, TrackedPile

HIDING_SAMPLES = 3
"""A card covers six or more of a view's `covered` samples, so fewer than this hide no pile."""


@dataclass(frozen=True)
class Group:
    """Cards that touch: a pile, or piles and strays pushed together. `seat` is where they lie."""

    tracked: TrackedPile
    seat: int | None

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
    return [Group(tracked, seat) for seat, area in areas for tracked in area.piles]


def fans_in(view: TableView, known: Iterable[KnownPile]) -> list[Group]:
    """What is held up to the lens."""
    on_table = [seen for each in known if each.is_on_table for seen in each.pile.cards]
    return [Group(_in_the_air(tracked, on_table), None) for tracked in view.held if tracked.seen]


def is_out_of_hand(pile: Pile, view: TableView) -> bool:
    """Whether the picture shows all of it, and no hand on it."""
    width, height = view.size_wh
    is_whole = all(0 <= x <= width and 0 <= y <= height for x, y in pile.outline)
    return is_whole and not any(lies_on(point, pile) for point in view.covered)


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
        self._covered_since: dict[Point, float] = {}

    def observe(self, table: SeatedTable) -> tuple[float | None, ...]:
        """For each side, since when room for a pile has been hidden, away from the known ones."""
        since = {point: self._covered_since.get(point, table.at) for point in table.view.covered}
        self._covered_since = since
        answers = []
        for seat in table.seats:
            free = (p for p in seat.covered if not any(lies_on(p, t.pile) for t in seat.piles))
            times = sorted(since[point] for point in free)
            answers.append(times[HIDING_SAMPLES - 1] if len(times) >= HIDING_SAMPLES else None)
        return tuple(answers)
