from dataclasses import replace

import numpy as np
import pytest

from companion.vision.looking.look import Look
from companion.vision.looking.masking import NEVER
from companion.vision.models.windows import scaling
from companion.vision.tracking.table import Table
from tests.game.watching import CELL_PX, NEAR, cells_round


@pytest.mark.parametrize(("reach_px", "is_a_card"), [((45, 65), True), ((20, 20), False)])
def test_a_card_that_was_never_found_is_noticed_when_it_is_taken(reach_px, is_a_card):
    cells = cells_round([(960, 540)], reach_px)
    nowhere = np.zeros_like(cells)
    bare = Look(5, NEAR, np.eye(3), nowhere.view(np.uint8), scaling(1 / CELL_PX), nowhere, nowhere)
    table = Table()
    table.see(replace(bare, left_at=np.where(cells, 4.5, NEVER)))
    taken = table.see(replace(bare, at=8)).taken
    assert taken == (((pytest.approx((960, 540), abs=CELL_PX), 4.5),) if is_a_card else ())
