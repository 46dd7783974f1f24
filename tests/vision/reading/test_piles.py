import numpy as np
import pytest

from companion.game.piles import Doubt
from companion.simulation.scenes.cameras import Viewpoint, view_from
from companion.simulation.scenes.layouts import Pose
from companion.vision.models.detections import Detections, Patch
from companion.vision.reading.piles import interpret
from tests.scenes import summary
from tests.vision.reading.made_up import index, true_sight

ABOVE = true_sight(view_from(Viewpoint.ABOVE, (1920, 1080)), (1920, 1080))
LOW = true_sight(view_from(Viewpoint.AT_70, (1280, 720)), (1280, 720))


def row(names, y=0.0, step=0.16, last_chance=1.0, size=1.0):
    *sure, last = names.split()
    chances = [*((name, 1.0) for name in sure), (last, last_chance)]
    return [
        index(name, Pose(n * step * size, y), chance, size=size)
        for n, (name, chance) in enumerate(chances)
    ]


def piles(corners, sight=ABOVE):
    return interpret(Detections(corners), sight).piles


@pytest.mark.parametrize(("last", "verdict"), [("6S", "four-of-a-kind"), ("5S", "mismatch")])
def test_a_reading_that_counts_from_above_leaves_a_far_pile_unclear(last, verdict):
    corners = row(f"6C 6D 6H {last}", y=-2.5, last_chance=0.93)
    [near], [far] = piles(corners), piles(corners, LOW)
    assert near.verdict.value == verdict
    assert (far.doubt, len(far.cards)) == (Doubt.TOO_FAR, 3)


def test_a_face_with_no_index_is_a_pile_only_where_none_could_be_read():
    faces = Detections(faces=[Patch(np.array((-0.5, -3.0, 0.5, -2.0)), 0.9)])
    assert [pile.doubt for pile in interpret(faces, LOW).piles] == [Doubt.TOO_FAR]
    assert interpret(faces, ABOVE).piles == []


def test_a_sliver_of_an_index_accuses_nobody():
    assert summary(piles(row("3C 8D", step=0.05))) == [("unclear", "8D")]
    assert summary(piles(row("3C 8D"))) == [("mismatch", "3C 8D")]


def test_a_stray_card_against_three_of_a_kind_accuses_nobody():
    [pile] = piles([*row("4C 4D 4S"), index("9S", Pose(0.1, 0.9))])
    assert pile.doubt is Doubt.CROWDED


def test_indices_that_cannot_be_read_are_still_a_pile():
    corners = [index(name, Pose(n * 0.16), 0.6) for n, name in enumerate(("4C", "4D", "4S"))]
    assert summary(piles(corners)) == [("unclear", "")]


def test_a_fan_held_over_the_table_is_not_part_of_the_pile_beneath():
    found = piles([*row("KC KD KH KS", size=1.4), *row("2C 9D", y=0.5)])
    assert sorted(summary(found)) == [("four-of-a-kind", "KC KD KH KS"), ("mismatch", "2C 9D")]


def test_a_centre_is_in_the_pictures_own_pixels():
    [pile] = piles([index("AS", Pose(2, 1))], LOW)
    assert pile.centre == pytest.approx(LOW.plane.to_picture(np.array((2, 1))))
