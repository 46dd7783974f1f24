import numpy as np
import pytest

from companion.vision.models.mask import Surface
from companion.vision.reading.surfaces import OUTSIDE
from companion.vision.tracking.sliding import AROUND, came_alone

TIMES = np.arange(-8, 3) / 10


def showing(y, hand):
    """A face so many card lengths from the place, perhaps with a hand behind it."""
    labels = np.full(AROUND.shape[:2], Surface.TABLE, np.uint8)
    if y is not None:
        for surface, at in [(Surface.FACE, y), *[(Surface.HAND, y + 1)] * hand]:
            labels[np.abs(AROUND - (0, at)).max(axis=2) < 0.5] = surface
    return labels


def slid(way, hand=False):
    """`way` has where the face was in each of the last looks before the pile came."""
    places = [*[None] * (9 - len(way)), *way, 0, 0]
    labels = np.array([showing(y, hand) for y in places])
    return came_alone(labels, TIMES, labels[-1])


@pytest.mark.parametrize("way", [[3, 2, 1], [3, 1.6], [2.5, None], [1.2]])
def test_a_face_that_draws_near_has_slid_unless_a_hand_brings_it(way):
    assert slid(way) and not slid(way, hand=True)


@pytest.mark.parametrize("way", [[], [3, None, None, None], [1.2] * 9])
def test_a_speck_or_a_neighbour_is_no_pile_on_its_way(way):
    assert not slid(way)


def test_a_hand_that_only_rests_beside_its_way_has_not_brought_it():
    labels = np.array([showing(y, hand=False) for y in [*[None] * 7, 2, 1, 0, 0]])
    beside = np.abs(AROUND - (1, 1)).max(axis=2) < 0.5
    resting, moving = labels.copy(), labels.copy()
    resting[:, beside] = moving[7:, beside] = Surface.HAND
    assert came_alone(resting, TIMES, resting[-1]) and not came_alone(moving, TIMES, moving[-1])


def test_a_pile_from_the_pictures_edge_may_be_in_a_hand_beyond_it():
    labels = np.array([showing(y, hand=False) for y in [*[None] * 8, 1.2, 0, 0]])
    labels[:, AROUND[..., 1] > 1.7] = OUTSIDE
    assert not came_alone(labels, TIMES, labels[-1])
