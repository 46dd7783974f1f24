"""Where the sides sit, and finding that out from a deal."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, permutations

from companion.game.lineup import PILES_DEALT
from companion.game.piles import Point
from companion.game.table import TableView

Spot = tuple[float, float]
"""A place on the table, as fractions of the width and height of the camera's first frame."""

CENTRE: Spot = (0.5, 0.5)

SEAT_RADIUS = 0.35
"""Of the picture. Default seats are equally far from its centre, so they share it in sectors."""

MAX_GROUP_STRETCH = 1.25
"""A side's piles may lie this many times farther apart than two sides do. More is a misdeal."""


def spot_of(point: Point, view: TableView) -> Spot:
    """Where on the table a pixel of this view lies, however the camera has been bumped."""
    a, b, c, d, e, f = view.drift
    x, y, determinant = point[0] - c, point[1] - f, a * e - b * d
    width, height = view.size_wh
    return (e * x - b * y) / determinant / width, (a * y - d * x) / determinant / height


def point_of(spot: Spot, view: TableView) -> Point:
    """The pixel of this view that shows a place on the table."""
    a, b, c, d, e, f = view.drift
    x, y = spot[0] * view.size_wh[0], spot[1] * view.size_wh[1]
    return a * x + b * y + c, d * x + e * y + f


@dataclass(frozen=True)
class Seating:
    """A seat for each side, and the middle. `placed` is false until they leave the defaults."""

    seats: tuple[Spot, ...]
    middle: Spot = CENTRE
    placed: bool = False

    @classmethod
    def default(cls, sides: int) -> "Seating":
        """Clockwise from the bottom of the picture."""
        turns = (math.tau * index / sides for index in range(sides))
        return cls(
            tuple((0.5 - SEAT_RADIUS * math.sin(t), 0.5 + SEAT_RADIUS * math.cos(t)) for t in turns)
        )

    def with_seat(self, side: int, spot: Spot) -> "Seating":
        seats = (*self.seats[:side], spot, *self.seats[side + 1 :])
        return replace(self, seats=seats, placed=True)

    def with_middle(self, spot: Spot) -> "Seating":
        return replace(self, middle=spot, placed=True)

    def as_seen_in(self, view: TableView) -> "Seating":
        """The same places as fractions of this view, for drawing or as a new first frame."""

        def moved(spot: Spot) -> Spot:
            x, y = point_of(spot, view)
            return x / view.size_wh[0], y / view.size_wh[1]

        return replace(self, seats=tuple(map(moved, self.seats)), middle=moved(self.middle))


def seating_from_deal(view: TableView, present: Seating) -> Seating | None:
    """Seats at the groups of a whole deal, each side keeping the group nearest its present seat.

    None unless the table shows twelve face-down piles in equal groups, and cards face up.
    """
    backs = [tracked.pile.centre for tracked in view.piles if tracked.pile.face_down]
    faces = [tracked.pile.centre for tracked in view.piles if tracked.pile.cards]
    if len(backs) != PILES_DEALT or not faces:
        return None
    middle = _mean(faces)
    groups = _equal_groups(backs, middle, len(present.seats))
    if groups is None:
        return None
    seats = min(
        permutations(spot_of(_mean(group), view) for group in groups),
        key=lambda order: sum(
            math.dist(new, old) ** 2 for new, old in zip(order, present.seats, strict=True)
        ),
    )
    return Seating(seats, spot_of(middle, view), placed=True)


def _equal_groups(piles: list[Point], middle: Point, count: int) -> list[list[Point]] | None:
    """Cut the ring of piles round the middle into the tightest equal arcs, if they stand apart."""
    ring = sorted(piles, key=lambda p: math.atan2(p[1] - middle[1], p[0] - middle[0]))
    size = len(ring) // count
    turned = (ring[start:] + ring[:start] for start in range(size))
    cuts = ([order[i : i + size] for i in range(0, len(order), size)] for order in turned)
    groups = min(cuts, key=lambda cut: sum(sum(_links(group)) for group in cut))
    longest_link = max(max(_links(group)) for group in groups)
    narrowest_gap = min(
        math.dist(p, q) for one, other in combinations(groups, 2) for p in one for q in other
    )
    return groups if longest_link <= MAX_GROUP_STRETCH * narrowest_gap else None


def _links(points: Sequence[Point]) -> list[float]:
    """The edges of the shortest tree through the points, so that a long row counts as tight."""
    joined, rest, lengths = [points[0]], list(points[1:]), []
    while rest:
        length, nearest = min((math.dist(p, q), q) for p in joined for q in rest)
        rest.remove(nearest)
        joined.append(nearest)
        lengths.append(length)
    return lengths


def _mean(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
