import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.game.cards import DECK
from companion.simulation.art.paint import project
from companion.simulation.scenes.cameras import Viewpoint, view_from
from companion.simulation.scenes.layouts import Pose
from companion.vision.models.windows import corners_of
from companion.vision.reading.plane_fitting import fit_plane
from tests.vision.reading.made_up import index

SIZE = (1280, 720)
SQUARE = corners_of((-2, -2, 2, 2))


def sides_of_a_square(sight, view):
    """Those of a square four card lengths wide, as the fitted plane has them."""
    corners = sight.plane.to_table(project(view, SQUARE))
    return np.hypot(*(corners - np.roll(corners, 1, axis=0)).T)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.sampled_from(Viewpoint), st.floats(60, 80), st.integers(0, 2**32))
def test_scattered_cards_give_the_plane_through_any_lens(viewpoint, lens_deg, seed):
    view, rng = view_from(viewpoint, SIZE, lens_deg), np.random.default_rng(seed)
    poses = [Pose(*rng.uniform((-3, -2, 0), (3, 2, 6.3))) for _ in range(24)]
    corners = [index(str(card), pose, view=view) for card, pose in zip(DECK, poses, strict=False)]
    assert sides_of_a_square(fit_plane(corners, [], SIZE), view) == pytest.approx(4, rel=0.1)


def test_a_card_in_a_hand_does_not_bend_the_plane():
    view = view_from(Viewpoint.AT_60, SIZE)
    poses = [Pose(n % 4 * 2 - 3, n // 4 * 2 - 2, n) for n in range(12)]
    corners = [index(str(card), pose, view=view) for card, pose in zip(DECK, poses, strict=False)]
    corners.append(index("KC", Pose(0, -2), view=view, size=2.5))
    assert sides_of_a_square(fit_plane(corners, [], SIZE), view) == pytest.approx(4, rel=0.1)


def test_doubtful_finds_give_no_plane():
    assert fit_plane([index("AS", Pose(), chance=0.5)], [], SIZE) is None
