"""Hands and arms that get in the camera's way: photographed where there is art, or else drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from companion.simulation.art.drawn_hand import draw_hand
from companion.simulation.art.paint import (
    Colour,
    Pixels,
    Points,
    Rng,
    any_colour,
    darken,
    filled,
    pick,
    polygon,
    project,
    smooth_noise,
)
from companion.simulation.scenes.canvas import Canvas
from companion.simulation.scenes.layouts import Pose

_SKINS: tuple[Colour, ...] = (
    (175, 195, 235),
    (140, 170, 220),
    (105, 140, 195),
    (70, 100, 150),
    (45, 65, 100),
)
# The cut-out of a hand of size 1, in card lengths from the middle of its palm.
_LEFT, _TOP, _RIGHT, _BOTTOM = -1.0, -1.6, 1.0, 4.6
_WRIST_END = 0.95
_PALM_RADIUS, _ELBOW_RADIUS = 0.37, 0.4
_CUT_OUT_PX = 120
_CUT_OUT_WH = round((_RIGHT - _LEFT) * _CUT_OUT_PX), round((_BOTTOM - _TOP) * _CUT_OUT_PX)


@dataclass(frozen=True)
class Hand:
    """`size` 1 is a child's hand; at 1.5, with the fingers closed, it hides most of a fan.

    A `photo` shows a hand cut out, fingers up. It is darkened to `skin` if that is darker.
    """

    skin: Colour
    sleeve: Colour
    size: float = 1.0
    splay: float = 0.15
    photo: Path | None = None
    mirrored: bool = False

    @classmethod
    def any(cls, rng: Rng, photos: Sequence[Path] = ()) -> "Hand":
        skin = pick(rng, _SKINS)
        sleeve = any_colour(rng, 20, 220) if rng.random() < 0.7 else skin
        size, splay = rng.uniform(0.85, 1.3), rng.uniform(0.03, 0.25)
        return cls(skin, sleeve, size, splay, pick(rng, photos) if photos else None)

    @property
    def outline(self) -> Points:
        """The corners of `cut_out` round the palm, clockwise from the top left."""
        corners = [(_LEFT, _TOP), (_RIGHT, _TOP), (_RIGHT, _BOTTOM), (_LEFT, _BOTTOM)]
        return np.asarray(np.array(corners) * self.size)

    @property
    def cut_out(self) -> Pixels:
        """The hand and its arm in BGRA, with the colours already multiplied by the alpha."""
        return _cut_out(self.skin, self.sleeve, self.splay, self.photo, self.mirrored)

    def draw(self, canvas: Canvas, palm: Pose) -> None:
        """At angle zero the fingers point up the picture."""
        source = (self.outline / self.size - (_LEFT, _TOP)) * _CUT_OUT_PX
        corners = project(canvas.view, palm.place(self.outline))
        matrix = cv2.getPerspectiveTransform(source.astype(np.float32), corners.astype(np.float32))
        thing = cv2.warpPerspective(self.cut_out, matrix, canvas.picture.shape[1::-1])
        thing = cv2.cvtColor(thing, cv2.COLOR_mRGBA2RGBA)
        mask = cv2.extractChannel(thing, 3)
        soft_px = round(canvas.card_px(palm) * 0.16) | 1
        darken(canvas.picture, cv2.blur(mask, (soft_px, soft_px)), 0.33)
        canvas.cover(cv2.cvtColor(thing, cv2.COLOR_BGRA2BGR), mask)


@lru_cache(maxsize=32)
def _cut_out(
    skin: Colour, sleeve: Colour, splay: float, photo: Path | None, mirrored: bool
) -> Pixels:
    hand = _photographed(photo, skin) if photo else _drawn(skin, splay)
    whole = _with_arm(hand, None if sleeve == skin else sleeve)
    return cv2.cvtColor(cv2.flip(whole, 1) if mirrored else whole, cv2.COLOR_RGBA2mRGBA)


def _photographed(photo: Path, skin: Colour) -> Pixels:
    with Image.open(photo) as file:
        hand = cv2.cvtColor(np.asarray(file.convert("RGBA")), cv2.COLOR_RGBA2BGRA)
    solid = np.pad((hand[..., 3] > 127).astype(np.uint8), 1)
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 3)
    # The palm is the widest part, short of any cuff.
    _, radius, _, (x, y) = cv2.minMaxLoc(depth[: len(depth) * 3 // 5])
    own = hand[y - 9 : y + 9, x - 9 : x + 9, :3].mean(axis=(0, 1))
    if sum(skin) < own.sum():
        hand = cv2.transform(hand, np.diag([*(skin / own), 1]))
    scale = _PALM_RADIUS * _CUT_OUT_PX / radius
    shift = np.array([-_LEFT, -_TOP]) * _CUT_OUT_PX - np.array([x, y]) * scale
    return cv2.warpAffine(hand, np.column_stack([np.eye(2) * scale, shift]), _CUT_OUT_WH)


def _drawn(skin: Colour, splay: float) -> Pixels:
    return np.asarray((_shading(round(splay, 2)) * (*skin, 1)).clip(0, 255), np.uint8)


@cache
def _shading(splay: float) -> Points:
    rows, columns = np.indices((round((_WRIST_END - _TOP) * _CUT_OUT_PX), _CUT_OUT_WH[0]))
    hand = draw_hand(splay, (columns + 1j * rows) / _CUT_OUT_PX + complex(_LEFT, _TOP))
    return np.pad(hand.astype(np.float16), ((0, _CUT_OUT_WH[1] - len(hand)), (0, 0), (0, 0)))


def _with_arm(hand: Pixels, sleeve: Colour | None) -> Pixels:
    """A forearm from just above where the hand's picture ends: in a sleeve, or more of the same."""
    wrist = int(np.flatnonzero(hand[..., 3].max(axis=1) > 127)[-1] - 0.2 * _CUT_OUT_PX)
    across = np.flatnonzero(hand[wrist, :, 3] > 127)
    colour = sleeve or np.median(hand[wrist, across, :3], axis=0).tolist()
    width, height = _CUT_OUT_WH
    cuff, elbow = 5 if sleeve else 0, _ELBOW_RADIUS * _CUT_OUT_PX
    mask = np.zeros((height, width), np.uint8)
    outline = [(across[0] - cuff, wrist), (across[-1] + cuff, wrist)]
    polygon(mask, [*outline, (width / 2 + elbow, height), (width / 2 - elbow, height)], (255,))
    rng = np.random.default_rng([int(part) for part in colour])
    folds = 1 + smooth_noise(rng, _CUT_OUT_WH, (6, 30)) * (0.1 if sleeve else 0.02)
    if sleeve and rng.random() < 0.3:
        folds[np.arange(height) // 12 % 2 == 0] *= rng.uniform(0.5, 1.8)
    cloth = cv2.convertScaleAbs(filled(_CUT_OUT_WH, colour) * folds[..., None])
    return np.asarray(
        Image.alpha_composite(Image.fromarray(hand), Image.fromarray(_rounded(cloth, mask)))
    )


def _rounded(colours: Pixels, mask: Pixels) -> Pixels:
    """BGRA of a limb, which is darker towards its sides."""
    darken(colours, 255 - cv2.blur(mask, (_CUT_OUT_PX // 5, 3)), 0.5)
    return np.dstack([colours, mask])
