from companion.game.cards import Rank
from companion.simulation.scenes.layouts import Pose
from companion.vision.tracking.evidence import Kind, Mark
from companion.vision.tracking.sorting import EarlierPile, Sorter
from tests.game.watching import NEAR
from tests.vision.reading.made_up import index


def test_the_same_marks_are_sorted_alike_wherever_the_last_sorting_put_a_piles_centre():
    """Or else a doubtful card is a pile of its own in every second frame."""
    row = [("7H", 5, 1), ("8S", 5.6, 0.8), ("2C", 6.5, 1)]
    marks = [Mark(Kind.INDEX, index(name, Pose(x, 4), chance)) for name, x, chance in row]

    def piles(centre_x):
        sevens = EarlierPile(Rank.SEVEN, (centre_x, 4), is_whole=False)
        return {frozenset(each.marks) for each in Sorter().readings(marks, [sevens], NEAR)}

    assert piles(5) == piles(5.35)
