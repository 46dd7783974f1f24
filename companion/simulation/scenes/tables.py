"""Whole James Bond tables: where the piles lie, and how a camera sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import ceil, cos, hypot, pi, sin

import cv2
import numpy as np

from companion.game.cards import Card, Rank, Suit
from companion.simulation.art.decks import Deck, Face, house_deck
from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Points, Rng, pick, project, resized
from companion.simulation.art.patterns import draw_back, draw_surface
from companion.simulation.scenes.cameras import (
    LENSES_DEG,
    MOST_TILT_FROM_ABOVE_DEG,
    Viewpoint,
    table_in_a_room,
    view_from,
)
from companion.simulation.scenes.canvas import Canvas, Finish
from companion.simulation.scenes.layouts import CARD_WIDTH, Pose, Shape, arrange, footprint
from companion.simulation.scenes.optics import Lens, Light

FULL_HD = (1920, 1080)
LOOK_ALIKES = (
    (Rank.SIX, Rank.NINE),
    (Rank.THREE, Rank.EIGHT),
    (Rank.NINE, Rank.SIX),
    (Rank.EIGHT, Rank.THREE),
    (Rank.FIVE, Rank.SIX),
    (Rank.ACE, Rank.FOUR),
    (Rank.QUEEN, Rank.TEN),
    (Rank.TWO, Rank.SEVEN),
)
TIDY_SHAPES = (Shape.FAN, Shape.FAN, Shape.FAN, Shape.ROW, Shape.COLUMN, Shape.STAIRS)

# A fan shows 14 mm of each card.
_STRIP = 27 / 170
# A pile that is pushed against another slides up to 13 mm over it.
_MOST_OVERLAP = 0.15
_BOTTOM_SIX = [(x, 2.1, 0.0) for x in (-4.4, -2.64, -0.88, 0.88, 2.64, 4.4)]
_BOTTOM_THREE = [(x, 2.1, 0.0) for x in (-1.85, 0.0, 1.85)]
_LEFT_THREE = [(-4.3, y, pi / 2) for y in (-1.85, 0.0, 1.85)]
_TOP_LEFT_FOUR = [(x, y, 0.7 * pi) for x, y in ((-1.2, -2.1), (-2.9, -2), (-4.6, -1.9), (-4, -0.2))]
_PLACES = {
    2: (_BOTTOM_SIX, [(-x, -y, pi) for x, y, _ in _BOTTOM_SIX]),
    3: (_BOTTOM_SIX[1:5], _TOP_LEFT_FOUR, [(-x, y, -turn) for x, y, turn in _TOP_LEFT_FOUR]),
    4: (
        _BOTTOM_THREE,
        _LEFT_THREE,
        [(-x, -y, pi) for x, y, _ in _BOTTOM_THREE],
        [(-x, -y, -turn) for x, y, turn in _LEFT_THREE],
    ),
}
# Left of a laptop, from near to far: two rows of three. Those on its right mirror them.
_LAPTOP_ROWS_X = (-1.25, -2.5)
_LAPTOP_PLACES_Y = (1.55, 0.0, -1.55)
# From a pile's place to its corner that is first to leave a laptop's picture.
_PILE_CORNER = (-0.62, 0.75)


def pile_places(sides: int) -> list[list[Pose]]:
    """For each side in the default seats, where its piles lie, facing it."""
    return [[Pose(*place) for place in seat] for seat in _PLACES[sides]]


def four_of(rank: Rank, rng: Rng) -> list[Card]:
    return [Card(rank, list(Suit)[n]) for n in rng.permutation(4)]


@dataclass(frozen=True, eq=False)
class LaidPile:
    """From the bottom card up. A pile with no cards named lies face down."""

    poses: tuple[Pose, ...]
    cards: tuple[Card, ...] = ()

    @property
    def centre(self) -> Points:
        return np.asarray(np.mean([(pose.x, pose.y) for pose in self.poses], axis=0))

    def moved(self, by: Points) -> "LaidPile":
        return replace(self, poses=tuple(pose.then(Pose(*by)) for pose in self.poses))

    def distance_to(self, other: "LaidPile") -> float:
        """Between their outlines, in card lengths. Below zero where they overlap."""
        hulls = [cv2.convexHull(footprint(p.poses).astype(np.float32)) for p in (self, other)]
        if cv2.intersectConvexConvex(hulls[0], hulls[1])[0] > 0:
            return -1.0
        return min(
            -cv2.pointPolygonTest(hull, corner.tolist(), True)
            for hull, facing in (hulls, hulls[::-1])
            for corner in facing[:, 0]
        )


@dataclass(frozen=True, eq=False)
class Setting:
    """A deck, a table, a lamp and a camera."""

    deck: Deck
    back: Pixels
    table: Pixels
    view: Points
    light: Light
    lens: Lens
    finish: Finish = Finish()  # noqa: RUF009  (it is frozen)
    viewpoint: Viewpoint = Viewpoint.ABOVE
    # How much of each card a tight fan shows, in card lengths. Other fans show every index.
    tight_strip: float | None = None

    @classmethod
    def house(
        cls, rng: Rng, size_wh: tuple[int, int] = FULL_HD, viewpoint: Viewpoint = Viewpoint.ABOVE
    ) -> "Setting":
        """The project's own deck on green felt, well lit."""
        felt, view = draw_surface(rng, size_wh, (72, 112, 44)), view_from(viewpoint, size_wh)
        back, light = draw_back(rng), Light.any(rng, 0.25)
        table = table_in_a_room(felt, view, viewpoint, rng)
        return cls(house_deck(), back, table, view, light, Lens(), viewpoint=viewpoint)

    @classmethod
    def any(
        cls,
        art: Art,
        rng: Rng,
        size_wh: tuple[int, int] = FULL_HD,
        viewpoint: Viewpoint = Viewpoint.ABOVE,
    ) -> "Setting":
        """One of the art's printed decks as it is, through any lens, in uneven light and noise."""
        deck = pick(rng, art.decks) if art.decks else house_deck(int(rng.integers(1, 2**31)))
        if viewpoint is Viewpoint.ABOVE:
            tilt_deg = rng.uniform(0, MOST_TILT_FROM_ABOVE_DEG)
            view = view_from(viewpoint, size_wh, tilt_from_above_deg=tilt_deg)
        else:
            view = view_from(viewpoint, size_wh, rng.uniform(*LENSES_DEG))
        lens = Lens(rng.uniform(0.45, 0.9), noise=rng.uniform(1.5, 5), jpeg_quality=75)
        table = table_in_a_room(art.any_surface(rng, size_wh), view, viewpoint, rng)
        back, light = art.any_back(rng), Light.any(rng, 0.7)
        return cls(deck, back, table, view, light, lens, viewpoint=viewpoint)

    def places(self, sides: int) -> list[list[Pose]]:
        """For each side, where its piles lie. By a laptop, sides run clockwise from its left."""
        if self.viewpoint is not Viewpoint.LAPTOP:
            return pile_places(sides)
        left = []
        for y in _LAPTOP_PLACES_Y:
            left += [Pose(x, y - self._set_back(x), pi / 2) for x in _LAPTOP_ROWS_X]
        around = left + [Pose(-place.x, place.y, -place.angle) for place in reversed(left)]
        each = len(around) // sides
        return [around[first : first + each] for first in range(0, len(around), each)]

    def _set_back(self, x: float) -> float:
        """How much further from a laptop a row must lie for a narrow lens to see all of it."""
        corner = np.add((x, _LAPTOP_PLACES_Y[0]), _PILE_CORNER)
        steps = np.arange(0, 3, 0.05)
        return float(
            steps[np.argmax(project(self.view, corner - np.outer(steps, (0, 1)))[:, 0] > 0)]
        )

    def face_down(self, place: Pose, rng: Rng) -> LaidPile:
        poses = arrange(Shape.SQUARED, 4, self.deck.index_box, rng, rng.uniform(1, 3))
        turned = Pose(place.x, place.y, place.angle + rng.normal(0, 0.15))
        return LaidPile(tuple(pose.then(turned) for pose in poses))

    def face_up(self, cards: Sequence[Card], shape: Shape, place: Pose, rng: Rng) -> LaidPile:
        """Unless it is squared or tight, an index of every card shows."""
        needed = self.deck.index_box[2] * CARD_WIDTH
        show = 0.5 if shape is Shape.SQUARED else max(_STRIP / needed, 1.15)
        if self.tight_strip and shape in (Shape.FAN, Shape.ROW):
            show = self.tight_strip / needed
        while True:
            poses = arrange(shape, len(cards), self.deck.index_box, rng, show)
            if shape is not Shape.HEAP or self._showing(poses) == len(poses):
                turned = Pose(place.x, place.y, place.angle + rng.normal(0, 0.18))
                return LaidPile(tuple(pose.then(turned) for pose in poses), tuple(cards))

    def middle(self, cards: Sequence[Card], rng: Rng) -> list[LaidPile]:
        """In a row between the sides, which by a laptop runs away from it."""
        step = CARD_WIDTH + rng.uniform(0.08, 0.2)
        row = Pose(angle=pi / 2 if self.viewpoint is Viewpoint.LAPTOP else 0)
        return [
            LaidPile((Pose((n - 1.5) * step, *rng.normal(0, 0.025, 2)).then(row),), (card,))
            for n, card in enumerate(cards)
        ]

    def in_picture(self, pile: LaidPile) -> bool:
        points = project(self.view, footprint(pile.poses))
        size = np.array(self.table.shape[1::-1])
        return bool((np.abs(points / size - 0.5) < 0.49).all())

    def set_out(self, piles: Iterable[LaidPile]) -> Canvas:
        canvas = Canvas(self.table, self.view, self.finish)
        for pile in piles:
            for n, pose in enumerate(pile.poses):
                fine_px = canvas.card_px(pose) * 1.3
                face = self.deck.face(pile.cards[n], fine_px) if pile.cards else Face(self.back)
                canvas.lay(_averaged_over_a_row(face, pose, self.view, fine_px), pose)
        return canvas

    def photograph(self, canvas: Canvas, rng: Rng) -> Pixels:
        return self.lens.shoot(self.light.on(canvas.picture), rng)

    def cards_showing(self, piles: Sequence[LaidPile]) -> int:
        """How many cards have a corner clear, when the piles are laid in this order."""
        return self._showing([pose for pile in piles for pose in pile.poses])

    def _showing(self, poses: list[Pose]) -> int:
        left, top, right, bottom = self.deck.index_box
        box = (np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) - 0.5) * (
            CARD_WIDTH + 0.02,
            1.02,
        )

        def clear(points: Points, above: list[Pose]) -> bool:
            x, y = points[0].tolist()
            near = (pose for pose in above if hypot(pose.x - x, pose.y - y) < 1)
            shapes = (pose.corners(CARD_WIDTH + 0.04).astype(np.float32) for pose in near)
            return not any(
                cv2.intersectConvexConvex(points.astype(np.float32), s)[0] for s in shapes
            )

        return sum(
            any(clear(pose.place(box * end), poses[n + 1 :]) for end in (1, -1))
            for n, pose in enumerate(poses)
        )


