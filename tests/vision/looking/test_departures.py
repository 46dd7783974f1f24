import numpy as np
import pytest

from companion.vision.looking.changes import Detail
from companion.vision.looking.departures import Departures
from companion.vision.looking.masking import NEVER
from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import Surfaces
from tests.vision.looking.test_changes import CARD_CELLS, NO_HANDS, table

CARD = table(0, card_seed=1)


def same_since(uncovered, fans=NO_HANDS):
    """A card lies from the start, is under a hand at 3 s, and its place is still again at 4 s."""
    departures, moved_at = Departures(Detail(CARD), 1), np.full(NO_HANDS.shape, NEVER)
    film = [(1, CARD), (2, CARD), (3, table(0, card_seed=2)), (3.9, uncovered), (4, uncovered)]
    for at, picture in film:
        chances = np.zeros((len(Surface), *NO_HANDS.shape))
        chances[Surface.TABLE] = 0.9
        chances[Surface.HAND if at == 3 else Surface.FACE][CARD_CELLS] = 1
        if at in (3, 3.9):
            moved_at[CARD_CELLS] = at
        surfaces = Surfaces(chances, np.eye(3))
        departures.notice(Detail(picture), surfaces, fans & (at > 2), moved_at, at)
    return departures.same_since[CARD_CELLS]


@pytest.mark.parametrize("light", [1, 0.6])
def test_a_card_that_a_hand_only_passed_over_is_known_again_at_once(light):
    assert (same_since((CARD * light).astype(np.uint8)) == 1).all()


@pytest.mark.parametrize("seed", range(3, 9))
def test_another_card_in_its_place_is_not(seed):
    assert (same_since(table(0, card_seed=seed)) > 4).mean() > 0.9


def test_a_card_that_is_taken_for_part_of_a_fan_is_still_known_to_lie_there():
    assert (same_since(CARD, fans=~NO_HANDS) == 1).all()
