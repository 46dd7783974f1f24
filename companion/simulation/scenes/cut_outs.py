"""Piles and arms that are drawn once, and then pasted into many scenes."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import log2

import cv2
import numpy as np

from companion.game.cards import DECK
from companion.simulation.art.decks import Deck, Face
from companion.simulation.art.library import Art, spread
from companion.simulation.art.paint import (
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
    smooth_noise,
)
from companion.simulation.art.patterns import draw_sleeve
from companion.simulation.art.stock import load_stock
from companion.simulation.scenes.canvas import Canvas, overhead_view
from companion.simulation.scenes.hands import Hand
from companion.simulation.scenes.layouts import Pose, Shape, arrange, footprint
from companion.simulation.scenes.tiles import FACE_UP_SHAPES, any_finish

_PILE_CARD_PX = 128
_ARM_CARD_PX = 60
_SLEEVED_SHARE = 0.3
_BADGED_SHARE = 0.4
_COURT_CARDS = [card for card in DECK if card.rank.value in "JQK"]


@dataclass(frozen=True, eq=False)
class CutOut:
    """BGRA, its colours multiplied by its alpha. `outline` has its corners, in card lengths."""

    picture: Pixels
    outline: Points

    @cached_property
    def _halvings(self) -> list[Pixels]:
        pictures = [self.picture]
        while min(pictures[-1].shape[:2]) > 24:
            height, width = pictures[-1].shape[:2]
            pictures.append(resized(pictures[-1], width / 2, height / 2))
        return pictures

    def seen(self, view: Points, pose: Pose, size_wh: tuple[int, int], scale: float = 1) -> Pixels:
        """BGRA of the whole picture."""
        corners = project(view, pose.place(self.outline * scale)).astype(np.float32)
        shrink = self.picture[..., 0].size / max(1.0, cv2.contourArea(corners))
        picture = self._halvings[min(max(0, round(log2(shrink) / 2)), len(self._halvings) - 1)]
        source = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * picture.shape[1::-1]
        matrix = cv2.getPerspectiveTransform(source.astype(np.float32), corners)
        return cv2.warpPerspective(picture, matrix, size_wh)


def face_up_pile(art: Art, deck: Deck, rng: Rng) -> CutOut:
    shape = pick(rng, (*FACE_UP_SHAPES, Shape.SQUARED, Shape.SQUARED))
    count = pick(rng, (1, 1, 4, 4, 4, 7 if shape is Shape.FAN else 3))
    poses = arrange(shape, count, deck.index_box, rng, log_uniform(rng, 0.6, 2.1))
    # Court cards and jokers are the faces most like a back.
    cards = _COURT_CARDS if rng.random() < 0.3 else DECK
    faces = [
        Face(art.any_joker(rng)) if rng.random() < 0.02 else deck.face(card, _PILE_CARD_PX)
        for card in (pick(rng, cards) for _ in poses)
    ]
    return _pile(faces, poses, rng)


def face_down_pile(art: Art, rng: Rng) -> CutOut:
    back = draw_sleeve(rng) if rng.random() < _SLEEVED_SHARE else art.any_back(rng)
    back = resized(back, _PILE_CARD_PX * back.shape[1] / back.shape[0], _PILE_CARD_PX)
    shape = pick(rng, (*[Shape.SQUARED] * 6, Shape.FAN, Shape.STAIRS))
    show = log_uniform(rng, 0.5, 7) if shape is Shape.SQUARED else rng.uniform(0.2, 1.1)
    poses = arrange(shape, pick(rng, (1, 4, 4)), (0.03, 0.03, 0.16, 0.24), rng, show)
    return _pile([Face(back)] * len(poses), poses, rng)


def arm(art: Art, rng: Rng) -> CutOut:
    """A hand on a bare arm, in a sleeve of any length and cloth, and perhaps with its body."""
    hand = Hand.any(rng, art.hands if rng.random() < 0.9 else ())
    hand = replace(hand, sleeve=hand.skin, size=1.0, mirrored=rng.random() < 0.5)
    (left, top), (wide, long) = hand.outline[0], np.ptp(hand.outline, axis=0)
    limb = resized(hand.cut_out, wide * _ARM_CARD_PX, long * _ARM_CARD_PX)
    pad = 2 * _ARM_CARD_PX
    limb = cv2.copyMakeBorder(limb, 0, pad, 0, 0, cv2.BORDER_REPLICATE)
    limb = cv2.copyMakeBorder(limb, 0, 0, pad // 2, pad // 2, cv2.BORDER_CONSTANT)
    size, origin = (limb.shape[1], limb.shape[0]), np.array([left - 1, top])
    shading = 1 + smooth_noise(rng, size, (7, 16)) * rng.uniform(0.02, 0.1)
    limb[..., :3] = cv2.convertScaleAbs(limb[..., :3] * shading[..., None])

    cuff, girth = pick(rng, (0.5, 0.65, 0.9, 1.5, 2.4, 3.2)), rng.uniform(0.42, 0.75)
    down = np.linspace(cuff, long + top + 2, 9)
    half = np.interp(down, (0.5, 4), (girth * 0.8, girth * 1.1))
    sides = [np.column_stack([s * half + rng.normal(0, 0.04, 9), down]) for s in (-1, 1)]
    parts = [np.vstack([sides[0], sides[1][::-1]])]
    if rng.random() < 0.4:
        parts.append(ellipse_points(rng.normal(0, 0.2), rng.uniform(4.6, 5.4), 1.7, 1.1))
    worn = np.zeros(limb.shape[:2], np.uint8)
    for part in parts:
        polygon(worn, (part - origin) * _ARM_CARD_PX, (255,))
    cloth = _cloth(art, rng, size)
    darken(cloth, 255 - cv2.blur(worn, (_ARM_CARD_PX // 3, 3)), rng.uniform(0.2, 0.7))
    cv2.copyTo(np.dstack([cloth, worn]), (worn > 250).view(np.uint8), limb)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size / _ARM_CARD_PX + origin
    return CutOut(limb, corners)


def mitten(art: Art, rng: Rng) -> CutOut:
    """A glove, a fist out of focus or one drawn into its sleeve: only its outline tells."""
    outline = np.array([(-1.3, -1.5), (1.3, -1.5), (1.3, 6.5), (-1.3, 6.5)])
    width, height = (np.ptp(outline, axis=0) * _ARM_CARD_PX).astype(int).tolist()
    picture, skin = np.zeros((height, width, 4), np.uint8), Hand.any(rng).skin
    wide, girth = rng.uniform(0.45, 1.1), rng.uniform(0.3, 0.6)
    forearm = np.array([(-girth, 0), (girth, 0), (girth, 6.5), (-girth, 6.5)])
    fist = ellipse_points(0, 0, wide, wide * rng.uniform(0.8, 1.3))
    for part in (forearm, fist)[: pick(rng, (1, 2))]:
        colour = skin if rng.random() < 0.4 else any_colour(rng)
        polygon(picture, (part - outline[0]) * _ARM_CARD_PX, (*colour, 255))
    if rng.random() < _BADGED_SHARE:
        half, top = round(0.7 * girth * _ARM_CARD_PX), round(rng.uniform(2, 4) * _ARM_CARD_PX)
        badge = resized(art.any_back(rng), 2 * half, 3 * half)
        picture[top : top + 3 * half, width // 2 - half : width // 2 + half, :3] = badge
    return CutOut(picture, outline)


def _pile(faces: list[Face], poses: list[Pose], rng: Rng) -> CutOut:
    half = np.abs(footprint(poses)).max(axis=0) + 0.03
    width, height = (2 * half * _PILE_CARD_PX).astype(int).tolist()
    view = overhead_view((width, height), _PILE_CARD_PX)
    canvas = Canvas(filled((width, height), (0, 0, 0)), view, any_finish(rng))
    for face, pose in zip(faces, poses, strict=True):
        canvas.lay(face, pose)
    picture = np.dstack([canvas.picture, canvas.taken.view(np.uint8) * 255])
    return CutOut(picture, np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * half)


def _cloth(art: Art, rng: Rng, size_wh: tuple[int, int]) -> Pixels:
    kind, grey = rng.random(), int(pick(rng, (15, 25, 45, 120, 225)))
    if kind < 0.25:
        cloth = art.any_surface(rng, size_wh)
    elif kind < 0.35 and art.clutter:
        cloth = spread(load_stock(pick(rng, art.clutter)), rng, size_wh)
    else:
        cloth = filled(size_wh, any_colour(rng, 10, 240) if kind < 0.7 else (grey,) * 3)
        if rng.random() < 0.25:
            cloth[np.arange(size_wh[1]) // int(rng.integers(3, 16)) % 2 == 0] = any_colour(rng)
    folds = 1 + smooth_noise(rng, size_wh, (10, 40)) * rng.uniform(0.03, 0.22)
    return np.asarray(cv2.convertScaleAbs(cloth * folds[..., None]))
