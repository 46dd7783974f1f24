"""Whose pile is whose, by where it lies now. The ledger remembers whose it was.

Place comes first: a pile belongs to the nearest seat, or to the middle. Where place leaves doubt,
the game's own counts settle it: the middle has four cards, and no side has more than it was dealt.
A pile's rank never decides whose it is.
"""

import math
from dataclasses import dataclass, replace

from companion.game.lineup import LineUp, Side
from companion.game.piles import PILE_SIZE, Point
from companion.game.seating.chart import Bearing, Chart
from companion.game.seating.seats import Seating, Spot, spot_of
from companion.game.table import TableView, TrackedPile

CORE_REACH = 0.5
"""Of the middle's zone. No player's pile lies this far in, so all that does is the middle's."""

SURPLUS_REACH = 1.6
"""Of the middle's zone. This far out, a side's one pile too many may be a stray middle card."""

CONTESTED_MARGIN = 0.15
"""Of the picture. A pile less than this much nearer to one seat than the next could be either's."""

NEUTRAL_MARGIN = 0.08
"""Of the picture. Two sides face each other across a strip this wide, which neither one uses."""

SAME_PLACE = 0.06
"""Of the picture, about a card's width: a pile put back this near is in the same place."""


@dataclass(frozen=True)
class Area:
    """The part of one view that belongs to a side, or to the middle."""

    piles: tuple[TrackedPile, ...] = ()
    covered: tuple[Point, ...] = ()

    @property
    def cards_up(self) -> int:
        return sum(len(tracked.pile.cards) for tracked in self.piles)

    @property
    def is_partly_unread(self) -> bool:
        return any(tracked.pile.is_partly_unread for tracked in self.piles)


@dataclass(frozen=True)
class SeatedTable:
    """A view shared out. `seats` is in the order of the line-up's sides."""

    view: TableView
    seats: tuple[Area, ...]
    middle: Area
    chart: Chart

    @property
    def at(self) -> float:
        return self.view.at


@dataclass
class _Placed:
    """A pile while it is being given out. `owner` is a side's index, or None for the middle."""

    tracked: TrackedPile
    spot: Spot
    bearing: Bearing
    owner: int | None

    @property
    def cards(self) -> int:
        return max(1, len(self.tracked.pile.cards))

    @property
    def reach(self) -> float:
        return self.bearing.reach

    def detour(self, side: int) -> float:
        return self.bearing.detour(side)


class PileOwners:
    """Shows each pile to its seat, and remembers where piles lay when the table was last full."""

    def __init__(self, line_up: LineUp, seating: Seating | None = None) -> None:
        self._sides = line_up.sides
        self._seating = seating or Seating.default(len(self._sides))
        self._places: list[tuple[Spot, int]] = []
        self._last: SeatedTable | None = None

    @property
    def seating(self) -> Seating:
        return self._seating

    @seating.setter
    def seating(self, seating: Seating) -> None:
        self._seating = seating
        self._places, self._last = [], None

    def seat(self, view: TableView) -> SeatedTable:
        if self._last and view.repeats(self._last.view):
            return replace(self._last, view=view)
        chart = Chart(self._seating, view)
        piles = [self._place(tracked, view, chart) for tracked in view.piles]
        piles.sort(key=lambda pile: pile.reach)
        self._fill_middle(piles)
        for side in self._sides:
            self._shed_surplus(side, piles, chart)
        if all(_count(piles, side) == side.piles_needed for side in self._sides):
            self._places = [(pile.spot, pile.owner) for pile in piles if pile.owner is not None]

        covered = [(point, possible_owners(chart.bearing(point))) for point in view.covered]
        piles.sort(key=lambda pile: pile.spot)

        def area(owner: int | None) -> Area:
            return Area(
                tuple(pile.tracked for pile in piles if pile.owner == owner),
                tuple(point for point, owners in covered if owner in owners),
            )

        seats = tuple(area(side.index) for side in self._sides)
        self._last = SeatedTable(view, seats, area(None), chart)
        return self._last

    def _place(self, tracked: TrackedPile, view: TableView, chart: Chart) -> _Placed:
        spot, bearing = spot_of(tracked.pile.centre, view), chart.bearing(tracked.pile.centre)
        pile = _Placed(tracked, spot, bearing, bearing.nearest)
        if self._places:
            place, side = min(self._places, key=lambda known: math.dist(known[0], spot))
            if math.dist(place, spot) < SAME_PLACE:
                pile.owner = side
        return pile

    def _fill_middle(self, piles: list[_Placed]) -> None:
        """Working outwards, the middle takes its core, and then what makes up its four cards."""
        cards = 0
        for pile in piles:
            if pile.reach > 1:
                break
            face_up = not pile.tracked.pile.face_down
            between_two = len(self._sides) == 2 and max(map(pile.detour, (0, 1))) < NEUTRAL_MARGIN
            fits = cards + pile.cards <= PILE_SIZE
            if pile.reach <= CORE_REACH or (face_up and (fits or between_two)):
                pile.owner = None
                cards += pile.cards if face_up else 0

    def _shed_surplus(self, side: Side, piles: list[_Placed], chart: Chart) -> None:
        """A side with too many gives up what could be the middle's, or a short neighbour's."""
        while _count(piles, side) > side.piles_needed:
            own = [pile for pile in piles if pile.owner == side.index]
            room = PILE_SIZE - sum(pile.cards for pile in piles if pile.owner is None)
            loose = (pile for pile in own if not chart.is_on_a_place(pile.bearing, side.index))
            if stray := next((pile for pile in loose if _could_be_middle(pile, room)), None):
                stray.owner = None
                continue
            short = [other for other in self._sides if _count(piles, other) < other.piles_needed]
            moves = [(pile, other.index) for pile in own for other in short]
            moves = [move for move in moves if _could_be_theirs(*move)]
            if not moves:
                return
            pile, neighbour = min(moves, key=lambda move: move[0].detour(move[1]))
            pile.owner = neighbour


def possible_owners(bearing: Bearing) -> list[int | None]:
    """Everyone whose pile could lie there."""
    owners: list[int | None] = [None] if bearing.reach <= 1 else []
    if bearing.reach > CORE_REACH:
        sides = range(len(bearing.distances))
        owners += [side for side in sides if bearing.detour(side) <= CONTESTED_MARGIN / 2]
    return owners


def _count(piles: list[_Placed], side: Side) -> int:
    """A back that a hand hides may be the very pile that has just been laid face up."""
    own = (pile.tracked for pile in piles if pile.owner == side.index)
    return sum(tracked.seen or not tracked.pile.face_down for tracked in own)


def _could_be_theirs(pile: _Placed, side: int) -> bool:
    """Not if it lies right on a place where another side was dealt one."""
    return pile.detour(side) < min(CONTESTED_MARGIN, 2 * min(pile.bearing.distances))


def _could_be_middle(pile: _Placed, room: int) -> bool:
    if pile.tracked.pile.face_down or pile.reach > SURPLUS_REACH:
        return False
    return pile.cards <= room or (pile.reach <= 1 and pile.cards < PILE_SIZE)
