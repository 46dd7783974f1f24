"""How far a point of one view is from each seat and from the middle, as if seen from above."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from companion.game.piles import Point
from companion.game.seating.seats import Places, Seating, Spot, from_above, point_of, spot_of
from companion.game.table import TableView

MIDDLE_HALF_SIZE = (0.24, 0.17)
"""Of the picture. The middle's zone holds a row a third of the picture wide, a little askew."""

PUT_BACK = 0.13
"""Of the picture's width, a card and a half. Players keep each pile this near a dealt place."""

ON_ITS_PLACE = PUT_BACK / 3
"""What lies this near a dealt place leaves no room there for another pile."""

STRETCH_LIMITS = (0.5, 1.9)
"""From a square table in a 9:16 picture to a square one in a 16:9 picture."""


@dataclass(frozen=True)
class Bearing:
    """`reach` is 0 at the middle's centre and 1 at its edge. `distances` are to each side."""

    reach: float
    distances: list[float]

    @property
    def nearest(self) -> int:
        return self.distances.index(min(self.distances))

    def detour(self, side: int) -> float:
        return self.distances[side] - min(self.distances)


class Chart:
    """After a deal, a side is wherever its piles were dealt. Before, it is its seat alone."""

    def __init__(self, seating: Seating, view: TableView) -> None:
        self._view, self._middle = view, seating.middle
        self._from_above = from_above(point_of(seating.middle, view), view)
        self._seats = self._all_flat(seating.seats) if seating.placed else seating.seats
        self._dealt = [self._all_flat(places) for places in seating.dealt]
        self._dealt_middle = self._all_flat(seating.dealt_middle)
        self._stretch = 1.0 if seating.placed else self._stretch_to_corners()

    def bearing(self, point: Point) -> Bearing:
        spot = self._flat(point)
        if self._dealt:
            distances = [self._to_nearest(spot, places) for places in self._dealt]
            to_middle = self._to_nearest(spot, self._dealt_middle)
            return Bearing(2 * to_middle / (to_middle + min(distances) or 1), distances)
        (x, y), (half_width, half_height) = self._middle, MIDDLE_HALF_SIZE
        stretched = x + (spot[0] - x) * self._stretch, spot[1]
        return Bearing(
            math.hypot((spot[0] - x) / half_width, (spot[1] - y) / half_height),
            [math.dist(stretched, seat) for seat in self._seats],
        )

    def sides_of(self, arms: Iterable[Point]) -> set[int]:
        """The sides that these points of some arms lie over, or all of them if none does."""
        sides = {bearing.nearest for bearing in map(self.bearing, arms) if bearing.reach > 1}
        return sides or set(range(len(self._seats)))

    def is_astray(self, bearing: Bearing, side: int) -> bool:
        """Whether it is known to be far from every place where the side was dealt a pile."""
        return bool(self._dealt) and bearing.distances[side] > PUT_BACK

    def is_on_a_place(self, bearing: Bearing, side: int) -> bool:
        return bool(self._dealt) and bearing.distances[side] < ON_ITS_PLACE

    def across(self, point: Point, side: int) -> float:
        """Grows towards the right hand of a player at this seat."""
        (x, y), (seat_x, seat_y) = self._flat(point), self._seats[side]
        return (self._middle[0] - seat_x) * (y - seat_y) - (self._middle[1] - seat_y) * (x - seat_x)

    def _flat(self, point: Point) -> Spot:
        return spot_of(self._from_above(point), self._view)

    def _all_flat(self, spots: Places) -> Places:
        return tuple(self._flat(point_of(spot, self._view)) for spot in spots)

    def _to_nearest(self, spot: Spot, places: Places) -> float:
        """In picture widths, whatever the direction."""
        width, height = self._view.size_wh
        return min(math.hypot(spot[0] - x, (spot[1] - y) * height / width) for x, y in places)

    def _stretch_to_corners(self) -> float:
        """How much to widen the table so that the default sectors meet at its own corners."""
        spots = [self._flat(tracked.pile.centre) for tracked in self._view.piles]
        if len(spots) < 2 * len(self._seats):
            return 1.0
        wide, tall = (max(abs(spot[i] - self._middle[i]) for spot in spots) for i in (0, 1))
        least, most = STRETCH_LIMITS
        return min(max(tall / wide, least), most) if wide else most
