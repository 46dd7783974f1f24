"""Notices that an unread card has been taken from the table, and by which arms it may have been."""

from collections import deque
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from companion.game.piles import Point
from companion.game.table import Taking
from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.surfaces import Cells, blobs, grown
from companion.vision.tracking.stays import Stay

# In square card lengths: half of a card.
_LEAST_AREA = 0.35
# It was in a pile that lay there this lately, over this share of the place.
_LATELY_S, _SAME_PLACE = 1.0, 0.5
# Hands are remembered for this long.
_KEPT_S = 5.0
# In card lengths. A hand that is seen without this much of its arm may be anybody's.
_ARM = 3.0


class Takings:
    def __init__(self) -> None:
        self._looks: deque[Look] = deque()

    def see(self, look: Look, stays: Sequence[Stay]) -> Iterator[Taking]:
        """A far card that touches its neighbours may not be told from them until it is taken."""
        self._looks.append(look)
        while self._looks[0].at < look.at - _KEPT_S:
            self._looks.popleft()
        if look.left_at is None:
            return
        to_table, left = np.linalg.inv(look.from_table), look.left_at > NEVER
        for blob in (blob & left for blob in blobs(grown(left), least=12)):
            places = mapped(to_table, np.argwhere(blob)[:, ::-1] + 0.5).astype(np.float32)
            outline, at = cv2.convexHull(places)[:, 0], float(np.median(look.left_at[blob]))
            if cv2.contourArea(outline) < _LEAST_AREA:
                continue
            lately = (s for s in stays if s.is_on_table or s.seen_at > at - _LATELY_S)
            there = [stay for stay in lately if stay.overlap(outline) >= _SAME_PLACE]
            unread = [s.id for s in there if s.laid and s.since <= at <= s.unread_at]
            if unread or not there:
                pixel = look.sight.plane.to_picture(places.mean(axis=0))
                arms = self._arms(blob, pixel, at, look)
                yield Taking((float(pixel[0]), float(pixel[1])), at, tuple(unread), arms)

    def _arms(self, cells: Cells, pixel: Vector, since: float, now: Look) -> tuple[Point, ...]:
        """All that has been joined to a hand at this place, unless an arm may have gone unseen."""
        if since < self._looks[0].at:
            return ()
        arms, near = np.zeros_like(cells), grown(cells)
        for look in (look for look in self._looks if look.at >= since):
            back = now.to_cells @ now.drift @ np.linalg.inv(look.to_cells @ look.drift)
            hands = (look.labels == Surface.HAND).view(np.uint8)
            hands = cv2.warpPerspective(hands, back, cells.shape[::-1], flags=cv2.INTER_NEAREST)
            for arm in blobs(grown(hands.view(bool))):
                arms |= arm & (arm & near).any()
        points = now.on_the_table(arms)
        length_px = max((np.hypot(*np.subtract(point, pixel)) for point in points), default=0)
        return points if length_px > _ARM * now.sight.plane.card_px(pixel)[0, 1] else ()
