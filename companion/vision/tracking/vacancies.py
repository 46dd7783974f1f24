"""Where cards lay face up and the table is now bare, though no model may ever have found them."""

import cv2
import numpy as np

from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.detections import Vector
from companion.vision.models.mask import Surface
from companion.vision.models.windows import mapped
from companion.vision.reading.surfaces import Cells, blobs

# A face that showed at a place for less than this was on its way past.
_LAIN_S = 0.6
# In square card lengths: what shows of a pile under a resting hand.
_LEAST_AREA = 0.35
# A pile that is shoved across the table comes to rest within this of last showing at its place.
_CROSSING_S = 1.3


class Vacancies:
    """Each cell last showed a face from one time until another, and may have been bare since."""

    def __init__(self) -> None:
        self._times, self._to_cells = np.full((1, 1, 3), NEVER), np.eye(3)

    def see(self, look: Look, faces: Cells) -> None:
        """`faces` says which cells show one."""
        to_cells, size = look.to_cells @ look.drift, look.labels.shape[::-1]
        if self._times.shape[:2] != look.labels.shape:
            self._times = np.full((*look.labels.shape, 3), NEVER)
        elif not np.allclose(to_cells, self._to_cells, atol=1e-3):
            movement = to_cells @ np.linalg.inv(self._to_cells)
            self._times = cv2.warpPerspective(
                self._times, movement, size, None, cv2.INTER_NEAREST, 0, (NEVER,) * 4
            )
        self._to_cells = to_cells
        since, until, bare_at = self._times.transpose(2, 0, 1)
        since[faces & ((bare_at > until) | (until == NEVER))] = look.at
        until[faces] = look.at
        bare_at[look.labels == Surface.TABLE] = look.at
        self._times[look.labels == Surface.BACK] = NEVER

    def sources(self, earliest: float, latest: float, look: Look) -> Vector:
        """(n, 2): the places that a pile may have left, if it came between these times."""
        since, until, bare_at = self._times.transpose(2, 0, 1)
        left = (until - since > _LAIN_S) & (bare_at > until)
        left &= (earliest - _CROSSING_S < until) & (until < latest)
        from_cells = look.drift @ np.linalg.inv(self._to_cells)
        plane, places = look.sight.plane, []
        for blob in blobs(left):
            pixel = mapped(from_cells, np.argwhere(blob).mean(axis=0)[::-1] + 0.5)
            area_px = blob.sum() / np.linalg.det(look.to_cells[:2, :2])
            if look.show_table(pixel)[0] and area_px > _LEAST_AREA * plane.card_px(pixel).prod():
                places.append(plane.to_table(pixel))
        return np.reshape(places, (-1, 2))
