"""Notices that a face has gone from a place where no pile had been found."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.game.piles import Point
from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.detections import Vector
from companion.vision.models.windows import mapped
from companion.vision.reading.surfaces import blobs
from companion.vision.tracking.stays import KEPT_S, Stay

# In square card lengths: half of a card.
_LEAST_AREA = 0.35
# A pile explains it if it lay there this lately, over this share of the place.
_LATELY_S, _SAME_PLACE = 1.0, 0.5


class Unlisted:
    """A far card that touches its neighbours may never be told from them, until it is taken."""

    def __init__(self) -> None:
        self._taken: dict[float, Vector] = {}

    def see(self, look: Look, stays: Sequence[Stay]) -> None:
        self._taken = {
            at: place if look.refit is None else mapped(look.refit, place)
            for at, place in self._taken.items()
            if at > look.at - KEPT_S
        }
        if look.left_at is None:
            return
        to_table = np.linalg.inv(look.from_table)
        for blob in blobs(look.left_at > NEVER, least=4):
            places = mapped(to_table, np.argwhere(blob)[:, ::-1] + 0.5).astype(np.float32)
            outline, at = cv2.convexHull(places)[:, 0], float(np.median(look.left_at[blob]))
            there = (s for s in stays if s.is_on_table or s.seen_at > at - _LATELY_S)
            if cv2.contourArea(outline) > _LEAST_AREA and all(
                s.overlap(outline) < _SAME_PLACE for s in there
            ):
                self._taken[at] = places.mean(axis=0)

    def taken(self, look: Look) -> tuple[tuple[Point, float], ...]:
        """Where each one lay in this frame, and when it was last there."""
        pixels = ((look.sight.plane.to_picture(place), at) for at, place in self._taken.items())
        return tuple(((float(x), float(y)), at) for (x, y), at in pixels)
