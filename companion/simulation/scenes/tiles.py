"""Small, crowded, badly lit pieces of table, with their labels: what the models learn from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import cos, pi, radians, sin

import cv2
import numpy as np

from companion.game.alphabets import glyph_of
from companion.game.cards import DECK, Card
from companion.simulation.art.decks import Deck, Face
from companion.simulation.art.library import STRANGE_SUITS, Art
from companion.simulation.art.paint import (
    Pixels,
    Points,
    Rng,
    log_uniform,
    pick,
)
from companion.simulation.scenes.canvas import Canvas, Finish, Index, Laid, overhead_view
from companion.simulation.scenes.clutter import any_table, drop_clutter, put_look_alike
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
# Of the 144 points sampled on a card, how many must show for a pile or a joker to be labelled.
_MIN_PILE_POINTS = 66
_MIN_JOKER_POINTS = 26
_MAX_TILT_DEG = 60
# So many tiles lie nearly flat, as after the recogniser has flattened a picture, and so many shots
# of those were taken from low down. The camera then has between these many pixels for an index that
# lies across its view, and at least the last for one that points at it.
_FLAT_SHARE = 0.6
LEFT_OVER_TILT_DEG = 27
_LOW_SHARE = 0.45
_LOW_INDEX_PX = (17, 44)
_LEAST_INDEX_PX = 6
_FAR_INDEX_PX, _LEAST_FAR_INDEX_PX = (14, 28), 5
_YELLOW_LAMP_SHARE = 0.12
# How much more often than others a card with this glyph is dealt, since few decks have it.
_RARE_GLYPHS = {"H": 4, "Kn": 4, "T": 4, "Д": 4, "E": 4, "R": 3, "1": 3, "V": 2, "J": 1.5, "Q": 1.7}
_TIGHT_SHARE = 0.12
_JOKERS_CORNER = (0.04, 0.04, 0.15, 0.2)
_LOOK_ALIKE_SHARE = 0.12


@dataclass(frozen=True)
class LabelledIndex:
    """`glyph` is its rank as printed, or None if its suit is a strange one."""

    card: Card
    glyph: str | None
    index: Index
    card_centre: Points


@dataclass
class Tile:
    """`backs`, `faces` and `jokers` hold the visible points of each pile and each joker.

    `elsewhere` holds points on faces and jokers, where there is usually no index. `false_indices`
    are the jokers' corners.
    """

    picture: Pixels
    mirrored: bool
    index_px: float
    black: bool = False
    flat: bool = True
    indices: list[LabelledIndex] = field(default_factory=list)
    backs: list[Points] = field(default_factory=list)
    jokers: list[Points] = field(default_factory=list)
    faces: list[Points] = field(default_factory=list)
    elsewhere: list[Points] = field(default_factory=list)
    false_indices: list[Index] = field(default_factory=list)

    def label(
        self,
        canvas: Canvas,
        face_down: Sequence[list[Laid]],
        jokers: Sequence[Laid],
        face_up: Sequence[list[Laid]] = (),
    ) -> None:
        for piles, labelled in ((face_down, self.backs), (face_up, self.faces)):
            shown = (np.vstack([canvas.visible_points(laid) for laid in pile]) for pile in piles)
            labelled.extend(points for points in shown if len(points) >= _MIN_PILE_POINTS)
        for laid in jokers:
            self.elsewhere.append(points := canvas.visible_points(laid))
            self.false_indices += canvas.indices(laid)
            if len(points) >= _MIN_JOKER_POINTS:
                self.jokers.append(points)


def tile_shots(art: Art, rng: Rng, side_px: int, index_px: tuple[float, float]) -> Iterator[Tile]:
    """One tile in ever new light and lenses. A new shot costs a tenth of what a new scene does."""
    return shots_of(draw_tile(art, rng, side_px, index_px), rng)


def draw_tile(art: Art, rng: Rng, side_px: int, index_px: tuple[float, float]) -> Tile:
    """Unlit and square, with indices about as tall as some height in the given range."""
    deck = art.any_deck(rng)
    height_px = log_uniform(rng, *index_px)
    card_px = height_px / (deck.index_box[3] - deck.index_box[1])
    mirrored, flat = rng.random() < 0.06, rng.random() < _FLAT_SHARE
    size = side_px, side_px
    canvas = Canvas(
        any_table(art, rng, size),
        any_view(rng, size, card_px, mirrored, LEFT_OVER_TILT_DEG if flat else _MAX_TILT_DEG),
        any_finish(rng),
    )
    for _ in range(pick(rng, (0, 0, 0, 0, 1, 2, 4))):
        drop_clutter(canvas, art, rng, card_px)
    if rng.random() < _LOOK_ALIKE_SHARE:
        near_middle = rng.normal(0, side_px / card_px / 4, 2)
        put_look_alike(canvas, art, rng, Pose.at(near_middle, rng.uniform(0, 2 * pi)))
    faces, piles, jokers = _deal(canvas, art, deck, rng, side_px / card_px)
    if rng.random() < 0.18:
        reach = side_px / card_px / 2 + 0.5
        hand = Hand.any(rng, art.hands if rng.random() < 0.5 else ())
        hand.draw(canvas, Pose.at(rng.uniform(-reach, reach, 2), rng.uniform(0, 2 * pi)))
    tile = Tile(canvas.picture, mirrored, height_px, deck.black, flat)
    for laid in faces:
        card, centre = laid.face.card, laid.centre
        assert card
        glyph = None if deck.letters == STRANGE_SUITS else glyph_of(card.rank, deck.letters)
        tile.indices += [LabelledIndex(card, glyph, i, centre) for i in canvas.indices(laid)]
        tile.elsewhere.append(canvas.visible_points(laid))
    tile.label(canvas, piles, jokers)
    return tile


def shots_of(tile: Tile, rng: Rng) -> Iterator[Tile]:
    """Without end. One that lies `flat` is now and then shot from low down, and flattened."""
    while True:
        if tile.flat and rng.random() < _LOW_SHARE:
            yield _from_low(tile, _LOW_INDEX_PX, _LEAST_INDEX_PX, rng)
        else:
            lens = Lens.any(rng, max(tile.index_px, 18))
            yield replace(tile, picture=lens.shoot(any_light(rng).on(tile.picture), rng))


def far_shot(tile: Tile, rng: Rng) -> Tile:
    """From so far off that the pips say more than the indices do."""
    return _from_low(tile, _FAR_INDEX_PX, _LEAST_FAR_INDEX_PX, rng)


def _from_low(tile: Tile, index_px: tuple[float, float], least_px: float, rng: Rng) -> Tile:
    across_px = log_uniform(rng, *index_px)
    along_px = max(least_px, across_px * cos(radians(rng.uniform(48, 74))))
    shares = across_px / tile.index_px, along_px / tile.index_px
    return replace(tile, picture=shot_from_low(any_light(rng).on(tile.picture), *shares, rng))


def _deal(
    canvas: Canvas, art: Art, deck: Deck, rng: Rng, span: float
) -> tuple[list[Laid], list[list[Laid]], list[Laid]]:
    """Fill a square of `span` card lengths with face-up cards, face-down piles and jokers."""
    faces, jokers = [], []
    piles: list[list[Laid]] = []
    taken: list[Points] = []
    face_down_share = pick(rng, (0, 0, 0, 0.2, 0.4))
    back = cache(lambda: Face(art.any_back(rng)))
    weights = np.array([_RARE_GLYPHS.get(glyph_of(card.rank, deck.letters), 1) for card in DECK])
    attempts = 0 if rng.random() < 0.07 else round(2 + span**2 * rng.uniform(0.6, 1.5))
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
            show = rng.uniform(0.45, 0.85) if rng.random() < _TIGHT_SHARE else show
        place = Pose.at(rng.uniform(-span / 2, span / 2, 2), rng.uniform(0, 2 * pi))
        poses = [pose.then(place) for pose in arrange(shape, count, deck.index_box, rng, show)]
        hull = cv2.convexHull(footprint(poses).astype(np.float32))
        allowed = 0.01 if face_down or piles else 0.2
        if any(cv2.intersectConvexConvex(hull, other)[0] > allowed for other in taken):
            continue
        taken.append(hull)
        if face_down:
            piles.append([canvas.lay(back(), pose) for pose in poses])
            continue
        for pose in filter(canvas.may_show, poses):
            if rng.random() < (0.25 if count == 1 else 0.025):
                jokers.append(canvas.lay(Face(art.any_joker(rng), None, _JOKERS_CORNER, 2), pose))
            else:
                card = DECK[rng.choice(len(DECK), p=weights / weights.sum())]
                faces.append(canvas.lay(deck.face(card, canvas.card_px(pose)), pose))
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


def any_light(rng: Rng) -> Light:
    """Now and then a dim bulb that the camera's white balance cannot make up for."""
    light = Light.any(rng)
    if rng.random() > _YELLOW_LAMP_SHARE:
        return light
    blue = rng.uniform(0.3, 0.75)
    colour = np.array([blue, blue ** rng.uniform(0.15, 0.45), 1]) * rng.uniform(0.55, 1)
    return replace(light, gain=light.gain * colour, glare=light.glare * colour)


