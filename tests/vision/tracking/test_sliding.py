from dataclasses import replace

import numpy as np
import pytest

from companion.vision.looking.look import Look
from companion.vision.models.mask import Surface
from companion.vision.models.windows import corners_of, scaling
from companion.vision.reading.surfaces import OUTSIDE, UNSURE
from companion.vision.tracking.sliding import AROUND, came_alone
from companion.vision.tracking.table import Table
from tests.game.tables import dealt, pile
from tests.game.watching import CELL_PX, NEAR, cells_round, detections

TIMES = np.arange(-10, 3) / 10
OUTLINE = corners_of((-0.5, -0.5, 0.5, 0.5))


def showing(y, hand=False):
    """A face so many card lengths from the place, perhaps with a hand behind it."""
    labels = np.full(AROUND.shape[:2], Surface.TABLE, np.uint8)
    if y is not None:
        for surface, at in [(Surface.FACE, y), *[(Surface.HAND, y + 1)] * hand]:
            labels[np.abs(AROUND - (0, at)).max(axis=2) < 0.5] = surface
    return labels


def coming(way, hand=False):
    """`way` has where the face was in each of the last looks before the pile came."""
    return np.array([showing(y, hand) for y in [*[None] * (10 - len(way)), *way, 0, 0, 0]])


@pytest.mark.parametrize("way", [[3, 2, 1], [3, 1.6], [1.2, None], [1.2]])
def test_a_face_that_draws_near_has_slid_unless_a_hand_brings_it(way):
    assert came_alone(coming(way), TIMES, OUTLINE)
    assert not came_alone(coming(way, hand=True), TIMES, OUTLINE)


@pytest.mark.parametrize("surface", [Surface.BACK, UNSURE])
def test_a_blur_on_its_way_is_the_pile_if_its_place_was_just_bare(surface):
    labels = coming([1.2])
    labels[9, labels[9] == Surface.FACE] = surface
    assert came_alone(labels, TIMES, OUTLINE)
    labels[:10, np.abs(AROUND).max(axis=2) < 0.5] = Surface.BACK
    assert not came_alone(labels, TIMES, OUTLINE)


def test_a_pile_that_nothing_was_seen_to_bring_has_not_slid():
    assert not came_alone(coming([]), TIMES, OUTLINE)


@pytest.mark.parametrize("way", [[], [1.2, *[None] * 7], [1.2] * 10])
def test_a_pile_that_is_found_late_has_not_slid_though_a_neighbour_shows(way):
    assert not came_alone(coming(way), TIMES, OUTLINE)


def test_a_hand_that_only_rests_beside_its_place_has_not_brought_it():
    beside = (AROUND[..., 0] > 0.5) & (np.abs(AROUND[..., 1]) < 0.5)
    resting, moving = coming([2, 1]), coming([2, 1])
    resting[:, beside] = moving[9:, beside] = Surface.HAND
    assert came_alone(resting, TIMES, OUTLINE) and not came_alone(moving, TIMES, OUTLINE)


@pytest.mark.parametrize(("came_in", "has_slid"), [(5, True), (7, True), (9, False)])
def test_an_arm_that_has_stopped_does_not_carry_a_face_that_passes_beside_it(came_in, has_slid):
    labels = coming([2, 1])
    labels[came_in:, np.abs(AROUND - (1, 0.5)).max(axis=2) < 0.5] = Surface.HAND
    assert came_alone(labels, TIMES, OUTLINE) == has_slid


@pytest.mark.parametrize(("look", "size"), [(9, 0.2), (9, 0.8), (8, 0.8)])
def test_a_streak_that_the_mask_takes_for_skin_is_no_hand(look, size):
    labels = coming([2, 1])
    labels[look, np.abs(AROUND - (0, 0.7)).max(axis=2) < size] = Surface.HAND
    assert came_alone(labels, TIMES, OUTLINE)


@pytest.mark.parametrize("every", [1, 2])
def test_one_look_is_enough_to_show_a_hand_at_a_pile_that_is_down(every):
    labels = coming([2, 1.5, 1, 0.5])
    labels[8:11, np.abs(AROUND - (1, 1)).max(axis=2) < 0.7] = Surface.HAND
    assert not came_alone(labels[::every], TIMES[::every], OUTLINE)


