"""Pictures for people: what was read, drawn on the picture, and a pile seen from above."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.game.piles import Pile, Point, Verdict
from companion.game.table import Homography
from companion.vision.models.detections import Picture, Vector
from companion.vision.models.windows import Window, mapped, scaling

_COLOURS = {
    Verdict.FOUR_OF_A_KIND: (90, 200, 60),
    Verdict.MISMATCH: (60, 60, 240),
    Verdict.UNCLEAR: (40, 190, 250),
    Verdict.FACE_DOWN: (230, 190, 150),
}
_FONT = cv2.FONT_HERSHEY_SIMPLEX
# A close-up is this many times as wide as its pile.
_CLOSE_UP_ROOM = 1.25


@dataclass(frozen=True)
class CloseUp:
    picture: Picture
    from_pixels: Vector

    def place(self, point: Point) -> Point:
        """Where a pixel of the whole picture is in this one."""
        x, y = mapped(self.from_pixels, point).tolist()
        return x, y


def close_up(
    picture: Picture, outline: Sequence[Point], plane: Homography | None, side_px: int = 480
) -> CloseUp:
    """A square around an outline, as from straight above if it lies on this plane."""
    to_table = np.eye(3) if plane is None else np.reshape(plane, (3, 3))
    points = mapped(to_table, outline)
    span = float(np.ptp(points, axis=0).max()) * _CLOSE_UP_ROOM or 1.0
    corner = (points.min(axis=0) + points.max(axis=0) - span) / 2
    to_pixels = np.linalg.inv(to_table) @ scaling(span / side_px, corner)
    window = Window.through(to_pixels, (side_px, side_px), picture)
    return CloseUp(window.patch(0, 1, side_px), np.linalg.inv(to_pixels))


def draw_piles(picture: Picture, piles: Iterable[Pile]) -> Picture:
    """A copy with each pile outlined and named, and any wrong card ringed."""
    drawn = picture.copy()
    unit = max(1.0, max(picture.shape[:2]) / 960)
    line = round(1.5 * unit)
    for pile in piles:
        colour = _COLOURS[pile.verdict]
        outline = np.rint(pile.outline).astype(np.int32)
        cv2.polylines(drawn, [outline], True, colour, line, cv2.LINE_AA)
        for seen in pile.odd_cards:
            x, y = map(round, seen.index_at)
            cv2.circle(drawn, (x, y), round(seen.index_height_px * 0.8), colour, line, cv2.LINE_AA)
        cards = " ".join([*(str(seen.card) for seen in pile.cards), *["joker"] * pile.jokers])
        below = float(outline[:, 1].max())
        for row, text in enumerate(filter(None, (pile.advice or pile.verdict.value, cards))):
            _label(drawn, text, (pile.centre[0], below + (row + 0.9) * 16 * unit), colour, unit)
    return drawn


def _label(
    picture: Picture, text: str, at: Point, colour: tuple[int, int, int], unit: float
) -> None:
    size, pad = 0.4 * unit, round(2 * unit)
    (width, height), _ = cv2.getTextSize(text, _FONT, size, 1)
    x = round(max(pad, min(at[0] - width / 2, picture.shape[1] - width - pad)))
    y = round(min(at[1], picture.shape[0] - pad))
    cv2.rectangle(picture, (x - pad, y - height - pad), (x + width + pad, y + pad), colour, -1)
    cv2.putText(picture, text, (x, y), _FONT, size, (20, 20, 20), 1, cv2.LINE_AA)
