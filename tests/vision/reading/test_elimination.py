from dataclasses import replace

import numpy as np

from companion.game.cards import DECK, Card
from companion.simulation.scenes.layouts import Pose
from companion.vision.reading.elimination import by_elimination
from tests.vision.reading.made_up import index


def fan(*readings, y=0.0):
    """Each reading gives the chances of some cards."""
    corners = []
    for n, chances in enumerate(readings):
        odds = np.zeros(len(DECK))
        odds[[DECK.index(Card.parse(name)) for name in chances]] = list(chances.values())
        corners.append(replace(index("AS", Pose(n * 0.16, y)), odds=odds))
    return corners


def sure(corners):
    return sorted(str(c.card) for c in by_elimination(corners)[:4] if c.confidence > 0.9)


BLACK = {"7S": 1}, {"7C": 1}


def test_four_plain_sevens_are_all_there_whichever_red_one_is_the_heart():
    either = {"7H": 0.55, "7D": 0.45}
    assert sure(fan(*BLACK, either, either)) == ["7C", "7D", "7H", "7S"]


def test_three_sevens_do_not_make_a_doubtful_rank_a_seven():
    assert sure(fan(*BLACK, {"7D": 1}, {"7H": 0.7, "2H": 0.3})) == ["7C", "7D", "7S"]


def test_a_card_that_lies_elsewhere_is_ruled_out():
    corners = fan(*BLACK, {"7D": 1}, {"7H": 0.5, "2H": 0.5})
    assert "7H" in sure([*corners, index("2H", Pose(3, 0))])
    assert "7H" not in sure([*corners, index("7H", Pose(3, 0))])


def test_a_sure_reading_is_not_turned_into_the_missing_suit():
    assert "7H" not in sure(fan(*BLACK, {"7D": 0.95}, {"7D": 0.99, "7H": 0.001}))
