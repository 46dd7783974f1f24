from dataclasses import replace

import numpy as np
import pytest

from companion.vision.looking.masking import Masker
from companion.vision.looking.steadying import Steadier
from companion.vision.models.mask import Surface
from tests.scenes import shipped_reader


@pytest.mark.parametrize(("grey", "stands"), [(100, True), (30, False)])
def test_a_card_that_was_found_outlasts_a_shadow_but_not_its_place_going_dark(grey, stands):
    masker, white = Masker(shipped_reader().mask), np.full((360, 640, 3), 200, np.uint8)
    steadied = replace(Steadier((640, 360)).steadied(white, 0), is_cut=False)
    labels = np.zeros_like(masker.surfaces(steadied, 0).labels)
    labels[10:14, 10:14] = Surface.FACE
    masker.found_cards(labels, labels > 0)
    later = replace(steadied, picture=np.full_like(steadied.picture, grey))
    assert masker.surfaces(later, 0.1).cards[12, 12] == stands
