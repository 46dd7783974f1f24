"""Pieces of table seen from further off, which teach piles, either way up, and jokers."""

from dataclasses import replace
from math import pi

import cv2
import numpy as np

from companion.game.cards import DECK
from companion.simulation.art.decks import Deck, Face
from companion.simulation.art.library import Art, spread
from companion.simulation.art.paint import Pixels, Points, Rng, log_uniform, pick, resized
from companion.simulation.art.patterns import draw_bold_back, draw_cloth, draw_sleeve
from companion.simulation.scenes.canvas import Canvas, Laid
from companion.simulation.scenes.clutter import (
    any_table,
    drop_blocks,
    drop_clutter,
    print_mat,
    put_look_alike,
)
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose, Shape, arrange, footprint
from companion.simulation.scenes.optics import Lens
from companion.simulation.scenes.tiles import (
    FACE_UP_SHAPES,
    Tile,
    any_finish,
    any_light,
    any_view,
    shot_from_low,
)

_MAX_TILT_DEG = 56
_MAT_SHARE = 0.13
_PATTERNED_SHARE = 0.22
_SLEEVED_SHARE = 0.14
_BOLD_SHARE = 0.12
_RECUT_SHARE = 0.15
_PALED_SHARE = 0.15
_LOOK_ALIKE_SHARES = (0, 0.15, 0.3, 0.6)
# A picture is usually shrunk before the model sees it, which leaves little blur or noise.
_SHRUNK_SHARE = 0.6
_BLUR_AS_FOR_INDEX_PX = 18
# So many tiles are the far end of a flattened table, where a camera has between these many pixels
# for the length of a card that points at it, and this many times more across.
_FAR_SHARE = 0.3
_FAR_CARD_PX = (20, 55)
_FAR_STRETCH = 2.7
_COURT_CARDS = [card for card in DECK if card.rank.value in "JQK"]


def make_wide_tile(
    art: Art, rng: Rng, side_px: int, card_px: tuple[float, float], fullness: float = 1.0
) -> Tile:
    """One square tile, whose cards are about as long as some length in the given range.

    With a `fullness` of 1, it is crowded.
    """
    deck, length_px, size = art.any_deck(rng), log_uniform(rng, *card_px), (side_px, side_px)
    span, bare = side_px / length_px, rng.random() < 0.14
    if rng.random() < _PATTERNED_SHARE:
        table = draw_cloth(rng, size, length_px * log_uniform(rng, 0.25, 1.6))
    else:
        table = any_table(art, rng, size, photo_share=0.75 if bare else 0.17)
    canvas = Canvas(table, any_view(rng, size, length_px, False, _MAX_TILT_DEG), any_finish(rng))
    if rng.random() < _MAT_SHARE:
        middle = Pose.at(rng.uniform(-span / 3, span / 3, 2), rng.uniform(0, pi))
        print_mat(canvas, rng, middle, int(rng.integers(1, 6)))
    if rng.random() < (0.3 if bare else 0.06):
        drop_blocks(canvas, art, rng, length_px)
    for _ in range(pick(rng, (0, 0, 0, 0, 1, 2, 4))):
        drop_clutter(canvas, art, rng, length_px)
    piles, jokers, faces = ([], [], []) if bare else _deal(canvas, art, deck, rng, span, fullness)
    if rng.random() < 0.2:
        reach = span / 2 + 0.5
        hand = Hand.any(rng, art.hands if rng.random() < 0.5 else ())
        hand.draw(canvas, Pose.at(rng.uniform(-reach, reach, 2), rng.uniform(0, 2 * pi)))
    picture = _shot(any_light(rng).on(canvas.picture), length_px, rng)
    tile = Tile(picture, False, length_px * (deck.index_box[3] - deck.index_box[1]))
    tile.label(canvas, piles, jokers, faces)
    return tile


def _shot(lit: Pixels, card_px: float, rng: Rng) -> Pixels:
    if rng.random() < _FAR_SHARE:
        along = log_uniform(rng, *_FAR_CARD_PX) / card_px
        return shot_from_low(lit, along * _FAR_STRETCH, along, rng)
    lens = Lens.any(rng, _BLUR_AS_FOR_INDEX_PX)
    if rng.random() < _SHRUNK_SHARE:
        lens = replace(lens, blur_px=0.3, noise=lens.noise / 3, jpeg_quality=None)
    return lens.shoot(lit, rng)


