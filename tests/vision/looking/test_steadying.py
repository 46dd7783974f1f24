import cv2
import numpy as np
import pytest

from companion.vision.looking.attention import Attention
from companion.vision.looking.steadying import Steadier
from companion.vision.models.mask import CELL_PX, Surface
from companion.vision.reading.surfaces import Surfaces

SIZE_WH = (512, 288)
EVERYWHERE = np.ones((SIZE_WH[1] // CELL_PX, SIZE_WH[0] // CELL_PX), bool)


def printed(seed):
    squares = np.random.default_rng(seed).integers(40, 220, (24, 43, 1), np.uint8).repeat(3, 2)
    return cv2.resize(squares, SIZE_WH, interpolation=cv2.INTER_NEAREST)


def shifted(picture, x):
    return np.roll(picture, x, axis=1)


def following(*pictures):
    steadier = Steadier(SIZE_WH)
    for n, picture in enumerate(pictures):
        steadied = steadier.steadied(picture, n / 10)
        steadier.mark(EVERYWHERE)
    return steadier, steadied


def test_a_lone_card_on_a_plain_table_is_enough_to_follow():
    picture = np.full((*SIZE_WH[::-1], 3), 200, np.uint8)
    for x, y in (200, 100), (280, 200):
        cv2.putText(picture, "A8", (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (0, 0, 0), 2)
    steadier, _ = following(picture, shifted(picture, 3))
    assert steadier.drift[0, 2] == pytest.approx(3, abs=0.3)


def test_after_a_cut_nothing_is_taken_to_have_moved_since_the_scene_before():
    steadier, steadied = following(printed(0), printed(0), cv2.medianBlur(printed(1), 21))
    corners = cv2.goodFeaturesToTrack(steadied.picture[..., 0], 5, 0.1, 20)[:, 0]
    assert steadied.is_cut and steadier.have_kept_still(corners, 0).all()
    assert not steadier.have_kept_still(corners, 0.2).any()


def test_cards_that_have_been_read_are_not_read_again_because_the_camera_sways():
    steadier, attention, wanted = Steadier(SIZE_WH), None, []
    for n in range(4):
        at, card = n / 10, np.zeros_like(EVERYWHERE)
        card[20:40, 40 + 3 * n : 55 + 3 * n] = True
        steadied = steadier.steadied(shifted(printed(0), 3 * n * CELL_PX), at)
        steadier.mark(EVERYWHERE)
        chances = np.arange(len(Surface))[:, None, None] == card * Surface.FACE
        surfaces = Surfaces(chances.astype(np.float32), steadied.to_cells)
        attention = attention or Attention(steadied, at)
        attention.notice(steadied, surfaces, at)
        wanted.append(any(want.urgent for want in attention.wants(surfaces, card, 15, at)))
        attention.have_read(EVERYWHERE, at, is_sure=True)
    assert wanted == [True, True, False, False]
