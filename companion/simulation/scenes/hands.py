"""Hands and arms that get in the camera's way."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.simulation.art.paint import (
    Colour,
    Points,
    Rng,
    any_colour,
    darken,
    ellipse_points,
    pick,
    polygon,
    project,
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
        sleeve = _limb((0, 1.35), (0, 5), 0.38)
        outlines = [project(canvas.view, palm.place(part * self.size)) for part in (*flesh, sleeve)]
        soft_px = round(canvas.card_px(palm) * 0.16) | 1
        points = np.vstack(outlines)
        left, top = np.maximum(points.min(axis=0) - soft_px, 0).astype(int)
        right, bottom = np.maximum(points.max(axis=0) + soft_px, 0).astype(int)
        window = np.s_[top:bottom, left:right]
        thing = np.zeros_like(canvas.picture[window])
        if not thing.size:
            return
        mask = np.zeros(thing.shape[:2], np.uint8)
        for outline, colour in zip(outlines, [*[self.skin] * len(flesh), self.sleeve], strict=True):
            polygon(mask, outline - (left, top), (255,))
            polygon(thing, outline - (left, top), colour)
        # The limbs round off towards their edges, and cast a shadow.
        soft = cv2.blur(mask, (soft_px, soft_px))
        darken(canvas.picture[window], soft, 0.33)
        darken(thing, 255 - soft, 0.5)
        canvas.cover(thing, mask, window)


def _limb(start: tuple[float, float], end: tuple[float, float], radius: float) -> Points:
    ends = np.vstack([ellipse_points(*start, radius, radius), ellipse_points(*end, radius, radius)])
    return np.asarray(cv2.convexHull(ends.astype(np.float32))[:, 0])
