"""Whole James Bond tables: where the piles lie, and how a camera sees them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import cos, pi, radians, sin

import cv2
import numpy as np

from companion.game.cards import Card, Rank, Suit
from companion.simulation.art.decks import Deck, Face, house_deck
from companion.simulation.art.library import Art
from companion.simulation.art.paint import Pixels, Points, Rng, pick, project
from companion.simulation.art.patterns import draw_back, draw_surface
from companion.simulation.scenes.canvas import Canvas, Finish, overhead_view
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

# A table 1 m wide fills the picture: cards are 170 px long at 1080p, and a fan shows 27 px of each.
_TABLE_WH = (1920 / 170, 1080 / 170)
_STRIP = 27 / 170
_CAMERA_DISTANCE = 13.0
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

    @classmethod
    def house(cls, rng: Rng, size_wh: tuple[int, int] = FULL_HD) -> "Setting":
        """The project's own deck on green felt, well lit."""
        table = draw_surface(rng, size_wh, (72, 112, 44))
        view = _fitted_view(size_wh, radians(6))
        return cls(house_deck(), draw_back(rng), table, view, Light.any(rng, 0.25), Lens())

    @classmethod
    def any(
        cls, art: Art, rng: Rng, size_wh: tuple[int, int] = FULL_HD, tilt_deg: float | None = None
    ) -> "Setting":
        """One of the art's printed decks as it is, with some tilt, uneven light and noise."""
        deck = pick(rng, art.decks) if art.decks else house_deck(int(rng.integers(1, 2**31)))
        view = _fitted_view(size_wh, radians(rng.uniform(0, 15) if tilt_deg is None else tilt_deg))
        lens = Lens(rng.uniform(0.45, 0.9), noise=rng.uniform(1.5, 5), jpeg_quality=75)
        table = art.any_surface(rng, size_wh)
        return cls(deck, art.any_back(rng), table, view, Light.any(rng, 0.7), lens)

    def face_down(self, place: Pose, rng: Rng) -> LaidPile:
        poses = arrange(Shape.SQUARED, 4, self.deck.index_box, rng, rng.uniform(1, 3))
        turned = Pose(place.x, place.y, place.angle + rng.normal(0, 0.15))
        return LaidPile(tuple(pose.then(turned) for pose in poses))

    def face_up(self, cards: Sequence[Card], shape: Shape, place: Pose, rng: Rng) -> LaidPile:
        """Unless it is squared, an index of every card shows."""
        needed = self.deck.index_box[2] * CARD_WIDTH
        show = 0.5 if shape is Shape.SQUARED else max(_STRIP / needed, 1.15)
        while True:
            poses = arrange(shape, len(cards), self.deck.index_box, rng, show)
            if shape is not Shape.HEAP or self._every_index_shows(poses):
                turned = Pose(place.x, place.y, place.angle + rng.normal(0, 0.18))
                return LaidPile(tuple(pose.then(turned) for pose in poses), tuple(cards))

    def middle(self, cards: Sequence[Card], rng: Rng) -> list[LaidPile]:
        step = CARD_WIDTH + rng.uniform(0.08, 0.2)
        return [
            LaidPile((Pose((n - 1.5) * step, *rng.normal(0, 0.025, 2)),), (card,))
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
                canvas.lay(
                    self.deck.face(pile.cards[n], fine_px) if pile.cards else Face(self.back), pose
                )
        return canvas

    def photograph(self, canvas: Canvas, rng: Rng) -> Pixels:
        return self.lens.shoot(self.light.on(canvas.picture), rng)

    def _every_index_shows(self, poses: list[Pose]) -> bool:
        left, top, right, bottom = self.deck.index_box
        box = (np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) - 0.5) * (
            CARD_WIDTH + 0.02,
            1.02,
        )

        def clear(points: Points, above: list[Pose]) -> bool:
            shapes = (pose.corners(CARD_WIDTH + 0.04).astype(np.float32) for pose in above)
            return not any(
                cv2.intersectConvexConvex(points.astype(np.float32), s)[0] for s in shapes
            )

        return all(
            any(clear(pose.place(box * end), poses[n + 1 :]) for end in (1, -1))
            for n, pose in enumerate(poses)
        )


def _fitted_view(size_wh: tuple[int, int], tilt: float) -> Points:
    """Keeps the nearest row of piles inside the picture."""
    nearness = 1 / (1 - sin(tilt) * 2.9 / _CAMERA_DISTANCE)
    zoom = min(1.0, 1.05 / nearness, 1.06 / (nearness * cos(tilt)))
    return overhead_view(size_wh, size_wh[0] / _TABLE_WH[0] * zoom, tilt, _CAMERA_DISTANCE)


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
