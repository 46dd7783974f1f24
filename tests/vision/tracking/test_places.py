from dataclasses import replace

import numpy as np
import pytest

from companion.vision.looking.look import Look
from companion.vision.models.mask import Surface
from companion.vision.models.windows import corners_of, scaling
from companion.vision.reading.plane import Plane
from companion.vision.reading.sight import Sight
from companion.vision.tracking.places import BLANK, GLIMPSED, Places

SIGHT = Sight(Plane(scaling(0.1), (40, 40)))
PILE = corners_of((1.5, 1.5, 2.5, 2.5))


def look(at, changed=False):
    """The mask calls it a face all along, and sees no hand."""
    labels = np.full((40, 40), Surface.TABLE, np.uint8)
    labels[15:25, 15:25] = Surface.FACE
    cells = np.full(labels.shape, changed)
    return Look(at, SIGHT, np.eye(3), labels, np.eye(3), cells, ~cells)


@pytest.mark.parametrize(
    ("known", "down_by"), [([], 0), ([(PILE, BLANK)], 2), ([(PILE, GLIMPSED)], 2)]
)
def test_what_may_have_been_a_white_back_vouches_for_no_pile_that_replaced_it(known, down_by):
    places = Places()
    for at in np.arange(20) / 10:
        places.see(look(at), known)
    places.see(look(2.0, changed=True), [])
    landing = places.landing(PILE, look(2.1, changed=True))
    assert (landing.not_up_at, landing.down_by) == (None, down_by)


def test_one_glimpse_of_a_back_ends_what_a_hand_vouches_for():
    places = Places()
    for n in range(20):
        places.see(look(n / 10), [(PILE, GLIMPSED if n == 15 else Surface.HAND)])
    assert places.landing(PILE, look(2.0)).down_by == 1.6


@pytest.mark.parametrize(
    ("faces", "empty_since"), [(range(0), 0), (range(10, 14), 0), (range(10, 30), 3)]
)
def test_a_place_has_been_empty_since_cards_lay_there_and_not_since_some_passed(faces, empty_since):
    places = Places()
    for n in range(50):
        places.see(look(n / 10), [(PILE, Surface.FACE if n in faces else Surface.TABLE)])
    landing = places.landing(PILE, look(5.0))
    assert (landing.not_up_at, landing.empty_since) == (4.9, empty_since)


def test_a_place_on_which_a_hand_lay_is_not_known_to_have_been_empty():
    places = Places()
    for n in range(50):
        places.see(look(n / 10), [(PILE, Surface.HAND if n < 30 else Surface.TABLE)])
    assert places.landing(PILE, look(5.0)).empty_since == 3


def test_nothing_is_known_of_a_place_before_a_cut():
    places = Places()
    for n in range(50):
        if n == 30:
            places.forget()
        places.see(look(n / 10), [(PILE, Surface.TABLE)])
    assert places.landing(PILE, look(5.0)).empty_since == 3


@pytest.mark.parametrize(
    ("arm", "shown", "down_by"),
    [(np.s_[15:25], False, 1), (np.s_[:], False, 3.9), (np.s_[:], True, 1)],
)
def test_an_arm_that_hides_all_round_a_place_vouches_only_for_what_had_shown(arm, shown, down_by):
    places = Places()
    for n in range(40):
        labels = np.full((40, 40), Surface.TABLE, np.uint8)
        labels[arm] = Surface.HAND if n >= 10 else Surface.TABLE
        places.see(look(1) if shown and n == 10 else replace(look(n / 10), labels=labels), [])
    assert places.landing(PILE, look(4.0)).down_by == down_by