def _averaged_over_a_row(face: Face, pose: Pose, view: Points, fine_px: float) -> Face:
    """From low down, a row of pixels spans several of the card's. Sampling one loses strokes."""
    near, far = project(view, [(pose.x, pose.y + 0.05), (pose.x, pose.y - 0.05)])[:, 1]
    rows_px = abs(near - far) * 10
    if fine_px < 2 * rows_px:
        return face
    height, width = face.picture.shape[:2]
    picture = resized(face.picture, fine_px * width / height, fine_px)
    span = fine_px / rows_px
    steps = np.linspace(-span / 2, span / 2, 32)[:, None] * (sin(pose.angle), cos(pose.angle))
    edges = np.arange(-ceil(span / 2), ceil(span / 2) + 2) - 0.5
    streak = np.histogram2d(steps[:, 1], steps[:, 0], (edges, edges))[0] / len(steps)
    return replace(face, picture=cv2.filter2D(picture, -1, streak))


def lay_apart(
    setting: Setting,
    cards: Sequence[Card],
    shapes: Sequence[Shape],
    place: Pose,
    others: Sequence[LaidPile],
    rng: Rng,
) -> LaidPile:
    """A face-up pile near its place, inside the picture and a finger's width from the others."""
    for attempt in range(60):
        nudged = Pose.at(
            np.add((place.x, place.y), rng.normal(0, 0.05 + attempt / 300, 2)), place.angle
        )
        shape = pick(rng, shapes) if attempt < 40 or len(shapes) == 1 else Shape.ROW
        pile = setting.face_up(cards, shape, nudged, rng)
        near = (other for other in others if np.hypot(*(other.centre - pile.centre)) < 3)
        if setting.in_picture(pile) and all(pile.distance_to(other) > 0.15 for other in near):
            break
    return pile


