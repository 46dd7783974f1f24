"""Things on a table that are not cards, and could be taken for them."""

from math import pi

import cv2
import numpy as np

from companion.game.cards import Suit
from companion.simulation.art.lettering import written
from companion.simulation.art.library import Art, spread
from companion.simulation.art.paint import (
    WHITE,
    Pixels,
    Points,
    Rng,
    any_colour,
    darken,
    ellipse_points,
    filled,
    log_uniform,
    pick,
    polygon,
    project,
    resized,
    stamp,
)
from companion.simulation.art.pips import draw_pips
from companion.simulation.art.stock import load_stock
from companion.simulation.scenes.canvas import Canvas
from companion.simulation.scenes.layouts import Pose

_PRINT = (
    "Quiz 10 A4 Jam 2.99",
    "KITCHEN 38 7 5 6",
    "0 1 2 3 4 5 6 7 8 9",
    "Score: 47 + 62 = 109",
    "Q W E R T Y A J K",
    "* o v # @ 8 & 9 ^",
)
_SIDE_PX = 128
_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)], float)


def any_table(art: Art, rng: Rng, size_wh: tuple[int, int], photo_share: float = 0.17) -> Pixels:
    """A table top, a room, or a table's edge with something else beyond it."""
    table = (
        _photo(art, rng, size_wh) if rng.random() < photo_share else art.any_surface(rng, size_wh)
    )
    if rng.random() < 0.15:
        beyond = np.zeros(table.shape[:2], np.uint8)
        edge = Pose.at(rng.uniform(0, size_wh), rng.uniform(0, 2 * pi))
        polygon(beyond, edge.place((_SQUARE + np.array([1, rng.uniform(0, 1)])) * 500), (255,))
        cv2.copyTo(_photo(art, rng, size_wh), beyond, table)
    return table


def drop_clutter(canvas: Canvas, art: Art, rng: Rng, card_px: float) -> None:
    """A coaster, a chip, a box, a pen, a cable or a printed page, with its shadow."""
    reach = canvas.picture.shape[1] / card_px / 2
    place = Pose.at(rng.uniform(-reach, reach, 2), rng.uniform(0, 2 * pi))
    kind, length = rng.random(), log_uniform(rng, 0.15, 1.3)
    if kind < 0.1:
        path = place.place(np.cumsum(np.cumsum(rng.normal(0, 0.07, (14, 2)), axis=0), axis=0))
        line = [project(canvas.view, path).astype(np.int32)]
        cv2.polylines(canvas.picture, line, False, any_colour(rng), int(rng.integers(1, 7)), 16)
    elif kind < 0.32:
        face = _disc(rng) if rng.random() < 0.75 else art.any_back(rng)[100:-100, 50:-50]
        _put(canvas, face, ellipse_points(0, 0, 1, 1), (min(length, 0.7),) * 2, place, rng)
    else:
        # Never the proportions of a card: a picture of that shape might be a back.
        breadth = length * pick(rng, (rng.uniform(0.06, 0.45), rng.uniform(0.95, 1.0)))
        outline = pick(rng, (_SQUARE, _SQUARE, _SQUARE, ellipse_points(0, 0, 1, 1), _blob(rng)))
        _put(canvas, _wrapping(art, rng), outline, (length, breadth), place, rng)


def drop_blocks(canvas: Canvas, art: Art, rng: Rng, card_px: float) -> None:
    """Toy bricks, dominoes or tiles: many of one kind, strewn or stacked side by side."""
    reach = canvas.picture.shape[1] / card_px / 2
    face, length = _wrapping(art, rng), log_uniform(rng, 0.2, 0.9)
    half = length, length * rng.uniform(0.15, 0.5)
    for _ in range(int(rng.integers(2, 7))):
        place = Pose.at(rng.uniform(-reach, reach, 2), rng.uniform(0, 2 * pi))
        for row in range(pick(rng, (1, 1, 2, 3, 5))):
            beside = Pose(rng.normal(0, 0.06) * length, row * half[1] * 2.1).then(place)
            shaded = cv2.convertScaleAbs(face, alpha=rng.uniform(0.65, 1.2))
            _put(canvas, shaded, _SQUARE, half, beside, rng)


