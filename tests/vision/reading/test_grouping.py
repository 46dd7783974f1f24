import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.simulation.scenes.layouts import Pose
from companion.vision.reading.grouping import group


def row(x, count=4, step=0.16, y=0.0):
    return [Pose(x + n * step, y) for n in range(count)]


def grouped(poses, scale=170):
    outlines = np.array([pose.corners() * scale for pose in poses]).reshape(-1, 4, 2)
    return sorted((sorted(found.members), found.crowded) for found in group(outlines))


def test_piles_that_lie_apart_are_separate():
    assert grouped(row(0) + row(1.5)) == [([0, 1, 2, 3], False), ([4, 5, 6, 7], False)]


def test_whole_piles_that_touch_are_told_apart():
    assert grouped(row(0) + row(1.17)) == [([0, 1, 2, 3], False), ([4, 5, 6, 7], False)]


def test_piles_that_have_run_together_are_in_doubt():
    assert grouped(row(0, count=8)) == [(list(range(8)), True)]


def test_whole_piles_that_overlap_a_little_are_told_apart():
    assert grouped(row(0) + row(0.88)) == [([0, 1, 2, 3], False), ([4, 5, 6, 7], False)]


def test_one_card_against_a_fan_is_not_part_of_it():
    assert grouped([*row(0), Pose(1.1, 0)]) == [([0, 1, 2, 3], False), ([4], True)]


def test_one_card_against_a_heap_may_be_its_fifth():
    heap = [Pose(0, 0, 0), Pose(0.1, 0.3, 1), Pose(-0.3, 0.1, 2), Pose(0, -0.3, 0.5)]
    assert grouped([*heap, Pose(0.95, 0.1)]) == [([0, 1, 2, 3], True), ([4], True)]


def test_four_cards_edge_to_edge_are_one_pile():
    assert grouped(row(0, step=0.74)) == [([0, 1, 2, 3], False)]


def test_two_cards_that_overlap_and_two_that_only_touch_them_may_be_several_piles():
    poses = [*row(0, count=2, step=0.46), *row(1.24, count=2, step=0.78)]
    [found] = group(np.array([pose.corners() for pose in poses]))
    assert found.loose
    assert len(found.parts) > 1


def test_three_cards_do_not_borrow_a_fourth_from_nearby():
    assert grouped([*row(0, count=3), Pose(1.25, 0)]) == [([0, 1, 2], False), ([3], False)]


places = st.integers(0, 2**32).map(lambda seed: np.random.default_rng(seed).uniform(-2, 2, (12, 3)))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(places, st.floats(0, 6.3), st.floats(20, 900))
def test_every_card_is_in_one_pile_however_the_camera_is_turned_or_zoomed(spots, turn, scale):
    poses = [Pose(*spot) for spot in spots]
    groups = grouped(poses)
    assert sorted(n for members, _ in groups for n in members) == list(range(len(poses)))
    assert grouped([pose.then(Pose(angle=turn)) for pose in poses], scale) == groups
