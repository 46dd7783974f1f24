"""Finding the seats from a deal."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, combinations, pairwise, permutations, product

from companion.game.lineup import LineUp
from companion.game.piles import PILE_SIZE, Pile, Point
from companion.game.seating.seats import Seating, from_above, mean, nearest_order, spot_of
from companion.game.table import TableView

MAX_GROUP_STRETCH = 1.25
"""A side's piles may lie this many times farther apart than two sides do."""

MISDEAL_GROUP_STRETCH = 0.75
"""The same where the counts are one out, and so are no help in finding the groups."""

CLOCKWISE_BIAS = 0.3
"""In radians. With nobody at the bottom of the picture, the first name is the one to its left."""

Groups = list[list[Point]]


def seating_from_deal(view: TableView, line_up: LineUp, present: Seating) -> Seating | None:
    """Seats at the groups of a deal, each side keeping the group nearest its present seat.

    None unless the table is a deal, give or take one card and one pile, with its groups apart.
    """
    backs = [tracked.pile.centre for tracked in view.piles if tracked.pile.face_down]
    faces = [tracked.pile for tracked in view.piles if tracked.pile.cards]
    if sum(len(pile.cards) for pile in faces) < PILE_SIZE:
        unread = (t.pile for t in view.piles if t.pile.shows_a_face and not t.pile.cards)
        # The middle is in the midst of the piles. A white patch elsewhere may be anything.
        midst = mean(backs or [(0, 0)])
        faces += sorted(unread, key=lambda p: math.dist(p.centre, midst))[: PILE_SIZE - len(faces)]
    # Cards that lie side by side are one pile, and each has a place of its own.
    cards = [at for pile in faces for at in _places_in(pile)]
    # With a pile missing, one that lies face up is that pile, and the middle is out of sight.
    is_finished = len(faces) == 1 and len(backs) < sum(s.piles_needed for s in line_up.sides)
    is_countless = any(pile.is_partly_unread for pile in faces) and len(faces) <= PILE_SIZE + 1
    if is_finished or not (is_countless or len(cards) in (PILE_SIZE - 1, PILE_SIZE)):
        return None
    middle = mean(cards)
    pixel_of = dict(zip(map(from_above(middle, view), backs), backs, strict=True))
    groups = _groups(list(pixel_of), middle, [side.piles_needed for side in line_up.sides])
    if groups is None:
        return None
    if not present.placed:
        # In the picture as it is now: over a bare table, a hand can pass for the camera turning.
        (width, height), default = view.size_wh, Seating.default(len(groups), CLOCKWISE_BIAS)
        present = default.moved(lambda spot: spot_of((spot[0] * width, spot[1] * height), view))
    places = tuple(tuple(spot_of(pixel_of[point], view) for point in group) for group in groups)
    dealt = nearest_order(places, present.seats)
    spots = tuple(spot_of(card, view) for card in cards)
    return Seating(tuple(map(mean, dealt)), mean(spots), True, dealt, spots)


def _places_in(pile: Pile) -> list[Point]:
    """Its cards' corners, moved so that they lie round its centre."""
    corners = [seen.index_at for seen in pile.cards] or [pile.centre]
    (x, y), (mean_x, mean_y) = pile.centre, mean(corners)
    return [(x + corner[0] - mean_x, y + corner[1] - mean_y) for corner in corners]


def _groups(piles: list[Point], middle: Point, sizes: list[int]) -> Groups | None:
    """Cut the ring of piles round the middle into the tightest arcs, if they stand apart."""
    if abs(len(piles) - sum(sizes)) > 1:
        return None
    if len(sizes) == 1:
        return [piles]
    ring = sorted(piles, key=lambda p: math.atan2(p[1] - middle[1], p[0] - middle[0]))
    one_out = product(*(range(max(1, size - 1), size + 2) for size in sizes))
    # A thirteenth pile may be the deck's box, which lies anywhere.
    twelves = [list(some) for some in combinations(ring, sum(sizes))]
    for rings, choices, stretch in (
        (twelves, [tuple(sizes)], MAX_GROUP_STRETCH),
        ([ring], list(one_out), MISDEAL_GROUP_STRETCH),
    ):
        orders = sorted({order for choice in choices for order in permutations(choice)})
        cuts = (c for r in rings for o in orders if sum(o) == len(r) for c in _cuts(r, o))
        groups = min(cuts, key=_spread, default=None)
        if groups and _longest_link(groups) <= stretch * _narrowest_gap(groups):
            for spare in set(ring).difference(*groups):
                min(groups, key=lambda group: min(math.dist(spare, p) for p in group)).append(spare)
            return groups
    return None


def _cuts(ring: list[Point], sizes: Sequence[int]) -> Iterator[Groups]:
    """Each way to cut the ring into arcs of these sizes, the first holding its first point."""
    for back in range(sizes[0]):
        turned = ring[-back:] + ring[:-back]
        yield [turned[start:end] for start, end in pairwise([0, *accumulate(sizes)])]


def _spread(groups: Groups) -> float:
    return sum(sum(_links(group)) for group in groups)


def _longest_link(groups: Groups) -> float:
    return max((link for group in groups for link in _links(group)), default=0.0)


def _narrowest_gap(groups: Groups) -> float:
    pairs = combinations(groups, 2)
    return min(math.dist(p, q) for one, other in pairs for p in one for q in other)


def _links(points: Sequence[Point]) -> list[float]:
    """The edges of the shortest tree through the points, so that a long row counts as tight."""
    joined, rest, lengths = [points[0]], list(points[1:]), []
    while rest:
        length, nearest = min((math.dist(p, q), q) for p in joined for q in rest)
        rest.remove(nearest)
        joined.append(nearest)
        lengths.append(length)
    return lengths
