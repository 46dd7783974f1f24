"""Follows a hand back along its arm, which says whose it is."""

import math
from collections import deque
from dataclasses import replace

import cv2
import numpy as np

from companion.game.piles import Point
from companion.vision.looking.look import Look
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.surfaces import Cells, blobs, grown

_KEPT_S = 5.0
# A hand has reached out for a card, or raised a fan, within this.
_REACH_S = 1.5
# In card lengths. Less than this of a hand and its arm does not show where it comes from.
_ARM = 1.0
# In card lengths: an arm rises so steeply from the card that it touches, to this height.
_SLOPE, _RAISED = 0.25, 1.0


class Arms:
    def __init__(self) -> None:
        self._looks: deque[Look] = deque()

    def see(self, look: Look) -> None:
        # Their times are most of what looks weigh, and say nothing of arms.
        self._looks.append(replace(look, left_at=None, same_since=None))
        while self._looks[0].at < look.at - _KEPT_S:
            self._looks.popleft()

    def holding(self, cells: Cells, since: float) -> tuple[Point, ...]:
        """Pixels of the arms that brought this fan here, or none if it hides the one that did.

        The hand is left out: near the lens it seems to lie over the near side, whoever's it is.
        """
        hand = grown(cells, 2 + round(math.sqrt(cells.sum() / math.pi)))
        return self._along(self._came_to(cells, since) & ~hand, cells)

    def reaching(self, cells: Cells, since: float) -> tuple[Point, ...]:
        """Pixels of the arms that have since touched these cells, or none if one may be unseen.

        From low down, an arm in the air seems further back than it is, so those beneath it count.
        """
        seen = self._along(self._came_to(cells, since) & ~grown(cells, 2), cells)
        if not seen:
            return ()
        pixels = np.array(seen)
        heights = np.minimum(_SLOPE * self._lengths_from(cells, seen), _RAISED)
        coarsest, finest = self._looks[-1].sight.plane.card_px(pixels).T
        pixels[:, 1] += heights * np.sqrt(finest**2 - coarsest**2)
        return (*seen, *((x, y) for x, y in pixels.tolist()))

    def _came_to(self, cells: Cells, since: float) -> Cells:
        """An arm that only lay there has brought nothing, and taken nothing."""
        now, arms = self._looks[-1], np.zeros_like(cells)
        if since < self._looks[0].at:
            return arms
        lately = (look for look in self._looks if look.at >= since - _REACH_S)
        hands = {look.at: grown(_hands(look, now)) for look in lately}
        resting = grown(np.logical_and.reduce([*hands.values()]))
        for seen in (each for at, each in hands.items() if at >= since):
            arms |= _touching(seen & ~resting, cells)
        return arms

    def _along(self, arms: Cells, cells: Cells) -> tuple[Point, ...]:
        if not arms.any():
            return ()
        points = self._looks[-1].on_the_table(arms)
        return points if self._lengths_from(cells, points).max(initial=0) > _ARM else ()

    def _lengths_from(self, cells: Cells, pixels: tuple[Point, ...]) -> Vector:
        """How far each is from these cells, in the lengths of a card there."""
        now = self._looks[-1]
        middle = mapped(np.linalg.inv(now.to_cells), np.argwhere(cells).mean(axis=0)[::-1])
        gaps_px = np.hypot(*(np.reshape(pixels, (-1, 2)) - middle).T)
        return np.asarray(gaps_px / now.sight.plane.card_px(middle)[0, 1])


def _touching(hands: Cells, cells: Cells) -> Cells:
    near = grown(cells)
    arms = [arm for arm in blobs(hands) if (arm & near).any()]
    return np.asarray(np.logical_or.reduce([np.zeros_like(cells), *arms]))


def _hands(look: Look, now: Look) -> Cells:
    """In the cells of the latest look."""
    back = now.to_cells @ now.drift @ np.linalg.inv(look.to_cells @ look.drift)
    hands, size = (look.labels == Surface.HAND).view(np.uint8), now.labels.shape[::-1]
    return np.asarray(cv2.warpPerspective(hands, back, size, flags=cv2.INTER_NEAREST).view(bool))