def _put(
    canvas: Canvas, face: Pixels, shape: Points, half: tuple[float, float], place: Pose, rng: Rng
) -> None:
    """`shape` lies within (-1, -1) to (1, 1), over which the face is stretched."""
    size = canvas.picture.shape[1::-1]
    outline, corners = (project(canvas.view, place.place(p * half)) for p in (shape, _SQUARE))
    tall = rng.normal(0, canvas.card_px(place) * pick(rng, (0.015, 0.12)), 2)
    for offset, strength in ((rng.normal(0, 2, 2) * tall, rng.uniform(0.2, 0.85)), (tall, 0.35)):
        shadow = np.zeros(size[::-1], np.uint8)
        swept = np.vstack([outline, outline + offset]).astype(np.float32)
        polygon(shadow, cv2.convexHull(swept)[:, 0], (255,))
        darken(canvas.picture, cv2.blur(shadow, (int(rng.integers(1, 7)),) * 2), strength)
    source = ((_SQUARE + 1) / 2 * face.shape[1::-1]).astype(np.float32)
    matrix = cv2.getPerspectiveTransform(source, corners.astype(np.float32))
    mask = np.zeros(size[::-1], np.uint8)
    polygon(mask, outline, (255,))
    canvas.cover(cv2.warpPerspective(face, matrix, size), mask)


def _photo(art: Art, rng: Rng, size_wh: tuple[int, int]) -> Pixels:
    if not art.clutter:
        return art.any_surface(rng, size_wh)
    photo = spread(load_stock(pick(rng, art.clutter)), rng, size_wh)
    return np.ascontiguousarray(photo[..., rng.permutation(3)]) if rng.random() < 0.4 else photo


def _wrapping(art: Art, rng: Rng) -> Pixels:
    size, kind = (_SIDE_PX, _SIDE_PX), rng.random()
    if kind < 0.35:
        return _photo(art, rng, size)
    if kind < 0.6:
        return art.any_surface(rng, size)
    if kind < 0.8:
        return filled(size, any_colour(rng) if kind < 0.7 else (int(rng.integers(256)),) * 3)
    page, line_px = filled(size, any_colour(rng, 190)), rng.uniform(7, 24)
    for top in np.arange(4, _SIDE_PX, line_px * 1.5):
        words = written(pick(rng, _PRINT))
        words = resized(words, words.shape[1] * line_px / words.shape[0], line_px)
        stamp(page, words, rng.uniform(0, _SIDE_PX), top, any_colour(rng, 0, 90))
    return page


def _disc(rng: Rng) -> Pixels:
    """Rings, notches and small signs, as on plates, clocks and gaming chips."""
    colours = [any_colour(rng), any_colour(rng, 190), WHITE]
    disc, middle = filled((_SIDE_PX, _SIDE_PX), pick(rng, colours)), _SIDE_PX / 2
    for radius in np.sort(rng.uniform(0.2, 1, 3))[::-1] * middle:
        polygon(disc, ellipse_points(middle, middle, radius, radius), pick(rng, colours))
        colour, (wide, long) = pick(rng, colours), rng.uniform(2, 10, 2)
        for turn in np.linspace(0, 2 * pi, int(rng.integers(0, 10)), endpoint=False):
            notch = _SQUARE * (wide, long) + (0, radius)
            polygon(disc, Pose(middle, middle, turn).place(notch), colour)
    if rng.random() < 0.5:
        sign = resized(draw_pips(rng)[pick(rng, list(Suit))], 26, 30)
        stamp(disc, sign, middle, middle - 15, pick(rng, ((20, 20, 20), (40, 40, 210))))
    return disc


def _blob(rng: Rng) -> Points:
    return np.asarray(ellipse_points(0, 0, 1, 1)[::4] * rng.uniform(0.35, 1, (8, 1)))
