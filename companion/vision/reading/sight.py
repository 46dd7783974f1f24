"""How a camera sees a table, and the window through which the models see a part of it best."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from companion.vision.models.detections import (
    Corner,
    Detections,
    Patch,
    Picture,
    Region,
    Vector,
    Zoom,
)
from companion.vision.models.windows import Window, corners_of, mapped, scaling
from companion.vision.reading.plane import Plane, samples_of

# A standard index's height, in card lengths.
USUAL_INDEX = 0.21
# Up to this stretch, about 40 degrees from overhead, flattening does not help the models.
FLAT_ENOUGH = 1.3
# No card can be made out beyond this stretch, or with fewer pixels than this to its length.
_MOST_STRETCH = 6.0
_LEAST_CARD_PX = 14.0
# Bounds the work on a flattened table, which grows without end towards the horizon.
_MAX_FLAT_PIXELS = 3_000_000


@dataclass(frozen=True, eq=False)
class Framing:
    """`to_pixels` takes the window's points to the whole picture's."""

    window: Window
    to_pixels: Vector
    zoom: Zoom | None

    @classmethod
    def straight(cls, picture: Picture, region: Region, zoom: Zoom | None) -> "Framing":
        left, top, right, bottom = region
        return cls(Window.on(picture[top:bottom, left:right]), scaling(1, (left, top)), zoom)

    def mirrored(self) -> "Framing":
        flip = np.array([(-1, 0, self.window.size_wh[0]), (0, 1, 0), (0, 0, 1)], float)
        to_picture = flip if self.window.to_picture is None else self.window.to_picture @ flip
        return Framing(
            replace(self.window, to_picture=to_picture), self.to_pixels @ flip, self.zoom
        )


@dataclass(frozen=True)
class Sight:
    """`index_height` is in card lengths. `support` counts the indices and backs that gave it."""

    plane: Plane
    index_height: float = USUAL_INDEX
    mirrored: bool = False
    support: int = 0

    @cached_property
    def card_px(self) -> float:
        """The pixels to a card length in the midst of the cards, the finest way."""
        return float(self.plane.card_px(self.plane.to_picture((0, 0)))[0, 1])

    def framing_of(self, picture: Picture, region: Region, closer: float = 1.0) -> Framing | None:
        """At the scale that suits the cards, or so many times closer. None if it shows no table."""
        pixels = samples_of(region)
        coarsest, finest = self.plane.card_px(pixels).T
        table = (coarsest > _LEAST_CARD_PX) & (finest < _MOST_STRETCH * coarsest)
        if table.sum() < 2:
            return None
        if table.all() and (finest < FLAT_ENOUGH * coarsest).all():
            card_px = float(np.percentile(np.sqrt(coarsest * finest), 15))
            zoom = Zoom.suiting(card_px * self.index_height / closer, card_px)
            return Framing.straight(picture, region, zoom)
        places = self.plane.to_table(pixels[table])
        low, span = places.min(axis=0), np.ptp(places, axis=0) + self.index_height
        card_px = Zoom.WORKING_INDEX_PX * closer / self.index_height
        card_px = min(card_px, float(np.sqrt(_MAX_FLAT_PIXELS / span.prod())))
        width, height = np.ceil(span * card_px).astype(int).tolist()
        to_pixels = self.plane.inverse @ scaling(1 / card_px, low)
        window = Window.through(to_pixels, (width, height), picture)
        return Framing(window, to_pixels, Zoom(1.0, Zoom.WORKING_CARD_PX / card_px))


def carried(detections: Detections, matrix: Vector) -> Detections:
    """Through a homography. A patch keeps its middle, and its width and height there."""

    def patch(old: Patch) -> Patch:
        a, b, c, d = mapped(matrix, corners_of(old.xyxy))
        half = np.array([np.hypot(*(b + c - a - d)), abs(c + d - a - b)[1]]) / 4
        middle = mapped(matrix, old.centre)
        return replace(old, xyxy=np.concatenate([middle - half, middle + half]))

    return replace(
        detections,
        corners=carried_corners(detections.corners, matrix),
        backs=list(map(patch, detections.backs)),
        jokers=list(map(patch, detections.jokers)),
        faces=list(map(patch, detections.faces)),
    )


def carried_corners(corners: list[Corner], matrix: Vector) -> list[Corner]:
    points = np.reshape([(c.top, c.bottom, c.card_centre) for c in corners], (-1, 3, 2))
    return [
        replace(corner, top=top, bottom=bottom, card_centre=centre)
        for corner, (top, bottom, centre) in zip(corners, mapped(matrix, points), strict=True)
    ]
