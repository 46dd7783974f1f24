"""What one frame shows the ledger: cards that lie together, and hands that could hide some."""

from dataclasses import dataclass, replace
from functools import cached_property

from companion.game.cards import Card, Rank
from companion.game.ledger.tally import lies_on
from companion.game.piles import PILE_SIZE, Doubt, Pile, Point
from companion.game.seating.ownership import SeatedTable
from companion.game.table import TrackedPile

HIDING_SAMPLES = 3
"""A card covers six or more of a view's `covered` samples, so fewer than this hide no pile."""


@dataclass(frozen=True)
class Group:
    """Cards that touch: a pile, or piles and strays pushed together. `seat` is where they lie."""

    tracked: TrackedPile
    seat: int | None
    held: bool = False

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
    lying = [Group(tracked, seat) for seat, area in areas for tracked in area.piles]
    return lying + [Group(tracked, None, held=True) for tracked in table.view.held]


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
