"""Lays cards on a table as a camera sees it, and knows what stays visible."""

from dataclasses import dataclass
from functools import lru_cache
from math import cos, sin
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.simulation.art.decks import Face
from companion.simulation.art.paint import Pixels, Points, blend, darken, project, resized
from companion.simulation.scenes.layouts import Pose

_SHADOW_ROOM_PX = 6
_SOMETHING_ELSE = -1
# Where a rank or a suit, and a whole card, are probed for what shows: as fractions of each.
_SIGN_PROBES = np.dstack(np.meshgrid(np.linspace(0.15, 0.85, 5), np.linspace(0.07, 0.93, 5)))
_CARD_PROBES = np.dstack(np.meshgrid(*[np.linspace(0.02, 0.98, 12)] * 2)).reshape(-1, 2)


def overhead_view(
    size_wh: tuple[int, int], card_px: float, tilt: float = 0.0, distance: float = 9.0
) -> NDArray[Any]:
    """The homography from the table to the picture, whose centres coincide.

    The camera is `distance` card lengths away, and `tilt` radians from straight above.
    """
    plane = np.array([(1, 0, 0), (0, cos(tilt), 0), (0, -sin(tilt) / distance, 1)])
    lens = np.array([(card_px, 0, size_wh[0] / 2), (0, card_px, size_wh[1] / 2), (0, 0, 1)])
    return np.asarray(lens @ plane)


@dataclass(frozen=True)
class Finish:
    """What the cards are printed on. `paper` multiplies blue, green and red."""

    paper: tuple[float, float, float] = (0.96, 0.97, 0.97)
    faded: float = 0.03
    shadow: float = 0.3
    shadow_px: tuple[int, int] = (1, 1)
    rim: float = 0.85


@dataclass(frozen=True)
class Index:
    """A corner index in the picture. `shown` is how much of its rank and of its suit is visible."""

    top: Points
    bottom: Points
    shown: tuple[float, float]


@dataclass(frozen=True)
class Laid:
    """A card on the canvas. `to_picture` takes fractions of its face to pixels."""

    number: int
    face: Face
    to_picture: NDArray[Any]

    @property
    def centre(self) -> Points:
        return np.asarray(project(self.to_picture, [(0.5, 0.5)])[0])


class Canvas:
    def __init__(self, table: Pixels, view: NDArray[Any], finish: Finish | None = None) -> None:
        self.picture = table.copy()
        self.view = view
        self._finish = finish or Finish()
        self._owner = np.zeros(table.shape[:2], np.int16)
        self._count = 0

    @property
    def taken(self) -> NDArray[np.bool_]:
        """Where anything has been put."""
        return np.asarray(self._owner != 0)

    def card_px(self, pose: Pose) -> float:
        """The finest that a card lying here is seen, in pixels to a card length."""
        here, *near = project(self.view, pose.place(np.array([(0, 0), (1, 0), (0, 1)]) / 10))
        return float(np.linalg.norm(near - here, axis=1).max() * 10)

    def may_show(self, pose: Pose) -> bool:
        corners = project(self.view, pose.corners())
        size = self.picture.shape[1::-1]
        return bool((corners.max(axis=0) > 0).all() and (corners.min(axis=0) < size).all())

    def lay(self, face: Face, pose: Pose) -> Laid:
        self._count += 1
        picture = face.picture
        width = picture.shape[1] / picture.shape[0]
        unit = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
        corners = project(self.view, pose.corners(width)).astype(np.float32)
        laid = Laid(self._count, face, cv2.getPerspectiveTransform(unit, corners))
        left, top = np.maximum(corners.min(axis=0) - _SHADOW_ROOM_PX, 0).astype(int)
        right, bottom = np.maximum(corners.max(axis=0) + _SHADOW_ROOM_PX, 0).astype(int)
        under = self.picture[top:bottom, left:right]
        if not under.size:
            return laid
        if picture.shape[0] > 1.5 * (fine_px := self.card_px(pose)):
            picture = resized(picture, fine_px * 1.1 * width, fine_px * 1.1)
        size = under.shape[1], under.shape[0]
        extent = np.array(picture.shape[1::-1], np.float32)
        origin = np.array((left, top), np.float32)
        matrix = cv2.getPerspectiveTransform(unit * extent - 0.5, corners - origin - 0.5)
        card = cv2.warpPerspective(self._printed(picture), matrix, size, borderMode=1)
        mask = cv2.warpPerspective(_rounded_card(*picture.shape[:2]), matrix, size)
        shift_x, shift_y = self._finish.shadow_px
        shade = cv2.blur(mask, (5, 5), anchor=(2 + shift_x, 2 + shift_y))
        darken(under, shade, self._finish.shadow)
        blend(under, card, mask)
        self._owner[top:bottom, left:right][mask > 127] = self._count
        return laid

    def cover(self, thing: Pixels, mask: Pixels, window: tuple[slice, slice] = np.s_[:, :]) -> None:
        """Put something that is not a card on top. Both arrays are the size of the window."""
        blend(self.picture[window], thing, mask)
        self._owner[window][mask > 127] = _SOMETHING_ELSE

    def indices(self, laid: Laid) -> list[Index]:
        left, top, right, bottom = laid.face.index_box
        signs = np.reshape([laid.face.rank_box, laid.face.suit_box], (2, 2, 2))
        probes = [low + _SIGN_PROBES.reshape(-1, 2) * (high - low) for low, high in signs]
        spots = np.vstack([(0.5, 0), (0.5, 1), *probes])
        spots = spots * (right - left, bottom - top) + (left, top)
        twin = spots + np.array([1 - left - right, 0])
        found = []
        for corner in (spots, 1 - spots, twin, 1 - twin)[: laid.face.indices]:
            points = project(laid.to_picture, corner)
            rank, suit = self._shows(laid, points[2:]).reshape(2, -1).mean(axis=1)
            found.append(Index(points[0], points[1], (rank, suit)))
        return found

    def visible_points(self, laid: Laid) -> Points:
        """Those of 144 points spread evenly over the card that can be seen."""
        points = project(laid.to_picture, _CARD_PROBES)
        return np.asarray(points[self._shows(laid, points)])

    def _shows(self, laid: Laid, points: Points) -> NDArray[np.bool_]:
        height, width = self.picture.shape[:2]
        x, y = np.floor(points).astype(int).T
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        owner = self._owner[y.clip(0, height - 1), x.clip(0, width - 1)]
        return np.asarray(inside & (owner == laid.number))

    def _printed(self, picture: Pixels) -> Pixels:
        finish = self._finish
        paper = np.array(finish.paper)
        tint = np.column_stack([np.diag(paper * (1 - finish.faded)), paper * 255 * finish.faded])
        card = cv2.transform(picture, tint)
        corner = card.shape[1] - 1, card.shape[0] - 1
        return cv2.rectangle(card, (0, 0), corner, (paper * 255 * finish.rim).tolist(), 1)


@lru_cache(maxsize=512)
def _rounded_card(height: int, width: int) -> Pixels:
    radius = max(1, round(height * 0.04))
    y, x = np.ogrid[:height, :width]
    beyond_x = np.maximum(np.abs(x - (width - 1) / 2) - (width / 2 - radius), 0)
    beyond_y = np.maximum(np.abs(y - (height - 1) / 2) - (height / 2 - radius), 0)
    cover = (radius + 0.5 - np.hypot(beyond_x, beyond_y)).clip(0, 1)
    return np.asarray(cover * 255, np.uint8)
