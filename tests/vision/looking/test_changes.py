import cv2
import numpy as np

from companion.vision.looking.changes import Detail, FirstSight, detail_carried_along

CARD = np.s_[40:88, 64:96]
CARD_CELLS = np.s_[11:21, 17:23]
NO_HANDS = np.zeros((36, 64), bool)


def table(seed, card_seed=None):
    def printed(seed):
        return cv2.resize(np.random.default_rng(seed).uniform(40, 220, (48, 85, 3)), (256, 144))

    picture = printed(seed)
    if card_seed is not None:
        picture[CARD] = printed(card_seed)[CARD]
    return picture.astype(np.uint8)


def test_a_card_that_the_camera_has_slipped_past_is_the_same_once_lined_up():
    slipped = table(0)
    slipped[32:96, 48:112] = table(0)[32:96, 47:111]
    before, now = Detail(table(0)).pixels, Detail(slipped)
    assert now.differs_from(before)[CARD_CELLS].any()
    assert not now.differs_from(now.lined_up(before))[CARD_CELLS].any()


def test_detail_that_a_swaying_camera_has_carried_to_and_fro_is_still_the_same():
    detail = Detail(table(0))
    pixels = detail.pixels
    for step in (6.4, -6.4) * 10:
        pixels = detail_carried_along(pixels, np.array([(1, 0, step), (0, 1, step), (0, 0, 1)]))
    assert not detail.differs_from(pixels)[CARD_CELLS].any()


def test_another_card_in_its_place_is_not():
    before, now = Detail(table(0)).pixels, Detail(table(0, card_seed=1))
    assert now.differs_from(now.lined_up(before))[CARD_CELLS].mean() > 0.8


def test_only_what_has_been_put_there_alters_the_table_whatever_the_light():
    first = FirstSight(Detail(table(0)))
    first.altered(Detail(table(0)), NO_HANDS)
    altered = first.altered(Detail((table(0, card_seed=1) * 0.7).astype(np.uint8)), NO_HANDS)
    assert altered[CARD_CELLS].mean() > 0.8
    assert not altered[:, 32:].any()


def test_what_a_hand_hid_at_first_was_not_put_there():
    first, hands = FirstSight(Detail(table(0, card_seed=1))), NO_HANDS.copy()
    hands[8:24, 14:26] = True
    first.altered(Detail(table(0, card_seed=1)), hands)
    assert not first.altered(Detail(table(0)), NO_HANDS).any()