def _deal(
    canvas: Canvas, art: Art, deck: Deck, rng: Rng, span: float, fullness: float
) -> tuple[list[list[Laid]], list[Laid], list[list[Laid]]]:
    """Fill a square of `span` card lengths. Returns face-down piles, jokers and face-up piles."""
    piles: list[list[Laid]] = []
    faces: list[list[Laid]] = []
    jokers: list[Laid] = []
    taken: list[Points] = []
    planned = []
    face_down_share = pick(rng, (0.15, 0.5, 0.7, 0.9))
    look_alike_share = pick(rng, _LOOK_ALIKE_SHARES)
    for _ in range(max(1, round(fullness * (3 + span**2 * rng.uniform(0.4, 1.5))))):
        if face_down := rng.random() < face_down_share:
            shape = pick(rng, (*[Shape.SQUARED] * 8, Shape.FAN, Shape.STAIRS))
            show = log_uniform(rng, 0.5, 7) if shape is Shape.SQUARED else rng.uniform(0.2, 1.1)
            count = pick(rng, (1, 4, 4))
        else:
            shape, show = pick(rng, FACE_UP_SHAPES), log_uniform(rng, 0.85, 2.1)
            count = pick(rng, (1, 1, 1, 4, 4, 7 if shape is Shape.FAN else 3))
        # People lay piles square to the table's edge more often than at any other angle.
        turn = rng.normal(0, 0.1) if rng.random() < 0.5 else rng.uniform(0, 2 * pi)
        place = Pose.at(rng.uniform(-span * 0.45, span * 0.45, 2), turn)
        poses = [pose.then(place) for pose in arrange(shape, count, deck.index_box, rng, show)]
        hull = cv2.convexHull(footprint(poses).astype(np.float32))
        if any(cv2.intersectConvexConvex(hull, other)[0] > 0.01 for other in taken):
            continue
        taken.append(hull)
        if rng.random() < look_alike_share:
            put_look_alike(canvas, art, rng, place)
        else:
            planned.append((face_down, poses))
    # A look-alike may be larger than the pile whose place it took, so the cards go on last.
    for face_down, poses in planned:
        if face_down:
            back = _sized(_varied(art.any_back(rng), rng), canvas.card_px(poses[0]))
            piles.append([canvas.lay(back, pose) for pose in poses])
            continue
        # Court cards are the faces most like a back or a joker.
        cards = _COURT_CARDS if rng.random() < 0.35 else DECK
        pile = []
        for pose in filter(canvas.may_show, poses):
            if rng.random() < (0.5 if len(poses) == 1 else 0.02):
                jokers.append(canvas.lay(_sized(art.any_joker(rng), canvas.card_px(pose)), pose))
            else:
                pile.append(canvas.lay(deck.face(pick(rng, cards), canvas.card_px(pose)), pose))
        faces += [pile] if pile else []
    return piles, jokers, faces


def _varied(back: Pixels, rng: Rng) -> Pixels:
    """There are few backs to learn from, so some are made plain or bold, recut, or paled."""
    if (kind := rng.random()) < _SLEEVED_SHARE:
        return draw_sleeve(rng)
    if kind < _SLEEVED_SHARE + _BOLD_SHARE:
        return draw_bold_back(rng)
    if rng.random() < _RECUT_SHARE:
        height, width = back.shape[:2]
        inside = back[height // 10 : -height // 10, width // 8 : -width // 8]
        back = spread(inside, rng, (width, height))
    if rng.random() < _PALED_SHARE:
        ink = rng.uniform(0.4, 0.8)
        back = cv2.convertScaleAbs(back, alpha=ink, beta=255 * (1 - ink))
    return back


def _sized(picture: Pixels, length_px: float) -> Face:
    """Shrunk once for a whole pile, and not again for each of its cards."""
    height_px = length_px * 1.3
    return Face(resized(picture, height_px * picture.shape[1] / picture.shape[0], height_px))