def pushed_together(setting: Setting, piles: Sequence[LaidPile], rng: Rng) -> list[LaidPile]:
    """Each is slid up to the middle's row and along it, against another pile or just over it.

    No card is hidden by that.
    """
    laid = list(piles)
    for n in sorted(range(len(laid)), key=lambda n: abs(laid[n].centre[0])):
        if len(laid[n].poses) == 1:
            continue
        along, inwards = np.diag(-np.sign(laid[n].centre))
        for way, short_of_middle in ((inwards, 1.2), (along, 0.0)):
            slid = _slid(laid[n], way, short_of_middle, laid[:n] + laid[n + 1 :])
            over = slid if slid is laid[n] else slid.moved(way * rng.uniform(0, _MOST_OVERLAP))
            apart, overlapping = (
                setting.cards_showing([*laid[:n], each, *laid[n + 1 :]]) for each in (slid, over)
            )
            laid[n] = over if overlapping == apart else slid
    return laid


def _slid(pile: LaidPile, way: Points, short_of_middle: float, others: list[LaidPile]) -> LaidPile:
    while (left := -float(pile.centre @ way) - short_of_middle) > 0.01:
        near = (other for other in others if np.hypot(*(other.centre - pile.centre)) < 2.5)
        if (room := min(map(pile.distance_to, near), default=0.5)) < 0.01:
            break
        pile = pile.moved(way * min(room, left, 0.5))
    return pile
