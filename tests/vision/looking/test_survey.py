from dataclasses import replace

import numpy as np
import pytest

from companion.simulation.scenes.cameras import Viewpoint
from companion.simulation.scenes.layouts import Pose
from companion.vision.looking.look import Look
from companion.vision.looking.survey import Survey
from companion.vision.models.detections import Detections
from companion.vision.models.mask import Surface
from companion.vision.models.windows import scaling
from companion.vision.reading.plane_fitting import guess_plane
from companion.vision.reading.sight import carried_corners
from tests.scenes import Scene
from tests.vision.reading.made_up import index, true_sight

HD = (1280, 720)
VIEW = Scene(size_wh=HD, viewpoint=Viewpoint.AT_60).setting.view
TOO_STEEP = replace(guess_plane(HD, 40), support=10)


def surveyed(surface=Surface.TABLE):
    """Sixteen looks, each of which reads one index."""
    survey, labels = Survey(), np.full((72, 128), surface, np.uint8)
    look = Look(0, TOO_STEEP, np.eye(3), labels, scaling(0.1), labels > 9, labels > 9)
    for n in range(16):
        corner = index("AS", Pose(n % 4 * 1.5 - 2, n // 4 - 1.5, n), view=VIEW)
        found = Detections(carried_corners([corner], TOO_STEEP.plane.matrix))
        survey.add(replace(look, found=found))
    return survey


def test_the_indices_of_many_looks_put_a_wrong_plane_right():
    truth = true_sight(VIEW, HD).plane
    pixels = truth.to_picture([(0, 2), (0, -2)])
    plane = surveyed().bettered(TOO_STEEP, 1).plane
    assert plane.card_px(pixels) == pytest.approx(truth.card_px(pixels), rel=0.1)


def test_cards_beside_a_hand_move_no_plane():
    assert surveyed(Surface.HAND).bettered(TOO_STEEP, 1) is TOO_STEEP


def test_a_plane_that_rests_on_more_is_kept():
    firm = replace(TOO_STEEP, support=30)
    assert surveyed().bettered(firm, 1) is firm
