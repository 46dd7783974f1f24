import numpy as np
import pytest

from companion.vision.looking.look import Look
from companion.vision.models.mask import Surface
from companion.vision.models.windows import scaling
from companion.vision.tracking.vacancies import Vacancies
from tests.game.watching import CARD_PX, CELL_PX, NEAR, cells_round

PLACE = (600, 300)
TABLE, HAND, BACK, FACE = Surface.TABLE, Surface.HAND, Surface.BACK, Surface.FACE


def sources(surfaces, came=(0, 9), reach_px=55, swayed_px=0):
    """The place shows each of the `surfaces` for 0.2 s, and the camera then moves."""
    vacancies = Vacancies()
    for n, surface in enumerate([*surfaces, surfaces[-1]]):
        shift = (swayed_px * (n == len(surfaces)), 0)
        labels = np.where(cells_round([np.add(PLACE, shift)], reach_px), surface, TABLE)
        nowhere, drift = np.zeros(labels.shape, bool), scaling(1, shift)
        look = Look(n / 5, NEAR, drift, labels, scaling(1 / CELL_PX), nowhere, nowhere)
        vacancies.see(look, labels == FACE)
    return vacancies.sources(*came, look) * CARD_PX


@pytest.mark.parametrize("swayed_px", [0, 90])
def test_a_face_that_lay_and_has_left_the_table_bare_may_have_gone_elsewhere(swayed_px):
    [place] = sources([*[FACE] * 6, HAND, TABLE], swayed_px=swayed_px)
    assert place == pytest.approx(np.add(PLACE, (swayed_px, 0)), abs=CELL_PX)


@pytest.mark.parametrize(
    "surfaces",
    [
        pytest.param([TABLE, FACE, FACE, TABLE], id="it only passed"),
        pytest.param([FACE, TABLE] * 6, id="the mask wavers"),
        pytest.param([*[FACE] * 6, HAND, HAND], id="it is hidden"),
        pytest.param([*[FACE] * 6, TABLE, FACE], id="it is back"),
        pytest.param([*[FACE] * 6, TABLE, BACK, HAND], id="it is turned down"),
    ],
)
def test_nothing_else_has_left(surfaces):
    assert not len(sources(surfaces))


@pytest.mark.parametrize(("came", "count"), [((0, 0.9), 0), ((1.5, 2), 1), ((3, 9), 0)])
def test_it_comes_to_rest_soon_after_it_leaves(came, count):
    assert len(sources([*[FACE] * 6, TABLE], came)) == count


def test_a_speck_is_no_pile():
    assert not len(sources([*[FACE] * 6, TABLE], reach_px=25))
