"""Small, crowded, badly lit pieces of table, with their labels: what the models learn from."""

from dataclasses import dataclass, field
from math import cos, pi, radians, sin

import cv2
import numpy as np

from companion.game.cards import DECK, Card
from companion.simulation.art.decks import Deck, Face
from companion.simulation.art.library import Art
from companion.simulation.art.paint import (
    Pixels,
    Points,
    Rng,
    log_uniform,
    pick,
)
from companion.simulation.scenes.canvas import Canvas, Finish, Index, Laid, overhead_view
from companion.simulation.scenes.clutter import any_table, drop_clutter
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose, Shape, arrange, footprint
from companion.simulation.scenes.optics import Lens, Light

FACE_UP_SHAPES = (
    *[Shape.FAN] * 5,
    *[Shape.ROW] * 3,
    *[Shape.HEAP] * 3,
    Shape.COLUMN,
    Shape.STAIRS,
    Shape.EDGE_TO_EDGE,
    Shape.SQUARED,
)
# Of the 144 points sampled on a card, how many must show for a back or a joker to be labelled.
_MIN_BACK_POINTS = 66
_MIN_JOKER_POINTS = 26
_MAX_TILT_DEG = 60


@dataclass(frozen=True)
class LabelledIndex:
    card: Card
    index: Index
    card_centre: Points


@dataclass
class Tile:
    """`backs` and `jokers` hold the visible points of each face-down pile and each joker.

    `elsewhere` holds points on faces and jokers, where there is usually no index.
    """

    picture: Pixels
    mirrored: bool
    index_px: float
    indices: list[LabelledIndex] = field(default_factory=list)
    backs: list[Points] = field(default_factory=list)
    jokers: list[Points] = field(default_factory=list)
    elsewhere: list[Points] = field(default_factory=list)

    def label(self, canvas: Canvas, face_down: list[list[Laid]], jokers: list[Laid]) -> None:
        for pile in face_down:
            points = np.vstack([canvas.visible_points(laid) for laid in pile])
            if len(points) >= _MIN_BACK_POINTS:
                self.backs.append(points)
        for laid in jokers:
            self.elsewhere.append(points := canvas.visible_points(laid))
            if len(points) >= _MIN_JOKER_POINTS:
                self.jokers.append(points)


def make_tile(art: Art, rng: Rng, side_px: int, index_px: tuple[float, float]) -> Tile:
    """One square tile, whose indices are about as tall as some height in the given range."""
    deck = art.any_deck(rng)
    height_px = log_uniform(rng, *index_px)
    card_px = height_px / (deck.index_box[3] - deck.index_box[1])
    mirrored = rng.random() < 0.07
    size = side_px, side_px
    canvas = Canvas(
        any_table(art, rng, size),
        any_view(rng, size, card_px, mirrored, _MAX_TILT_DEG),
        any_finish(rng),
    )
    for _ in range(pick(rng, (0, 0, 0, 1, 2, 3, 5))):
        drop_clutter(canvas, art, rng, card_px)
    faces, piles, jokers = _deal(canvas, art, deck, rng, side_px / card_px)
    if rng.random() < 0.18:
        reach = side_px / card_px / 2 + 0.5
        Hand.any(rng).draw(canvas, Pose.at(rng.uniform(-reach, reach, 2), rng.uniform(0, 2 * pi)))
    lit = Light.any(rng).on(canvas.picture)
    tile = Tile(Lens.any(rng, max(height_px, 18)).shoot(lit, rng), mirrored, height_px)
    for laid in faces:
        assert laid.face.card
        tile.indices += [
            LabelledIndex(laid.face.card, i, laid.centre) for i in canvas.indices(laid)
        ]
        tile.elsewhere.append(canvas.visible_points(laid))
    tile.label(canvas, piles, jokers)
    return tile


def _deal(
    canvas: Canvas, art: Art, deck: Deck, rng: Rng, span: float
) -> tuple[list[Laid], list[list[Laid]], list[Laid]]:
    """Fill a square of `span` card lengths with face-up cards, face-down piles and jokers."""
    faces, jokers = [], []
    piles: list[list[Laid]] = []
    taken: list[Points] = []
    face_down_share = pick(rng, (0, 0, 0.2, 0.3, 0.7))
    back = Face(art.any_back(rng))
    attempts = 0 if rng.random() < 0.07 else round(2 + span**2 * rng.uniform(0.4, 1.3))
    for _ in range(attempts):
        face_down = rng.random() < face_down_share
        if face_down:
            shape = pick(rng, (*[Shape.SQUARED] * 6, Shape.FAN, Shape.STAIRS))
            show = rng.uniform(0.3, 7) if shape is Shape.SQUARED else rng.uniform(0.2, 1.1)
            count = pick(rng, (1, 4, 4))
        else:
            shape, show = pick(rng, FACE_UP_SHAPES), log_uniform(rng, 0.85, 2.1)
            long = shape in (Shape.FAN, Shape.ROW) and rng.random() < 0.2
            count = int(rng.integers(6, 14)) if long else pick(rng, (1, 2, 3, 4, 4, 4, 4, 5))
            show = rng.uniform(0.78, 1.25) if long else show
        place = Pose.at(rng.uniform(-span / 2, span / 2, 2), rng.uniform(0, 2 * pi))
        poses = [pose.then(place) for pose in arrange(shape, count, deck.index_box, rng, show)]
        hull = cv2.convexHull(footprint(poses).astype(np.float32))
        allowed = 0.01 if face_down or piles else 0.2
        if any(cv2.intersectConvexConvex(hull, other)[0] > allowed for other in taken):
            continue
        taken.append(hull)
        if face_down:
            piles.append([canvas.lay(back, pose) for pose in poses])
            continue
        for pose in poses:
            if rng.random() < (0.25 if count == 1 else 0.025):
                jokers.append(canvas.lay(Face(art.any_joker(rng)), pose))
            else:
                faces.append(canvas.lay(deck.face(pick(rng, DECK), canvas.card_px(pose)), pose))
    return faces, piles, jokers


def any_view(
    rng: Rng, size_wh: tuple[int, int], card_px: float, mirrored: bool, max_tilt_deg: float
) -> Points:
    tilt = radians(rng.uniform(25, max_tilt_deg) if rng.random() < 0.38 else rng.uniform(0, 25))
    distance = max(rng.uniform(4, 12), size_wh[0] / card_px * 2.5)
    view = overhead_view((0, 0), card_px / cos(tilt) ** rng.uniform(0.2, 0.7), tilt, distance)
    turn, hand = rng.uniform(0, 2 * pi), -1 if mirrored else 1
    roll = [
        (hand * cos(turn), -sin(turn), size_wh[0] / 2),
        (hand * sin(turn), cos(turn), size_wh[1] / 2),
        (0, 0, 1),
    ]
    return np.asarray(np.array(roll) @ view)


def any_finish(rng: Rng) -> Finish:
    white, yellowing = rng.uniform(0.86, 1.0), max(0.0, rng.normal(0.01, 0.06))
    return Finish(
        paper=(white * (1 - yellowing), white * (1 - yellowing / 3), white),
        faded=rng.uniform(0, 0.35) if rng.random() < 0.25 else rng.uniform(0, 0.1),
        shadow=rng.uniform(0.03, 0.5),
        shadow_px=(int(rng.integers(-2, 3)), int(rng.integers(-2, 3))),
        rim=rng.uniform(0.55, 1.0) if rng.random() < 0.3 else rng.uniform(0.85, 1.0),
    )