def shot_from_low(lit: Pixels, across: float, along: float, rng: Rng) -> Pixels:
    """A flat picture as a slanting camera keeps it: with these many pixels for each of its own."""
    height, width = lit.shape[:2]
    size = (round(width * across), round(height * along))
    if rng.random() < 0.5:
        size = (round(width * along), round(height * across))
    lens = replace(Lens.any(rng, 18), jpeg_quality=int(rng.integers(55, 96)))
    # A webcam that skips lines to make its picture aliases.
    sampling = cv2.INTER_AREA if rng.random() < 0.7 else cv2.INTER_LINEAR
    shot = lens.shoot(cv2.resize(lit, size, interpolation=sampling), rng)
    return cv2.resize(shot, (width, height), interpolation=cv2.INTER_CUBIC)


def any_finish(rng: Rng) -> Finish:
    white, yellowing = rng.uniform(0.86, 1.0), max(0.0, rng.normal(0.01, 0.06))
    return Finish(
        paper=(white * (1 - yellowing), white * (1 - yellowing / 3), white),
        faded=rng.uniform(0, 0.35) if rng.random() < 0.25 else rng.uniform(0, 0.1),
        shadow=rng.uniform(0.03, 0.5),
        shadow_px=(int(rng.integers(-2, 3)), int(rng.integers(-2, 3))),
        rim=rng.uniform(0.55, 1.0) if rng.random() < 0.3 else rng.uniform(0.85, 1.0),
    )
