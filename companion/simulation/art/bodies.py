"""The middle of a drawn card: its pips, or its court figure."""

import cv2
import numpy as np

from companion.game.cards import Card, Rank
from companion.simulation.art.paint import (
    WHITE,
    Colour,
    Pixels,
    Rng,
    ellipse_points,
    filled,
    pick,
    polygon,
    resized,
    stamp,
)
from companion.simulation.art.pips import Pips

FACE_WH = (360, 504)

_CORNERS = ((0, 0), (1, 0), (0, 1), (1, 1))
_SIX = (*_CORNERS, (0, 0.5), (1, 0.5))
_EIGHT = (*_CORNERS, (0, 1 / 3), (1, 1 / 3), (0, 2 / 3), (1, 2 / 3))
_PIP_PLACES: dict[Rank, tuple[tuple[float, float], ...]] = {
    Rank.ACE: ((0.5, 0.5),),
    Rank.TWO: ((0.5, 0), (0.5, 1)),
    Rank.THREE: ((0.5, 0), (0.5, 0.5), (0.5, 1)),
    Rank.FOUR: _CORNERS,
    Rank.FIVE: (*_CORNERS, (0.5, 0.5)),
    Rank.SIX: _SIX,
    Rank.SEVEN: (*_SIX, (0.5, 0.25)),
    Rank.EIGHT: (*_SIX, (0.5, 0.25), (0.5, 0.75)),
    Rank.NINE: (*_EIGHT, (0.5, 0.5)),
    Rank.TEN: (*_EIGHT, (0.5, 1 / 6), (0.5, 5 / 6)),
}
_ROBE_COLOURS: tuple[Colour, ...] = ((40, 35, 205), (40, 200, 245), (150, 70, 30), (25, 25, 25))
_SKIN: Colour = (205, 225, 250)


def draw_body(card: Card, pips: Pips, ink: Colour, rng: Rng) -> Pixels:
    """A face with no indices yet."""
    width, height = FACE_WH
    face = filled(FACE_WH, WHITE)
    pip = pips[card.suit]
    if card.rank not in _PIP_PLACES:
        draw_figure(face, rng)
        cv2.rectangle(face, (64, 44), (width - 64, height - 44), (120, 70, 40), 2)
        stamp(face, resized(pip, pip.shape[1] * 0.5, pip.shape[0] * 0.5), 98, 54, ink)
        face[height // 2 :] = face[: height // 2][::-1, ::-1]
        return face
    scale = 1.3 if card.rank is Rank.ACE else 0.72
    pip = resized(pip, pip.shape[1] * scale, pip.shape[0] * scale)
    for across, down in _PIP_PLACES[card.rank]:
        top = 96 + down * (height - 192) - pip.shape[0] / 2
        stamp(face, pip[::-1] if down > 0.5 else pip, 110 + across * (width - 220), top, ink)
    return face


def draw_figure(face: Pixels, rng: Rng) -> None:
    """A crowned figure in a patterned robe, on the top half of a face."""
    robe = np.array([(68, 254), (76, 196), (150, 160), (214, 160), (286, 196), (292, 254)])
    polygon(face, robe, pick(rng, _ROBE_COLOURS))
    for _ in range(22):
        x, y = rng.uniform(96, 264), rng.uniform(196, 240)
        patch = ellipse_points(x, y, rng.uniform(6, 24), rng.uniform(6, 24))
        polygon(face, patch[int(rng.integers(4)) :: 8], pick(rng, (*_ROBE_COLOURS, WHITE)))
    polygon(face, ellipse_points(184, 130, 46, 46), pick(rng, _ROBE_COLOURS[1:]))
    polygon(face, ellipse_points(184, 130, 31, 40), _SKIN)
    for x in (172, 196):
        polygon(face, ellipse_points(x, 124, 4, 3), _ROBE_COLOURS[3])
    cv2.ellipse(face, (184, 146), (11, 6), 0, 10, 170, _ROBE_COLOURS[0], 2, cv2.LINE_AA)
    crown = [(148, 104), (138, 58), (164, 80), (184, 52), (204, 80), (230, 58), (220, 104)]
    polygon(face, crown, pick(rng, _ROBE_COLOURS[:2]))
