"""Hands and arms that get in the camera's way."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.simulation.canvas import Canvas
from companion.simulation.layouts import Pose
from companion.simulation.paint import (
    Colour,
    Pixels,
    Points,
    Rng,
    any_colour,
    blend,
    ellipse_points,
    pick,
    polygon,
    project,
)

_SKINS: tuple[Colour, ...] = (
    (175, 195, 235),
    (140, 170, 220),
    (105, 140, 195),
    (70, 100, 150),
    (45, 65, 100),
)


@dataclass(frozen=True)
class Hand:
    """`size` 1 is a child's hand; at 1.5, with the fingers closed, it hides most of a fan."""

    skin: Colour
    sleeve: Colour
    size: float = 1.0
    splay: float = 0.15

    @classmethod
    def any(cls, rng: Rng) -> "Hand":
        skin = pick(rng, _SKINS)
        sleeve = any_colour(rng, 20, 220) if rng.random() < 0.7 else skin
        return cls(skin, sleeve, rng.uniform(0.85, 1.3), rng.uniform(0.03, 0.25))

    def draw(self, canvas: Canvas, palm: Pose) -> None:
        """At angle zero the fingers point up the picture."""
        flesh = [ellipse_points(0, 0, 0.45, 0.52), _limb((0, 0.2), (0, 1.3), 0.3)]
        for finger, length in enumerate((0.75, 0.92, 0.98, 0.88)):
            x = (finger - 1.5) * 0.205
            flesh.append(_limb((x, -0.2), (x + (finger - 1.5) * self.splay, -0.2 - length), 0.105))
        flesh.append(_limb((0.25, 0.15), (0.72, -0.35), 0.12))
        sleeve = _limb((0, 1.35), (0, 7), 0.38)
        thing = np.zeros_like(canvas.picture)
        mask = np.zeros(thing.shape[:2], np.uint8)
        for part in (*flesh, sleeve):
            outline = project(canvas.view, palm.place(part * self.size))
            polygon(mask, outline, (255,))
            polygon(thing, outline, self.sleeve if part is sleeve else self.skin)
        x, y, width, height = cv2.boundingRect(mask)
        if width:
            soft_px = round(canvas.card_px(palm) * 0.16) | 1
            near = np.s_[
                max(0, y - soft_px) : y + height + soft_px, max(0, x - soft_px) : x + width + soft_px
            ]
            _shade(canvas.picture[near], thing[near], mask[near], soft_px)
            canvas.cover(thing, mask)


def _shade(under: Pixels, thing: Pixels, mask: Pixels, soft_px: int) -> None:
    """Round the limbs off towards their edges, and cast their shadow."""
    soft = cv2.blur(mask, (soft_px, soft_px))
    dark = np.zeros_like(under)
    blend(under, dark, soft // 3)
    blend(thing, dark, (255 - soft) // 2)


def _limb(start: tuple[float, float], end: tuple[float, float], radius: float) -> Points:
    ends = np.vstack([ellipse_points(*start, radius, radius), ellipse_points(*end, radius, radius)])
    return np.asarray(cv2.convexHull(ends.astype(np.float32))[:, 0])