def test_a_hand_that_was_over_its_place_has_laid_it_if_it_then_lets_go():
    labels = coming([0.9])
    labels[:12, np.abs(AROUND - (1, 0.5)).max(axis=2) < 0.5] = Surface.HAND
    assert not came_alone(labels, TIMES, OUTLINE)


def test_a_hand_may_lay_a_long_fan_by_its_far_end():
    labels = coming([1])
    labels[9:11, np.abs(AROUND - (1.5, 0.7)).max(axis=2) < 0.5] = Surface.HAND
    labels[9, np.abs(AROUND - (0.8, 1)).max(axis=2) < 0.3] = Surface.HAND
    assert came_alone(labels, TIMES, OUTLINE * (0.5, 1))
    assert not came_alone(labels, TIMES, OUTLINE * (2, 1))


def test_a_pile_that_passes_for_a_hand_once_it_is_down_has_not_laid_itself():
    labels = coming([0.9])
    labels[11:, np.abs(AROUND).max(axis=2) < 0.6] = Surface.HAND
    assert came_alone(labels, TIMES, OUTLINE)


def test_a_pile_that_shows_past_an_arm_which_has_not_stirred_has_slid_under_it():
    labels = coming([])
    labels[:, AROUND[..., 1] > -0.2] = Surface.HAND
    assert came_alone(labels, TIMES, OUTLINE)
    labels[:10, (np.abs(AROUND).max(axis=2) < 0.6) & (AROUND[..., 1] <= -0.2)] = Surface.FACE
    assert not came_alone(labels, TIMES, OUTLINE)


def test_a_pile_at_the_pictures_edge_may_be_in_a_hand_beyond_it():
    labels = coming([1.2])
    labels[:, AROUND[..., 1] > 0.6] = OUTSIDE
    assert not came_alone(labels, TIMES, OUTLINE)


def test_a_hand_cannot_be_known_to_have_kept_away_just_after_a_cut():
    assert not came_alone(coming([1.2])[8:], TIMES[8:], OUTLINE)


def look_at(at, piles, before):
    labels = np.zeros(cells_round([], 0).shape, np.uint8)
    for each in (tracked.pile for tracked in piles):
        labels[cells_round([each.centre], (70, 70))] = (
            Surface.BACK if each.face_down else Surface.FACE
        )
    changed = cells_round([each.pile.centre for each in {*piles} ^ {*before}], (90, 90))
    look = Look(at, NEAR, np.eye(3), labels, scaling(1 / CELL_PX), changed, np.ones_like(changed))
    return replace(look, found=detections([tracked.pile for tracked in piles]))


@pytest.mark.parametrize(("kept", "has_slid"), [(12, True), (11, True), (0, False)])
def test_a_pile_that_comes_with_no_hand_has_slid_unless_the_film_has_jumped(kept, has_slid):
    table, after = Table(), [*dealt()[:kept], pile((960, 540), "7C 7D 7H 7S")]
    passing = [*dealt(), pile((960, 400), "7C")]
    tables = [*[dealt()] * 20, passing, *[after] * 8]
    for n, piles in enumerate(tables):
        view = table.see(look_at(n / 10, piles, tables[max(0, n - 1)]))
    assert [each.slid for each in view.piles if each.rank] == [has_slid]


@pytest.mark.parametrize(("bare_looks", "has_slid"), [(0, False), (8, True)])
def test_a_hand_that_keeps_still_may_turn_a_pile_over_where_it_lies(bare_looks, has_slid):
    table, back, sevens = Table(), pile((960, 540), face_down=True), pile((960, 540), "7C 7D 7H 7S")
    tables = [*[[back]] * 20, *[[]] * (bare_looks + 1), *[[sevens]] * 8]
    for n, piles in enumerate(tables):
        look = look_at(n / 10, piles, tables[max(0, n - 1)])
        if n == 20 + bare_looks:
            look.labels[cells_round([(960, 470)], (70, 140))] = Surface.FACE
        look.labels[cells_round([(960, 700)], (50, 70))] = Surface.HAND
        view = table.see(look)
    assert [each.slid for each in view.piles if each.rank] == [has_slid]
